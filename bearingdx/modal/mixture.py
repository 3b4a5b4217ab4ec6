"""Score rows with trained experts, weighted by the gate, and measure how novel each row is."""

import numpy as np
from scipy.special import log_softmax, logsumexp

from bearingdx.classifiers.scorer import Scorer
from bearingdx.signal import Array

EXPERTS = ("clean", "noisy")


class Mixture(Scorer):
    """Each expert has a matrix for rows with speed and bearing, and a plain one for the others."""

    calibrated = True

    def _novelty(self, rows: Array) -> Array:
        """Above 1 for a row unlike any that was trained on, or one that is nothing but noise."""
        weights = self.weights_
        far = np.min([self._distance(rows, name) for name in self._experts()], axis=0)
        return np.maximum(far, np.exp(self._gate(rows)[:, -1]) / weights["drowned.limit"])

    def _score(self, rows: Array) -> Array:
        weights, known = self.weights_, self._known(rows)[:, None]
        opinions = []
        for name in self._experts():
            scores = _apply(rows, weights[f"{name}.plain"])
            if f"{name}.orders" in weights:
                scores = np.where(known, _apply(rows, weights[f"{name}.orders"]), scores)
            opinions.append(scores)
        opinions.append(np.full_like(opinions[0], -np.log(len(self.classes_))))
        return logsumexp(np.array(opinions) + self._gate(rows).T[..., None], axis=0)

    def _gate(self, rows: Array) -> Array:
        """The log-probability of each expert, and last that of nothing but noise."""
        if "gate" in self.weights_:
            return _apply(rows, self.weights_["gate"])
        return np.tile([0, -np.inf], (len(rows), 1))

    def _experts(self) -> list[str]:
        return [name for name in EXPERTS if f"{name}.plain" in self.weights_]

    def _known(self, rows: Array) -> Array:
        """Whether each row has its speed and its bearing."""
        flag = self.weights_["known"]
        return (rows[:, flag] * self.scale_[flag] + self.mean_[flag] > 0.5).any(axis=1)

    def _distance(self, rows: Array, name: str) -> Array:
        weights = self.weights_
        clouds = weights[f"{name}.centres"], weights[f"{name}.sphering"]
        return distances(rows[:, weights["plain"]], *clouds) / weights[f"{name}.limit"]


def _apply(rows: Array, matrix: Array) -> Array:
    return log_softmax(rows @ matrix[1:] + matrix[0], axis=1)


_SHRINKAGE = 0.1


def fit_clouds(rows: Array, labels: Array) -> tuple[Array, Array]:
    """Each class's centre, and the matrix that makes their shared spread a unit sphere."""
    classes, places = np.unique(labels, return_inverse=True)
    centres = np.array([rows[labels == label].mean(axis=0) for label in classes])
    spread = rows - centres[places]
    variances, axes = np.linalg.eigh(spread.T @ spread / len(rows))
    floor = _SHRINKAGE * variances.mean() + 1e-9
    sphering = (axes / np.sqrt(np.maximum(variances, 0) + floor)).astype(np.float32)
    return centres @ sphering, sphering


def distances(rows: Array, centres: Array, sphering: Array) -> Array:
    """The squared Mahalanobis distance to the nearest centre."""
    sphered = rows @ sphering
    return np.min([((sphered - centre) ** 2).sum(axis=1) for centre in centres], axis=0)
