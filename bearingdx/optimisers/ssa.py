"""The sparrow search algorithm (Xue and Shen 2020), after the authors' MATLAB."""

import numpy as np

from bearingdx.optimisers.problem import Batches, Problem, in_batches, keep_better
from bearingdx.signal import Array

_PRODUCERS, _SCOUTS = 0.2, 0.2
_SAFETY = 0.8


@in_batches
def search(problem: Problem, population: int, iterations: int, rng: np.random.Generator) -> Batches:
    """The best sparrows search, the others follow or starve, and a few move again in alarm."""
    producers, scouts = (max(1, round(share * population)) for share in (_PRODUCERS, _SCOUTS))
    generations = iterations * population / (population + scouts)
    head, tail = slice(producers), slice(producers, None)
    ranks = np.arange(1.0, population + 1)[:, None]
    latest = problem.sample(population, rng)
    values = yield latest
    bests, best_values = latest, values
    while True:
        order = best_values.argsort(kind="stable")
        latest, values, bests, best_values = (
            array[order] for array in (latest, values, bests, best_values)
        )
        worst, noise = latest[-1].copy(), rng.standard_normal((population, 1))

        if rng.random() < _SAFETY:
            moved = produce(bests[head], ranks[head], generations, 1 - rng.random((producers, 1)))
        else:
            moved = bests[head] + noise[head]
        latest[head] = problem.clip(moved)
        values[head] = yield latest[head]

        signs = np.where(rng.random(bests[tail].shape) < 0.5, 1.0, -1.0)
        latest[tail] = problem.clip(
            np.where(
                ranks[tail] > population / 2,
                starve(bests[tail], worst, ranks[tail], noise[tail]),
                follow(bests[tail], latest[values.argmin()], signs),
            )
        )
        values[tail] = yield latest[tail]

        rows = rng.permutation(population)[:scouts]
        own, draws = bests[rows], rng.uniform(-1, 1, (scouts, 1))
        latest[rows] = problem.clip(
            np.where(
                best_values[rows, None] > best_values[0],
                retreat(own, bests[0], rng.standard_normal(own.shape)),
                sidestep(own, worst, best_values[0], best_values[-1], draws),
            )
        )
        values[rows] = yield latest[rows]
        bests, best_values = keep_better(bests, best_values, latest, values)


def produce(sparrows: Array, ranks: Array, generations: float, draws: Array) -> Array:
    """Equation 3 when there is no alarm."""
    return sparrows * np.exp(-ranks / (draws * generations))


@np.errstate(over="ignore")  # In a wide box the step is infinite, and ends at the bound.
def starve(sparrows: Array, worst: Array, ranks: Array, noise: Array) -> Array:
    """Equation 4 for the worse half."""
    return noise * np.exp((worst - sparrows) / ranks**2)


def follow(sparrows: Array, producer: Array, signs: Array) -> Array:
    """Equation 4 for the better half. The pseudo-inverse of a row of signs takes a mean."""
    return producer + (np.abs(sparrows - producer) * signs).mean(axis=1, keepdims=True)


def retreat(sparrows: Array, best: Array, noise: Array) -> Array:
    """Equation 5 for any sparrow but the best."""
    return best + noise * np.abs(sparrows - best)


def sidestep(sparrows: Array, worst: Array, least: float, most: float, draws: Array) -> Array:
    """Equation 5 for the best sparrow. ``least`` and ``most`` are the flock's extreme values."""
    gap = least - most if least < most else 1e-50  # Both may be infinite.
    return sparrows + draws * np.abs(sparrows - worst) / gap
