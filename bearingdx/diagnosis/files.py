"""Diagnose files one by one, so that a bad file does not stop the others."""

import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from bearingdx.bearing.orders import Orders
from bearingdx.diagnosis.label_free import Diagnosis, diagnose
from bearingdx.diagnosis.votes import Prediction, Predictor, cross_check
from bearingdx.errors import InputError
from bearingdx.readers.front import read
from bearingdx.readers.listing import list_files, skip_notes
from bearingdx.signal.recording import Recording


@dataclass(frozen=True)
class Finding:
    """What became of one file. A model, if there is one, gives the verdict."""

    file: str
    recording: Recording | None = None
    prediction: Prediction | None = None
    diagnosis: Diagnosis | None = None
    error: str | None = None

    def as_json(self) -> dict[str, Any]:
        """A line of ``bearingdx diagnose --json``."""
        line: dict[str, Any] = {"file": self.file, "verdict": "inconclusive", "faults": []}
        if self.error:
            return line | {"error": self.error}
        if not (prediction := self.prediction):
            return line | (self.diagnosis.as_json() if self.diagnosis else {})
        windows = zip(prediction.starts.tolist(), prediction.window_labels.tolist(), strict=True)
        shown = ("verdict", "faults", "label", "confidence", "agreement", "caveat", "probabilities")
        line |= {name: getattr(prediction, name) for name in shown}
        line["windows"] = [{"start": start, "label": label} for start, label in windows]
        return line | ({"label_free": self.diagnosis.as_json()} if self.diagnosis else {})

    def describe(self) -> str:
        """The same in words, without the file's name."""
        words = []
        if prediction := self.prediction:
            count, caveat = len(prediction.starts), prediction.caveat
            words.append(
                (f"inconclusive: {caveat}; the label would be " if caveat else "")
                + f"{prediction.label} (confidence {100 * prediction.confidence:.0f} %, "
                f"{round(prediction.agreement * count)} of {count} windows agree)"
            )
        if found := self.diagnosis:
            named = f"{' and '.join(found.faults)} " if found.faults else ""
            words.append(f"{named}{found.verdict} ({found.reason})")
        return self.error or "; without the model: ".join(words)


@dataclass(frozen=True, kw_only=True)
class Examiner:
    """Needs a model, a bearing's orders, or both. The last three go to :func:`bearingdx.read`."""

    model: Predictor | None = None
    orders: Orders | None = None
    rpm: float | None = None
    channel: str | None = None
    fs: float | None = None
    unit: str | None = None

    def examine(self, path: Path, *, rpm_is_default: bool = False) -> Finding:
        """Raises ``InputError`` for a file that cannot be used."""
        found = read(path, channel=self.channel, fs=self.fs, unit=self.unit)
        found = found.with_speed(self.rpm, as_default=rpm_is_default)
        recording = replace(found, orders=self.orders)
        prediction = self.model.predict(recording) if self.model else None
        if prediction and self.orders and recording.rpm is None:
            warnings.warn(f"{path}: states no speed, so the bearing is not used", stacklevel=2)
            return Finding(str(path), recording, prediction)
        diagnosis = diagnose(recording) if self.orders else None
        if prediction and diagnosis:
            prediction = cross_check(prediction, diagnosis.faults)
        return Finding(str(path), recording, prediction, diagnosis)

    def examine_all(self, paths: Iterable[Path]) -> Iterator[Finding]:
        """In a folder, ``rpm`` is only a default, and what is no recording is skipped."""
        for path in paths:
            findings = 0
            try:
                for file in list_files(path) if path.is_dir() else [path]:
                    try:
                        yield self.examine(file, rpm_is_default=file != path)
                    except InputError as error:
                        if file != path and skip_notes(file, error):
                            continue
                        yield Finding(str(file), error=str(error))
                    findings += 1
                if not findings:
                    raise InputError(f"{path}: holds no recording")
            except InputError as error:
                yield Finding(str(path), error=str(error))
