"""Harris hawks optimisation (Heidari et al. 2019), after the authors' MATLAB."""

import numpy as np
from numpy.typing import NDArray

from bearingdx.optimisers.levy import levy_steps
from bearingdx.optimisers.problem import Batches, Problem, fittest, in_batches, keep_better
from bearingdx.signal import Array


@in_batches
def search(problem: Problem, population: int, iterations: int, rng: np.random.Generator) -> Batches:
    """Hawks perch while the rabbit, the best position so far, has energy, and then besiege it."""
    hawks = problem.sample(population, rng)
    values = yield hawks
    rabbit, rabbit_value = hawks[:0], values[:0]
    while True:
        rabbit, rabbit_value = fittest(1, (rabbit, rabbit_value), (hawks, values))
        progress = problem.evaluations / (population * iterations)
        energy = 2 * (1 - progress) * rng.uniform(-1, 1, (population, 1))
        draws = rng.random((5, population, 1))
        explores, dives = np.abs(energy) >= 1, draws[3] < 0.5
        others = hawks[rng.integers(population, size=population)]
        aims = np.where(
            explores,
            perch(hawks, rabbit, others, (problem.low, problem.high), draws[:3]),
            besiege(hawks, rabbit, energy, 2 * draws[4], dives),
        )
        moved = problem.clip(aims)
        moved_values = yield moved

        # Only a dive must improve. One that fails is tried again with a zigzag, then given up.
        failed = (dives & ~explores).ravel() & (moved_values >= values)
        shape = aims[failed].shape
        zigzags = problem.clip(aims[failed] + rng.random(shape) * levy_steps(shape, rng))
        moved[failed], moved_values[failed] = keep_better(
            hawks[failed], values[failed], zigzags, (yield zigzags)
        )
        hawks, values = moved, moved_values


def perch(
    hawks: Array, rabbit: Array, others: Array, box: tuple[Array, Array], draws: Array
) -> Array:
    """Perch by another hawk, or on a random tree in the flock's range."""
    low, high = box
    return np.where(
        draws[0] < 0.5,
        others - draws[1] * np.abs(others - 2 * draws[2] * hawks),
        rabbit - hawks.mean(axis=0) - draws[1] * (low + draws[2] * (high - low)),
    )


def besiege(
    hawks: Array, rabbit: Array, energy: Array, jump: Array, dives: NDArray[np.bool_]
) -> Array:
    """The four sieges: soft where ``|energy| >= 0.5``, else hard, and with or without a dive."""
    soft = np.abs(energy) >= 0.5
    dive = rabbit - energy * np.abs(jump * rabbit - np.where(soft, hawks, hawks.mean(axis=0)))
    hard = rabbit - energy * np.abs(rabbit - hawks)
    return np.where(dives, dive, np.where(soft, dive - hawks, hard))
