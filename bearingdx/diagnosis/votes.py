"""A verdict from a model's scores for the windows of a recording."""

from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from bearingdx.bearing.labels import interpret
from bearingdx.signal import Array
from bearingdx.signal.recording import Recording

# A fault may show for only part of a recording, so healthy takes more than a majority.
_MOST_UNHEALTHY_WINDOWS = 0.25


@dataclass(frozen=True)
class Prediction:
    """A recording's label, by a vote of its windows."""

    label: str
    confidence: float
    """The label's entry in ``probabilities``."""
    probabilities: dict[str, float]
    """Of each class, averaged over the windows. They hold for data like the validation subset."""
    agreement: float
    """The share of the windows that gave this label."""
    starts: NDArray[np.int64]
    """Each window's first sample, at the model's sampling rate."""
    window_labels: NDArray[np.str_]
    caveat: str | None
    """Why the label and its confidence are not to be relied on."""
    verdict: str
    """``healthy``, ``fault`` or ``inconclusive``, as far as the label's words tell."""
    faults: list[str]
    """The components that the label names, the likeliest first."""


class Predictor(Protocol):
    """A trained model, as far as a diagnosis needs one."""

    def predict(self, recording: Recording) -> Prediction: ...


def vote(
    classes: list[str],
    probabilities: Array,
    *,
    calibrated: bool,
    novel: NDArray[np.bool_],
    starts: NDArray[np.int64],
    caveat: str | None,
) -> Prediction:
    """Choose the label that most windows give, and withhold the verdict if there is a caveat.

    ``probabilities`` is ``(windows, classes)``, and ``novel`` flags the windows that are unlike the
    training data. ``caveat`` is any doubt that the recording itself has raised.
    """
    chosen, shares = probabilities.argmax(axis=1), probabilities.mean(axis=0)
    votes = np.bincount(chosen, minlength=len(shares))
    best = np.lexsort((shares, votes))[-1]  # The probability settles a tie.
    meanings = [interpret(label, classes) for label in classes]
    if not caveat and novel.mean() > 0.5:
        caveat = "it is unlike the recordings that the model learnt from"
    # Doubt between two sizes of one fault is no doubt about the verdict.
    sure = shares[[meaning == meanings[best] for meaning in meanings]].sum()
    if not caveat and calibrated and sure <= 0.5:
        caveat = "the model is more likely wrong than right"
    others = novel | np.array([meaning[0] != "healthy" for meaning in meanings])[chosen]
    if not caveat and meanings[best][0] == "healthy" and others.mean() > _MOST_UNHEALTHY_WINDOWS:
        caveat = f"{others.sum()} of its {others.size} windows do not look healthy"
    verdict, components = ("inconclusive", []) if caveat else meanings[best]
    return Prediction(
        label=classes[best],
        confidence=float(shares[best]),
        probabilities=dict(zip(classes, shares.tolist(), strict=True)),
        agreement=float(votes[best] / len(chosen)),
        starts=starts,
        window_labels=np.array(classes)[chosen],
        caveat=caveat,
        verdict=verdict,
        faults=sorted(components, key=lambda each: -shares[[each in m[1] for m in meanings]].sum()),
    )


def cross_check(prediction: Prediction, faults: list[str]) -> Prediction:
    """Withhold a verdict that names none of the ``faults`` in the envelope spectrum.

    A model knows only the faults that it was trained on.
    """
    said_something = prediction.verdict == "healthy" or prediction.faults
    if not (faults and said_something) or {*faults} & {*prediction.faults}:
        return prediction
    caveat = f"its envelope shows a fault: {', '.join(faults)}"
    return replace(prediction, verdict="inconclusive", faults=[], caveat=caveat)
