"""Searches that learn nothing from what they have seen: the yardsticks for all the others."""

from collections.abc import Iterator

import numpy as np

from bearingdx.errors import InputError
from bearingdx.optimisers.problem import Problem


def random_search(
    problem: Problem, population: int, iterations: int, rng: np.random.Generator
) -> Iterator[None]:
    for _ in range(iterations):
        problem.evaluate(problem.sample(population, rng))
        yield


def grid_search(
    problem: Problem, population: int, iterations: int, rng: np.random.Generator
) -> Iterator[None]:
    """Try the centres of the finest even grid within the budget, in random order."""
    budget = population * iterations
    # An undivided variable would sit at its centre, which is the very answer to many benchmarks.
    counts = np.minimum(problem.choices, 2)
    if np.log2(counts).sum() > np.log2(budget):
        raise InputError(
            f"a grid over {counts.size} variables does not fit in {budget:,} evaluations; "
            "raise population or iterations, or use random"
        )
    while (
        can_grow := (counts < problem.choices) & (counts.prod() / counts * (counts + 1) <= budget)
    ).any():
        counts[np.where(can_grow, counts, np.inf).argmin()] += 1

    for batch in np.array_split(rng.permutation(int(counts.prod())), iterations):
        cells = np.column_stack(np.unravel_index(batch, counts.astype(int).tolist()))
        problem.evaluate(problem.low + (cells + 0.5) / counts * (problem.high - problem.low))
        yield
