"""The artificial protozoa optimiser (Wang et al. 2024), after the authors' MATLAB."""

from collections.abc import Iterator
from math import ceil

import numpy as np
from numpy.typing import NDArray

from bearingdx.optimisers.problem import Problem, fittest, keep_better
from bearingdx.signal import Array

_MOST_RESTING = 0.1  # pf_max
_EPSILON = float(np.finfo(np.float64).eps)


def search(
    problem: Problem, population: int, iterations: int, rng: np.random.Generator
) -> Iterator[None]:
    """Most protozoa forage, a few lie dormant or divide, and each keeps a move that is better."""
    cells = problem.sample(population, rng)
    values = problem.evaluate(cells)
    yield
    for iteration in range(1, iterations):
        cells, values = fittest(population, (cells, values))
        moved = forage(cells, values, iteration / iterations, rng)
        rows = rng.permutation(population)[: ceil(population * _MOST_RESTING * rng.random())]
        moved[rows] = rest(
            cells[rows], (rows[:, None] + 1) / population, problem.sample(len(rows), rng), rng
        )
        moved = problem.clip(moved)
        cells, values = keep_better(cells, values, moved, problem.evaluate(moved))
        yield


def forage(cells: Array, values: Array, progress: float, rng: np.random.Generator) -> Array:
    """Move towards another cell (an autotroph, early on) or a point nearby (a heterotroph).

    ``cells`` is sorted, best first. The better a cell, the fewer of its coordinates change.
    """
    count, rows = len(cells), np.arange(len(cells))
    light = (1 + np.cos(np.pi * progress)) / 2
    autotroph = rng.random(count) < light
    # An autotroph's pair is any better and any worse cell, a heterotroph's the two next to it.
    above, below = np.maximum(rows - 1, 0), np.minimum(rows + 1, count - 1)
    better = np.where(autotroph, rng.integers(above + 1), above)
    worse = np.where(autotroph, rng.integers(below, count), below)
    pair = weigh(values[better], values[worse])[:, None] * (cells[better] - cells[worse])

    sign = np.where(rng.random((count, 1)) < 0.5, 1.0, -1.0)
    nearby = cells * (1 + sign * rng.random(cells.shape) * (1 - progress))
    food = np.where(autotroph[:, None], cells[rng.integers(count, size=count)], nearby)
    changes = _pick((rows[:, None] + 1) * cells.shape[1] / count, cells.shape[1], rng)
    return cells + 2 * light * rng.random((count, 1)) * (food - cells + pair) * changes


@np.errstate(all="ignore")
def weigh(better: Array, worse: Array) -> Array:
    """The weight of a pair of neighbours. Two infinite values count as equal."""
    ratio = np.abs(better / (worse + _EPSILON))
    return np.exp(-np.where(np.isnan(ratio), 1, ratio))


def rest(cells: Array, standing: Array, fresh: Array, rng: np.random.Generator) -> Array:
    """Start again at ``fresh`` (dormancy), or add a share of it to some coordinates (division).

    ``standing`` is the rank over the population. The worst cell, at 1, is always dormant.
    """
    dormant = rng.random(standing.shape) < (1 - np.cos(np.pi * standing)) / 2
    changes = _pick(rng.random(standing.shape) * cells.shape[1], cells.shape[1], rng)
    return np.where(dormant, fresh, cells + rng.uniform(-1, 1, standing.shape) * fresh * changes)


def _pick(counts: Array, variables: int, rng: np.random.Generator) -> NDArray[np.bool_]:
    """Mark ``counts``, rounded up, random coordinates in each row."""
    return rng.permuted(np.arange(variables) < counts, axis=1)
