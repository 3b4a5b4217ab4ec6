"""The whale optimisation algorithm (Mirjalili and Lewis 2016), after the authors' MATLAB."""

from collections.abc import Iterator

import numpy as np

from bearingdx.optimisers.mfo import spiral
from bearingdx.optimisers.problem import Problem, fittest
from bearingdx.signal import Array


def search(
    problem: Problem, population: int, iterations: int, rng: np.random.Generator
) -> Iterator[None]:
    """Each whale closes in on the best position so far, spirals round it, or follows others."""
    whales = problem.sample(population, rng)
    leader, leader_value = fittest(1, (whales, problem.evaluate(whales)))
    yield
    for iteration in range(1, iterations):
        # The authors' code picks another whale for every coordinate.
        others = whales[rng.integers(population, size=whales.shape), np.arange(whales.shape[1])]
        draws = rng.random((4, population, 1))
        whales = problem.clip(swim(whales, leader, others, iteration / iterations, draws))
        leader, leader_value = fittest(
            1, (leader, leader_value), (whales, problem.evaluate(whales))
        )
        yield


def swim(whales: Array, leader: Array, others: Array, progress: float, draws: Array) -> Array:
    """Equations 2.1 to 2.8. ``draws`` gives each whale its A, C, l and p."""
    a, c = 2 * (1 - progress) * (2 * draws[0] - 1), 2 * draws[1]
    target = np.where(np.abs(a) >= 1, others, leader)
    return np.where(
        draws[3] < 0.5,
        target - a * np.abs(c * target - whales),
        leader + np.abs(leader - whales) * spiral(progress, draws[2]),
    )
