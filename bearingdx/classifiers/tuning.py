"""Search a network's sizes and learning rate on validation data (the CSADBO paper, section 3.3)."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from sklearn.base import clone

from bearingdx.classifiers.base import Classifier
from bearingdx.errors import DivergedError, InputError
from bearingdx.optimisers.minimize import minimize
from bearingdx.signal import Array

if TYPE_CHECKING:
    from bearingdx.classifiers.options import TuneOptions

Labelled = tuple[Array, Array]
FanOut = Callable[[Callable[..., list[float]], Sequence[tuple[Any, ...]]], Iterable[list[float]]]
"""Calls a function with each tuple of arguments, wherever it likes, and yields in order."""

# A candidate is compared with earlier ones after these shares of the epochs.
_CHECKPOINTS = (1 / 6, 1 / 3, 1 / 2)
_LEAST_EARLIER = 2


@dataclass(frozen=True)
class Tuning:
    best: dict[str, Any]
    """The options of the candidate with the least validation loss."""
    fitness: list[float | None]
    """The least loss after each iteration; None while every candidate has diverged."""
    candidates: list[dict[str, Any]]
    """Each one's options, its least ``loss`` and the ``epochs`` that it was given."""


def tune_network(
    network: Classifier,
    training: Labelled,
    validation: Labelled,
    *,
    options: TuneOptions,
    seed: int,
    fan_out: FanOut,
) -> Tuning:
    """Train copies of ``network`` with the options that the optimiser proposes.

    A candidate is hopeless, and stopped, if at a checkpoint its least loss is not within the best
    third of the earlier candidates that got so far. Only finished batches count as earlier, so the
    result does not depend on the number of workers.
    """
    given = network.get_params()
    layers = {name: len(given[name]) for name in ("filters", "units") if name in given}
    bounds = [getattr(options, name) for name, count in layers.items() for _ in range(count)]
    curves: dict[tuple[float, ...], list[float]] = {}

    def decode(candidate: Sequence[float]) -> dict[str, Any]:
        sizes = map(int, candidate)
        widths = {name: tuple(next(sizes) for _ in range(count)) for name, count in layers.items()}
        return {**widths, "learning_rate": candidate[-1]}

    def evaluate(population: Array) -> list[float]:
        candidates = list(map(tuple, population.tolist()))
        new = [each for each in dict.fromkeys(candidates) if each not in curves]
        hurdles = set_hurdles(list(curves.values()), options.epochs) if options.prune else None
        brief = clone(network).set_params(epochs=options.epochs, hurdles=hurdles)
        arguments = [
            (clone(brief).set_params(**decode(each)), training, validation) for each in new
        ]
        curves.update(zip(new, fan_out(validation_losses, arguments), strict=True))
        return [min(curves[each], default=math.inf) for each in candidates]

    result = minimize(
        evaluate,
        [*bounds, options.learning_rate],
        method=options.optimiser,
        population=options.population,
        iterations=options.iterations,
        seed=seed,
        integrality=np.arange(len(bounds) + 1) < len(bounds),
        vectorized=True,
    )
    if not result.success:
        raise InputError("every candidate network diverged; lower tune.learning_rate")
    return Tuning(
        best=decode(result.x.tolist()),
        fitness=[loss if loss < math.inf else None for loss in result.history.tolist()],
        candidates=[
            {**decode(each), "loss": min(losses, default=None), "epochs": len(losses)}
            for each, losses in curves.items()
        ],
    )


def set_hurdles(curves: Sequence[Sequence[float]], epochs: int) -> dict[int, float]:
    """By checkpoint, the least loss so far that the best third of the curves get under.

    >>> set_hurdles([[3, 1, 0], [2, 4], [5, 2, 3], [7]], epochs=6)
    {1: 3.0, 2: 2.0, 3: 2.0}
    """
    hurdles = {}
    for epoch in (math.ceil(share * epochs) for share in _CHECKPOINTS):
        reached = [min(losses[:epoch]) for losses in curves if len(losses) >= epoch]
        if len(reached) >= _LEAST_EARLIER:
            hurdles[epoch] = float(np.quantile(reached, 1 / 3, method="higher"))
    return hurdles


def validation_losses(network: Classifier, training: Labelled, validation: Labelled) -> list[float]:
    """Train a candidate, and return its loss after each epoch; nothing if it diverges."""
    try:
        network.fit(*training, X_val=validation[0], y_val=validation[1])
    except DivergedError:
        return []
    return [epoch["validation_loss"] for epoch in network.history_]
