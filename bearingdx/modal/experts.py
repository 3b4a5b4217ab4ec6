"""The classifier of the modal method: logistic experts for clean and noisy windows, and a gate.

Fine spectral detail sees through noise, but shifts with the load. So one expert learns from windows
augmented to other speeds, another from noisy ones, and the gate tells which a window needs.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from threadpoolctl import threadpool_limits

from bearingdx.bearing.labels import component_table
from bearingdx.classifiers.base import Classifier, Examples
from bearingdx.classifiers.options import ExpertsOptions
from bearingdx.errors import InputError
from bearingdx.features.augmentation import Kind
from bearingdx.modal.linear import Candidate, Rows, choose_expert, fit_logistic
from bearingdx.modal.mixture import EXPERTS, Mixture, distances, fit_clouds
from bearingdx.modal.order_margins import EVIDENCE
from bearingdx.signal import Array

_KINDS = dict(zip(EXPERTS, [(Kind.ORIGINAL, Kind.VARIED), (Kind.NOISY,)], strict=True))
_GATE_C = 0.1
# A window is novel if its distance exceeds 1.5 times the 99th percentile of the validation windows.
_NOVELTY_QUANTILE, _NOVELTY_FACTOR = 0.99, 1.5


@dataclass(kw_only=True, eq=False, repr=False)
class ExpertsClassifier(Mixture, Classifier):
    """Chooses feature families and a penalty on validation rows, then trains on those rows too.

    Without augmented rows and families it is a logistic regression. Its class scores are the
    logarithms of calibrated probabilities. ``c`` holds the inverse penalties to choose from.
    """

    defaults = ExpertsOptions()

    c: tuple[float, ...] = defaults.c

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        *,
        X_val: ArrayLike | None = None,
        y_val: ArrayLike | None = None,
        kinds: ArrayLike | None = None,
        kinds_val: ArrayLike | None = None,
        families: Mapping[str, int] | None = None,
    ) -> Self:
        """``kinds`` says how each row was augmented, and ``families`` how many columns each has."""
        self._given = kinds, kinds_val, families or {}
        try:
            # More threads only wait for each other here, and would round differently.
            with threadpool_limits(1):
                return super().fit(X, y, X_val=X_val, y_val=y_val)
        finally:
            del self._given

    def _fit(self, training: Examples, validation: Examples | None, seed: int) -> None:
        kinds, kinds_val, families = self._given
        train = _rows(training, kinds)
        held = _rows(validation, kinds_val) if validation else train.only(train.kinds < 0)
        columns = np.arange(train.features.shape[1])
        ends = np.cumsum(list(families.values()), dtype=int)
        spans = dict(zip(families, np.split(columns, ends), strict=False))
        orders = spans.get("orders", columns[:0])
        plain = np.setdiff1d(columns, orders) if orders.size < columns.size else columns
        weights: dict[str, Array] = {"plain": plain, "known": orders[:1]}
        self.weights_ = weights

        by_order = list(self._with_orders(orders, columns)) if orders.size else []
        for name, wanted in _KINDS.items():
            own, own_held = (each.only(np.isin(each.kinds, wanted)) for each in (train, held))
            if not own.labels.size:
                continue
            general = [Candidate("without orders", plain, c) for c in sorted(self.c)]
            weights[f"{name}.plain"], _ = self._choose(name, general, own, own_held)
            own_known, held_known = (
                each.only(self._known(each.features)) for each in (own, own_held)
            )
            if np.unique(own_known.labels).size == len(self.classes_):
                weights[f"{name}.orders"], won = self._choose(name, by_order, own_known, held_known)
                # The noisy expert starts from the candidate chosen on clean data: under noise,
                # the candidates' losses are too close to rank.
                by_order = by_order[[each.name for each in by_order].index(won) :]
            self._fit_novelty(name, own, own_held)
        self._fit_gate(train.join(held))

    def _with_orders(self, orders: Array, columns: Array) -> Iterator[Candidate]:
        """The candidates that use the order features, from the simplest to the most flexible."""
        table = component_table(self.classes_)
        if table is not None:
            own = [orders[columns] for columns in EVIDENCE]
            yield Candidate("orders, by component", own, min(self.c), table)
        yield Candidate("orders", orders, max(self.c))
        yield from (Candidate("all families", columns, c) for c in sorted(self.c))

    def _choose(
        self, name: str, candidates: list[Candidate], train: Rows, held: Rows
    ) -> tuple[Array, str]:
        matrix, best, record = choose_expert(candidates, train, held)
        self.history_ += [{"expert": name, **each} for each in record]
        return matrix, best.name

    def _fit_novelty(self, name: str, train: Rows, held: Rows) -> None:
        weights, plain = self.weights_, self.weights_["plain"]
        clouds = fit_clouds(train.features[:, plain], train.labels)
        judged = held if held.labels.size else train
        limit = _NOVELTY_FACTOR * np.quantile(
            distances(judged.features[:, plain], *clouds), _NOVELTY_QUANTILE
        )
        weights[f"{name}.centres"], weights[f"{name}.sphering"] = clouds
        weights[f"{name}.limit"] = np.array([max(limit, 1e-9)])

    def _fit_gate(self, both: Rows) -> None:
        weights = self.weights_
        weights["drowned.limit"] = np.ones(1)
        if "noisy.plain" not in weights:
            return
        wanted = np.maximum(both.kinds - 1, 0)
        if np.unique(wanted).size < 3:
            raise InputError("kinds must hold original, noisy and drowned rows, or no noisy ones")
        weights["gate"] = fit_logistic(both.features, wanted, weights["plain"], _GATE_C)
        # A class may itself look like white noise.
        own = both.only(both.kinds == Kind.ORIGINAL)
        drowned = np.exp(self._gate(own.features)[:, -1])
        usual = max(drowned[own.labels == label].mean() for label in np.unique(own.labels))
        weights["drowned.limit"][0] = max(0.5, 2 * usual)


def _rows(examples: Examples, kinds: Any) -> Rows:
    features, labels = examples
    given = np.zeros(len(labels), int) if kinds is None else np.asarray(kinds)
    if given.shape != labels.shape:
        raise InputError(f"kinds must have one entry per row, {len(labels)}, got {given.shape}")
    return Rows(features.astype(np.float32), labels, given)
