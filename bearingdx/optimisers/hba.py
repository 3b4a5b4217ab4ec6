"""The honey badger algorithm and its chaotic variant: sections 2.1 and 3.1 of the CHBA paper."""

from collections.abc import Iterator
from itertools import count

import numpy as np
from numpy.typing import NDArray

from bearingdx.optimisers.problem import Problem, keep_better
from bearingdx.signal import Array

_ABILITY = 6.0
_DENSITY = 2.0
_TINY = float(np.finfo(np.float64).eps) ** 2


def search(
    problem: Problem, population: int, iterations: int, rng: np.random.Generator
) -> Iterator[None]:
    """HBA: each badger digs around the best position so far, or follows a bird straight to it."""
    draws = (rng.random((4, population, problem.low.size)) for _ in count())
    return _forage(problem, population, iterations, rng, draws)


def chaotic_search(
    problem: Problem, population: int, iterations: int, rng: np.random.Generator
) -> Iterator[None]:
    """CHBA: the sinusoidal map takes the place of r3, r4, r5 and r7 (equations 21 and 22)."""
    # Half of all starts outside this range collapse to 0.
    starts = rng.uniform(0.5, 0.9, (4, population, problem.low.size))
    return _forage(problem, population, iterations, rng, sinusoidal_map(starts))


def sinusoidal_map(values: Array) -> Iterator[Array]:
    while True:
        values = 2.3 * values**2 * np.sin(np.pi * values)
        yield values


def _forage(
    problem: Problem,
    population: int,
    iterations: int,
    rng: np.random.Generator,
    draws: Iterator[Array],
) -> Iterator[None]:
    badgers = problem.sample(population, rng)
    values = problem.evaluate(badgers)
    yield
    for iteration in range(1, iterations):
        prey = badgers[values.argmin()]
        smell, mode, sign = rng.random((3, population, 1))
        moved = move(
            badgers,
            prey,
            intensity=smell * concentration(badgers, prey),
            density=_DENSITY * np.exp(-iteration / iterations),
            digs=mode < 0.5,
            sign=np.where(sign < 0.5, 1.0, -1.0),
            draws=next(draws),
        )
        moved = problem.clip(moved)
        badgers, values = keep_better(badgers, values, moved, problem.evaluate(moved))
        yield


def concentration(badgers: Array, prey: Array) -> Array:
    """Equation 3 without its draw, ``(population, 1)``. Neighbours wrap round."""
    neighbours = np.concatenate([badgers[1:], badgers[:1]])
    source = ((badgers - neighbours) ** 2).sum(axis=1, keepdims=True)
    distance = ((badgers - prey) ** 2).sum(axis=1, keepdims=True)
    # The best badger stands on the prey, so its distance is 0.
    return source / (4 * np.pi * np.maximum(distance, _TINY))


def move(
    badgers: Array,
    prey: Array,
    *,
    intensity: Array,
    density: float,
    digs: NDArray[np.bool_],
    sign: Array,
    draws: Array,
) -> Array:
    """Equation 5 for the badgers that dig, and 7 for the others. ``draws`` is r3, r4, r5 and r7."""
    r3, r4, r5, r7 = draws
    pull = density * (prey - badgers)
    cardioid = np.abs(np.cos(2 * np.pi * r4) * (1 - np.cos(2 * np.pi * r5)))
    return prey + sign * np.where(
        digs, _ABILITY * intensity * prey + r3 * pull * cardioid, r7 * pull
    )
