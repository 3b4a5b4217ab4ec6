"""Accuracy with an interval, and the figures per class."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.metrics import confusion_matrix, precision_recall_fscore_support

_DRAWS = 4000


def accuracy_interval(correct: ArrayLike, blocks: ArrayLike, *, seed: int) -> tuple[float, float]:
    """A 95 % interval for the accuracy of windows that are independent only between ``blocks``.

    A Bayesian bootstrap reweights whole blocks. Half a block of right answers and half a block of
    wrong ones are added, so a few flawless blocks do not claim certainty. When each block is one
    window, this is the Jeffreys interval.
    """
    hits = np.asarray(correct, np.float64)
    block_of = np.unique(np.asarray(blocks), return_inverse=True)[1]
    sizes, right = np.bincount(block_of), np.bincount(block_of, hits)
    # Blocks of equal size and score share one draw, since a sum of gammas is a gamma.
    kinds, counts = np.unique(np.column_stack([right, sizes]), axis=0, return_counts=True)
    kinds = np.vstack([kinds, [sizes.mean(), sizes.mean()], [0, sizes.mean()]])
    weights = np.random.default_rng(seed).gamma([*counts, 0.5, 0.5], size=(_DRAWS, len(kinds)))
    low, high = np.quantile(weights @ kinds[:, 0] / (weights @ kinds[:, 1]), [0.025, 0.975])
    return float(min(low, hits.mean())), float(max(high, hits.mean()))


def score(
    labels: ArrayLike, predicted: ArrayLike, blocks: ArrayLike, classes: Sequence[str], *, seed: int
) -> dict[str, Any]:
    """Score predictions. The confusion matrix has a row per true class, ordered as ``classes``."""
    correct = np.asarray(labels) == np.asarray(predicted)
    precision, recall, f1, support = precision_recall_fscore_support(
        labels, predicted, labels=classes, zero_division=0, average=None
    )
    return {
        "accuracy": float(correct.mean()),
        "accuracy_interval": accuracy_interval(correct, blocks, seed=seed),
        "macro_precision": float(precision.mean()),
        "macro_recall": float(recall.mean()),
        "macro_f1": float(f1.mean()),
        "classes": {
            name: {"precision": p, "recall": r, "f1": f, "windows": int(n)}
            for name, p, r, f, n in zip(classes, precision, recall, f1, support, strict=True)
        },
        "confusion": confusion_matrix(labels, predicted, labels=classes).tolist(),
    }
