"""What every optimiser sees of a problem: a box to sample and a population to evaluate."""

from collections.abc import Callable, Generator, Iterator
from typing import NoReturn

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import Bounds

from bearingdx.errors import InputError
from bearingdx.signal import Array


class Problem:
    """A bounded objective that counts its evaluations and remembers the best of them.

    Optimisers move in continuous space. An integer variable is rounded only for the objective, and
    its range is widened by a half at each end so that every value gets an equal share.
    """

    def __init__(
        self, objective: Callable[[Array], ArrayLike], bounds: ArrayLike, integrality: ArrayLike
    ) -> None:
        pairs = np.column_stack([bounds.lb, bounds.ub]) if isinstance(bounds, Bounds) else bounds
        box = np.asarray(pairs, np.float64)
        if box.ndim != 2 or box.shape[1] != 2 or not box.size or not np.isfinite(box).all():
            raise InputError(f"bounds must be finite (low, high) pairs, got {bounds!r}")
        if np.shape(integrality) not in ((), (len(box),)):
            raise InputError(f"integrality must have one flag per variable, got {integrality!r}")
        self._objective = objective
        self._integer = np.asarray(integrality, bool)
        self._any_integer = bool(self._integer.any())
        self._least = np.where(self._integer, np.ceil(box[:, 0]), box[:, 0])
        self._most = np.where(self._integer, np.floor(box[:, 1]), box[:, 1])
        if (self._least > self._most).any():
            raise InputError(f"bounds must leave each variable a value to take, got {bounds!r}")
        self.low = self._least - 0.5 * self._integer
        self.high = self._most + 0.5 * self._integer
        self.choices = np.where(self._integer, self._most - self._least + 1, np.inf)
        """How many values each variable can take."""
        self.evaluations = 0
        self.best_x = np.full(len(box), np.nan)
        self.best_value = np.inf

    def sample(self, population: int, rng: np.random.Generator) -> Array:
        """Draw ``(population, variables)`` positions uniformly from the box."""
        return rng.uniform(self.low, self.high, (population, self.low.size))

    def clip(self, positions: Array) -> Array:
        return _clip(positions, self.low, self.high)

    def evaluate(self, positions: Array) -> Array:
        """Return one value per row. NaN counts as worse than any number."""
        if not len(positions):
            return np.empty(0)
        if self._any_integer:
            positions = np.where(self._integer, np.rint(positions), positions)
        candidates = _clip(positions, self._least, self._most)
        values = np.asarray(self._objective(candidates.copy()), np.float64)
        if values.size != len(positions):
            raise InputError(
                f"objective must give one number per candidate, got shape {values.shape} "
                f"for {len(positions)} candidates"
            )
        values = np.fmin(values.ravel(), np.inf)
        best = values.argmin()
        if values[best] < self.best_value or not self.evaluations:
            self.best_x, self.best_value = candidates[best], float(values[best])
        self.evaluations += len(positions)
        return values


def _clip(positions: Array, low: Array, high: Array) -> Array:
    # On a single row, np.clip spends longer on its arguments than on the numbers.
    return np.minimum(np.maximum(positions, low), high)


def keep_better(
    old: Array, old_values: Array, new: Array, new_values: Array
) -> tuple[Array, Array]:
    """Greedy selection, row by row."""
    better = new_values < old_values
    return np.where(better[:, None], new, old), np.where(better, new_values, old_values)


def fittest(count: int, *groups: tuple[Array, Array]) -> tuple[Array, Array]:
    """The best ``count`` rows of all ``(positions, values)`` groups, best and earliest first."""
    positions, values = map(np.concatenate, zip(*groups, strict=True))
    rows = values.argsort(kind="stable")[:count]
    return positions[rows], values[rows]


def best_distinct(positions: Array, values: Array, count: int) -> tuple[Array, Array]:
    """Up to ``count`` rows of differing value, best first. Of equals, the earliest row is taken."""
    rows = np.unique(values, return_index=True)[1][:count]
    return positions[rows], values[rows]


Batches = Generator[Array, Array, NoReturn]
"""An algorithm that never ends: it yields positions, and is sent their values."""


def spend(batches: Batches, problem: Problem, population: int, iterations: int) -> Iterator[None]:
    """Evaluate ``batches``, and yield after every ``population`` evaluations, even within a batch.

    Every optimiser's curve then has its points at the same numbers of evaluations.
    """
    waiting, values = next(batches), np.empty(0)
    for _ in range(iterations):
        room = population
        while room:
            if not len(waiting):
                waiting, values = batches.send(values), np.empty(0)
            batch, waiting = waiting[:room], waiting[room:]
            values = np.concatenate([values, problem.evaluate(batch)])
            room -= len(batch)
        yield


def in_batches(algorithm: Callable[..., Batches]) -> Callable[..., Iterator[None]]:
    """Make a search of an algorithm whose generations cost more than one population each."""
    return lambda problem, population, iterations, rng: spend(
        algorithm(problem, population, iterations, rng), problem, population, iterations
    )
