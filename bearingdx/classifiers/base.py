"""What every classifier shares: its checks, the scaling of its input, and its labels."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.preprocessing import LabelEncoder, StandardScaler
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from bearingdx.classifiers.options import ClassifierOptions
from bearingdx.classifiers.scorer import Scorer
from bearingdx.errors import InputError, check_count
from bearingdx.options import check_section
from bearingdx.signal import Array

Examples = tuple[Array, NDArray[np.int64]]
"""Standardised rows, and the place of each one's class in ``classes_``."""


@dataclass(kw_only=True, eq=False, repr=False)
class Classifier(Scorer, ClassifierMixin, BaseEstimator):
    """Standardises on training rows, weighs classes equally, and predicts the best-scored class.

    ``weights_`` holds the fitted arrays by name, and ``history_`` a record per epoch or iteration.

    Parameters
    ----------
    n_channels
        A row is read as ``(n_channels, length)``: the bank's settings are the channels, and each
        setting's statistics the sequence.
    waveforms
        The channels hold samples, so each is standardised as a whole, not column by column.
    """

    defaults: ClassVar[ClassifierOptions]
    """Its registration, which holds the default of each option and checks the values given."""

    n_channels: int = 1
    waveforms: bool = False
    random_state: int | None = 0

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        *,
        X_val: ArrayLike | None = None,
        y_val: ArrayLike | None = None,
    ) -> Self:
        """Train on ``X``. Whatever must be chosen or stopped is judged on ``X_val``.

        No validation rows are drawn from ``X``, as overlapping windows would make them near copies.
        """
        names = type(self.defaults).model_fields.keys() - {"name"}
        options = {name: getattr(self, name) for name in names}
        check_section(type(self.defaults), options, type(self).__name__)
        check_count("n_channels", self.n_channels, 1, 10**6)
        rows, labels = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(labels)
        encoder = LabelEncoder().fit(labels)
        self.classes_ = encoder.classes_
        if len(self.classes_) < 2:
            raise InputError("y must hold at least 2 classes, got 1 class")
        if rows.shape[1] % self.n_channels:
            raise InputError(
                f"n_channels must divide {rows.shape[1]} features, got {self.n_channels}"
            )
        if (X_val is None) != (y_val is None):
            raise InputError("X_val and y_val must be given together")

        scaler = StandardScaler().fit(self._by_scale(rows))
        self.mean_, self.scale_ = scaler.mean_, scaler.scale_
        self.history_: list[dict[str, Any]] = []
        self._fit(
            (self._standardise(rows), encoder.transform(labels)),
            None if X_val is None else (self._prepare(X_val), encoder.transform(y_val)),
            int(check_random_state(self.random_state).randint(2**31)),
        )
        return self

    def decision_function(self, X: ArrayLike) -> Array:
        """The class scores, or for two classes the second's score less the first's."""
        scores = self.class_scores(X)
        return scores[:, 1] - scores[:, 0] if scores.shape[1] == 2 else scores

    def predict(self, X: ArrayLike) -> Array:
        best = self.class_scores(X).argmax(axis=1)
        return self.classes_[best]

    @abstractmethod
    def _fit(self, training: Examples, validation: Examples | None, seed: int) -> None:
        """Set ``weights_``."""

    def _prepare(self, X: ArrayLike) -> Array:
        check_is_fitted(self)
        return self._standardise(validate_data(self, X, dtype=np.float64, reset=False))

    def _by_scale(self, rows: Array) -> Array:
        """Give each set of values that share a scale a column."""
        if not self.waveforms:
            return rows
        channels = rows.reshape(len(rows), self.n_channels, -1)
        return channels.transpose(0, 2, 1).reshape(-1, self.n_channels)
