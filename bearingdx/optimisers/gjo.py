"""Golden jackal optimisation, as in section 2.1 of the GJO paper."""

from collections.abc import Iterator

import numpy as np

from bearingdx.optimisers.levy import levy_steps
from bearingdx.optimisers.problem import Problem, best_distinct
from bearingdx.signal import Array

# The paper prints 0.5, with which |E| never reaches 1 and the jackals never explore.
_START_ENERGY = 1.5


def search(
    problem: Problem, population: int, iterations: int, rng: np.random.Generator
) -> Iterator[None]:
    """Move all prey around the two best positions so far, the male and the female jackal."""
    prey = problem.sample(population, rng)
    pair, pair_values = prey[:0], np.empty(0)
    for iteration in range(iterations):
        positions = np.concatenate([pair, prey])
        values = np.concatenate([pair_values, problem.evaluate(prey)])
        # The female is the best that is strictly worse than the male. If none is, he hunts alone.
        pair, pair_values = best_distinct(positions, values, 2)
        yield
        energy = _START_ENERGY * (1 - iteration / iterations) * rng.uniform(-1, 1, prey.shape)
        prey = problem.clip(hunt(prey, pair, energy, 0.05 * levy_steps(prey.shape, rng)))


def hunt(prey: Array, pair: Array, energy: Array, levy: Array) -> Array:
    """Apply equations 4 and 5 where ``|energy| >= 1``, else 13 and 14, and average them (12)."""
    jackals = pair[:, None]
    distance = np.where(np.abs(energy) >= 1, jackals - levy * prey, levy * jackals - prey)
    return (jackals - energy * np.abs(distance)).mean(axis=0)
