"""Time the optimisers beside mealpy's, and show how they are drawn to the origin.

Usage: python benchmarks/optimisers.py
"""

import timeit
from functools import partial

import numpy as np
from mealpy import GJO, HBA, FloatVar

from bearingdx import minimize

VARIABLES, POPULATION, ITERATIONS, RUNS = 30, 30, 1000, 10
SHIFT = np.random.default_rng(0).uniform(-80, 80, VARIABLES)


def sphere(x: np.ndarray, centre: np.ndarray | float = 0.0) -> np.ndarray:
    return ((x - centre) ** 2).sum(axis=-1)


def ours(method: str, centre: np.ndarray | float = 0.0, seed: int = 0) -> float:
    return minimize(
        partial(sphere, centre=centre),
        [(-100, 100)] * VARIABLES,
        method=method,
        population=POPULATION,
        iterations=ITERATIONS,
        seed=seed,
        vectorized=True,
    ).fun


def theirs(algorithm: type) -> None:
    bounds = FloatVar(lb=[-100] * VARIABLES, ub=[100] * VARIABLES)
    problem = {"obj_func": sphere, "bounds": bounds, "minmax": "min", "log_to": None}
    algorithm(epoch=ITERATIONS, pop_size=POPULATION).solve(problem, seed=0)


def main() -> None:
    peers = [
        min(timeit.repeat(partial(theirs, algorithm), number=1, repeat=3))
        for algorithm in (GJO.OriginalGJO, HBA.OriginalHBA)
    ]
    print("| Optimiser | ms | against mealpy's GJO | against its HBA | Sphere | Shifted sphere |")
    print("| --- " * 6 + "|")
    for method in ("gjo", "dbo", "csadbo", "hba", "chba", "random"):
        seconds = min(timeit.repeat(partial(ours, method), number=1, repeat=7))
        ratios = " | ".join(f"{peer / seconds:.0f}x" for peer in peers)
        medians = " | ".join(
            f"{np.median([ours(method, centre, seed) for seed in range(RUNS)]):.1e}"
            for centre in (0.0, SHIFT)
        )
        print(f"| `{method}` | {1000 * seconds:.0f} | {ratios} | {medians} |")


if __name__ == "__main__":
    main()
