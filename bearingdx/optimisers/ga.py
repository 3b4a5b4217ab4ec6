"""A real-coded genetic algorithm with Deb's operators, in which parents compete with children."""

from collections.abc import Iterator

import numpy as np

from bearingdx.optimisers.problem import Problem, fittest
from bearingdx.signal import Array

_CROSSOVER = 0.9
# Distribution indices: the higher, the nearer a child stays to its parents.
_CROSSOVER_INDEX, _MUTATION_INDEX = 15, 20


def search(
    problem: Problem, population: int, iterations: int, rng: np.random.Generator
) -> Iterator[None]:
    parents = problem.sample(population, rng)
    parents, values = fittest(population, (parents, problem.evaluate(parents)))
    yield
    for _ in range(1, iterations):
        children = problem.clip(breed(parents, problem.high - problem.low, rng))
        parents, values = fittest(
            population, (parents, values), (children, problem.evaluate(children))
        )
        yield


def breed(parents: Array, ranges: Array, rng: np.random.Generator) -> Array:
    """As many children as ``parents``, which is sorted, best first."""
    count, variables = shape = parents.shape
    # Binary tournaments: of two rows, the earlier is the better.
    mothers, fathers = parents[rng.integers(count, size=(2, 2, count)).min(axis=0)]
    crosses = (rng.random((count, 1)) < _CROSSOVER) & (rng.random(shape) < 0.5)
    sides = np.where(rng.random(shape) < 0.5, 1.0, -1.0)
    children = np.where(crosses, cross(mothers, fathers, sides, rng.random(shape)), mothers)
    mutates = rng.random(shape) < min(0.5, 1 / variables)
    return children + mutates * ranges * mutation(rng.random(shape))


def cross(mothers: Array, fathers: Array, sides: Array, draws: Array) -> Array:
    """Simulated binary crossover. A side of 1 gives the child near the mother, -1 the other."""
    spread = np.where(draws < 0.5, 2 * draws, 0.5 / (1 - draws)) ** (1 / (_CROSSOVER_INDEX + 1))
    return (mothers + fathers + sides * spread * (mothers - fathers)) / 2


def mutation(draws: Array) -> Array:
    """Polynomial mutation: steps from -1 to 1, most of them small."""
    size = 1 - (2 * np.minimum(draws, 1 - draws)) ** (1 / (_MUTATION_INDEX + 1))
    return np.copysign(size, draws - 0.5)
