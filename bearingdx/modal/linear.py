"""Logistic models over chosen columns, and the choice among them on validation rows."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.special import log_softmax

from bearingdx.classifiers.scorer import fit_temperature
from bearingdx.signal import Array

# Validation has few bearings, so a model that can learn more must halve the loss to win.
_WINNING_LOSS_RATIO, _NEGLIGIBLE_LOSS = 0.5, 0.01


class Rows(NamedTuple):
    features: Array
    labels: Array
    kinds: Array

    def only(self, wanted: Array) -> Rows:
        return Rows(*(each[wanted] for each in self))

    def join(self, other: Self) -> Rows:
        return Rows(*map(np.concatenate, zip(self, other, strict=True)))


class Candidate(NamedTuple):
    name: str
    columns: Any
    """With ``components``, a list of columns for each component."""
    c: float
    components: Array | None = None
    """``(classes, components)``: which components each class names."""

    def fit(self, rows: Rows, *, reference_rows: int) -> Array:
        """``(1 + features, classes)``, the biases first.

        The penalty is scaled to ``reference_rows``, so that the temperature found on a fold also
        suits the final fit on all rows.
        """
        c = self.c * reference_rows / len(rows.labels)
        if self.components is None:
            return fit_logistic(rows.features, rows.labels, self.columns, c)
        # One yes or no per component, so that a compound label teaches each of its components. A
        # class's score is the sum over those that it names.
        matrix = np.zeros((1 + rows.features.shape[1], len(self.components)))
        for named, columns in zip(self.components.T, self.columns, strict=True):
            if named.any() and not named.all():
                no, yes = fit_logistic(rows.features, named[rows.labels], columns, c).T
                matrix += np.outer(yes - no, named)
        return matrix


def fit_logistic(features: Array, labels: Array, columns: Array, c: float) -> Array:
    """``(1 + features, classes)``, with every class weighing the same."""
    import warnings

    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression(alpha=1 / c, class_weight="balanced", max_iter=200, tol=1e-3)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model.fit(features[:, columns], labels)
    matrix = np.zeros((1 + features.shape[1], len(model.classes_)))
    first = len(model.classes_) - len(model.coef_)  # Of two classes, only the second has weights.
    matrix[0, first:], matrix[1 + columns, first:] = model.intercept_, model.coef_.T
    return matrix


def choose_expert(
    candidates: Sequence[Candidate], train: Rows, held: Rows
) -> tuple[Array, Candidate, list[dict[str, Any]]]:
    """Keep the earliest candidate that no later one clearly beats, and train it on all rows.

    Returns its calibrated matrix, itself, and a record of each candidate. One held-out bearing can
    flatter a model, so each is also trained on the held-out rows and judged on the others.
    """
    both = train.join(held)
    count = len(both.labels)
    if not held.labels.size:
        return candidates[-1].fit(train, reference_rows=count), candidates[-1], []
    folds = [(train, held)]
    if set(held.labels) == set(train.labels):
        folds.append((held, train))
    record: list[dict[str, Any]] = []
    best, least, temperature = 0, np.inf, 1.0
    for place, candidate in enumerate(candidates):
        losses, temperatures = np.transpose([_judge(candidate, *fold, count) for fold in folds])
        loss = float(losses.mean())
        record.append({"candidate": candidate.name, "c": candidate.c, "validation_loss": loss})
        if loss + _NEGLIGIBLE_LOSS < _WINNING_LOSS_RATIO * least:
            best, least, temperature = place, loss, float(np.exp(np.log(temperatures).mean()))
    record = [{**each, "chosen": place == best} for place, each in enumerate(record)]
    return candidates[best].fit(both, reference_rows=count) / temperature, candidates[best], record


def _judge(candidate: Candidate, fitted: Rows, judged: Rows, count: int) -> tuple[float, float]:
    """The class-balanced log loss at the best temperature, and that temperature."""
    matrix, labels = candidate.fit(fitted, reference_rows=count), judged.labels
    scores = judged.features @ matrix[1:] + matrix[0]
    temperature = fit_temperature(scores, labels)
    right = log_softmax(scores / temperature, axis=1)[np.arange(len(scores)), labels]
    return float(-np.average(right, weights=1 / np.bincount(labels)[labels])), temperature
