"""What a trained classifier does: it scores rows, and a temperature makes those probabilities.

It imports no scikit-learn, which takes a second to load.
"""

from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import log_softmax, softmax

from bearingdx.signal import Array


class Scorer(ABC):
    """Scores rows from its fitted attributes, which are all that a saved model keeps."""

    calibrated: ClassVar[bool] = False
    """Whether its class scores are already the logarithms of probabilities."""

    classes_: Array
    mean_: Array
    scale_: Array
    weights_: dict[str, Array]

    def class_scores(self, X: ArrayLike) -> Array:
        """``(rows, classes)``, for two classes too. Greater is likelier."""
        return self._score(self._prepare(X))

    def assess(self, X: ArrayLike) -> tuple[Array, Array]:
        """The class scores, and each row's novelty: above 1 if it is unlike the training rows."""
        rows = self._prepare(X)
        return self._score(rows), self._novelty(rows)

    def _novelty(self, rows: Array) -> Array:
        return np.zeros(len(rows))

    @abstractmethod
    def _score(self, rows: Array) -> Array:
        """Score standardised rows."""

    def _prepare(self, X: ArrayLike) -> Array:
        return self._standardise(np.asarray(X, np.float64))

    def _standardise(self, rows: Array) -> Array:
        width = rows.shape[1] // self.mean_.size
        return (rows - self.mean_.repeat(width)) / self.scale_.repeat(width)


def fit_temperature(scores: Array, targets: Array) -> float:
    """The temperature under which held-out ``scores``, ``(windows, classes)``, are likeliest.

    As in Platt's scaling, n right answers count as (n + 1) / (n + 2), and not as certainty.
    """
    from scipy.optimize import minimize_scalar

    count, classes = scores.shape
    doubt = 1 / (count + 2)
    wanted = np.where(np.eye(classes, dtype=bool)[targets], 1 - doubt, doubt / (classes - 1))

    def loss(logarithm: float) -> float:
        return float(-(wanted * log_softmax(scores / np.exp(logarithm), axis=1)).sum())

    return float(np.exp(minimize_scalar(loss, bounds=(-12, 12)).x))


def probabilities(scores: Array, temperature: float) -> Array:
    return softmax(scores / temperature, axis=1)
