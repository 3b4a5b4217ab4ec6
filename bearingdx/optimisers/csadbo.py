"""The dung beetle optimiser with the three changes of the CSADBO paper's section 3.1."""

from collections.abc import Iterator
from itertools import accumulate

import numpy as np

from bearingdx.optimisers.dbo import Colony
from bearingdx.optimisers.problem import Problem, best_distinct
from bearingdx.signal import Array

_BOARD, _SUPERVISORS = 0.10, 0.15  # alpha and beta of equation 21
_ARCHIVE = 3


def search(
    problem: Problem, population: int, iterations: int, rng: np.random.Generator
) -> Iterator[None]:
    """Start chaotically, roll by team communication, and mutate the best after each iteration.

    The mutation costs one evaluation on top of the population's.
    """
    # The paper starts the map at 0.3, which would give every seed the same population.
    shares = cubic_map(rng.uniform(0.1, 0.9), population * problem.low.size).reshape(population, -1)
    colony = Colony(problem, problem.low + shares * (problem.high - problem.low), rng)
    archive, archive_values = colony.bests[:0], colony.best_values[:0]

    def roll() -> Array:
        own = colony.bests[colony.rollers]
        chairs = archive[rng.integers(len(archive), size=own.shape), np.arange(own.shape[1])]
        draws = 1 - rng.random((3, *own.shape))  # Never 0, which has no logarithm.
        return communicate(own, chairs, archive.mean(axis=0), colony.bests.mean(axis=0), draws)

    yield
    for iteration in range(1, iterations):
        positions = np.concatenate([archive, colony.bests])
        values = np.concatenate([archive_values, colony.best_values])
        archive, archive_values = best_distinct(positions, values, _ARCHIVE)
        colony.advance(1 - iteration / iterations, roll)

        best = colony.best_values.argmin()
        mutant = problem.clip(mutate(colony.bests[best], iteration, rng))
        (value,) = problem.evaluate(mutant[None])
        if value < colony.best_values[best]:
            colony.bests[best], colony.best_values[best] = mutant, value
        yield


def cubic_map(start: float, count: int) -> Array:
    """The ``count`` values of equation 20 that follow ``start``."""
    values = accumulate(range(count), lambda x, _: 2.595 * x * (1 - x * x), initial=start)
    return np.fromiter(values, np.float64)[1:]


def communicate(
    beetles: Array, chairs: Array, board: Array, supervisors: Array, draws: Array
) -> Array:
    """Equation 21. ``board`` is the archive's mean, and ``supervisors`` the personal bests'."""
    return (
        beetles
        - np.log(draws[0]) * (chairs - beetles)
        + _BOARD * draws[1] * (board - beetles)
        + _SUPERVISORS * draws[2] * (supervisors - beetles)
    )


def mutate(best: Array, iteration: int, rng: np.random.Generator) -> Array:
    """Equation 22: Cauchy steps at first, and nearly normal ones at the end."""
    return best + rng.standard_t(iteration, best.shape) * best
