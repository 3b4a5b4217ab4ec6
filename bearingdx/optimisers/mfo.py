"""Moth-flame optimisation (Mirjalili 2015), after the author's MATLAB."""

from collections.abc import Iterator

import numpy as np

from bearingdx.optimisers.problem import Problem, fittest
from bearingdx.signal import Array


def search(
    problem: Problem, population: int, iterations: int, rng: np.random.Generator
) -> Iterator[None]:
    """Each moth spirals round a flame, one of the best positions so far. The flames grow fewer."""
    moths = problem.sample(population, rng)
    flames, flame_values = fittest(population, (moths, problem.evaluate(moths)))
    yield
    for iteration in range(1, iterations):
        progress = iteration / iterations
        moths = problem.clip(fly(moths, flames, progress, rng.random(moths.shape)))
        flames, flame_values = fittest(
            population, (flames, flame_values), (moths, problem.evaluate(moths))
        )
        yield


def fly(moths: Array, flames: Array, progress: float, draws: Array) -> Array:
    """Equations 3.12 to 3.14.

    A moth whose flame is out circles the last that burns. As in the author's code, it still
    measures its distance to its own.
    """
    burning = int(len(moths) - progress * (len(moths) - 1) + 0.5)
    centres = flames[np.minimum(np.arange(len(moths)), burning - 1)]
    return centres + np.abs(flames - moths) * spiral(progress, draws)


def spiral(progress: float, draws: Array) -> Array:
    """``e^t cos(2 pi t)``. The least t falls from -1 to -2, which tightens the spiral."""
    t = 1 - (2 + progress) * draws
    return np.exp(t) * np.cos(2 * np.pi * t)
