"""The black-winged kite algorithm (Wang et al. 2024), after the authors' MATLAB."""

import numpy as np
from numpy.typing import NDArray

from bearingdx.optimisers.problem import Batches, Problem, in_batches, keep_better
from bearingdx.signal import Array

_HOVER = 0.9  # p


@in_batches
def search(problem: Problem, population: int, iterations: int, rng: np.random.Generator) -> Batches:
    """Every kite attacks nearby and then migrates, and keeps each move only if it is better."""
    r = rng.random()  # The authors' code draws it once for the whole run.
    kites = problem.sample(population, rng)
    values = yield kites
    while True:
        leader = kites[values.argmin()]
        progress = problem.evaluations / (population * iterations)
        moved = problem.clip(attack(kites, r, progress, rng.random(kites.shape)))
        kites, values = keep_better(kites, values, moved, (yield moved))

        ahead = values < values[rng.integers(population, size=population)]
        steps = rng.standard_cauchy((population, 1))
        moved = problem.clip(migrate(kites, leader, r, ahead[:, None], steps))
        kites, values = keep_better(kites, values, moved, (yield moved))


def attack(kites: Array, r: float, progress: float, draws: Array) -> Array:
    """Scale each position by a few per cent, less as the search goes on."""
    reach = 0.05 * np.exp(-2 * progress**2)
    return kites * (1 + reach * (1 + np.sin(r) if r > _HOVER else 2 * draws - 1))


def migrate(kites: Array, leader: Array, r: float, ahead: NDArray[np.bool_], steps: Array) -> Array:
    """``ahead`` marks the kites that are better than a rival picked at random."""
    return kites + steps * np.where(ahead, kites - leader, leader - 2 * np.cos(r) * kites)
