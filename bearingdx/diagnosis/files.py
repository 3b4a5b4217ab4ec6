"""Diagnose files one by one, so that a bad file does not stop the others."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from bearingdx.bearing.orders import Orders
from bearingdx.bearing.other import Other
from bearingdx.diagnosis.label_free import diagnose
from bearingdx.diagnosis.result import Diagnosis
from bearingdx.diagnosis.severity import advise
from bearingdx.diagnosis.votes import Prediction, Predictor, cross_check
from bearingdx.errors import InputError
from bearingdx.readers.front import read_several
from bearingdx.readers.listing import list_files, skip_notes
from bearingdx.signal.levels import Levels, measure_levels
from bearingdx.signal.recording import Recording
from bearingdx.signal.zones import machine_class


@dataclass(frozen=True)
class Finding:
    """What became of one file. A model, if there is one, gives the verdict."""

    file: str
    recording: Recording | None = None
    """Of several channels, the one that decided."""
    prediction: Prediction | None = None
    diagnosis: Diagnosis | None = None
    levels: Levels | None = None
    error: str | None = None

    def as_json(self) -> dict[str, Any]:
        """A line of ``bearingdx diagnose --json``."""
        line: dict[str, Any] = {"file": self.file, "verdict": "inconclusive", "faults": []}
        if self.error:
            return line | {"error": self.error}
        found = self.diagnosis.as_json() if self.diagnosis else {}
        if not (prediction := self.prediction):
            return line | found
        windows = zip(prediction.starts.tolist(), prediction.window_labels.tolist(), strict=True)
        shown = ("verdict", "faults", "label", "confidence", "agreement", "caveat", "probabilities")
        line |= {name: getattr(prediction, name) for name in shown}
        # A model knows no severity, but the envelope does where it shows a fault too.
        severity = found.get("severity") if prediction.verdict == "fault" else None
        other, zone = found.get("other", []), self.levels.zone if self.levels else None
        line |= {
            "severity": severity,
            "action": advise(prediction.verdict, severity, [each["kind"] for each in other], zone),
            "other": other,
            "levels": asdict(self.levels) if self.levels else None,
            "windows": [{"start": start, "label": label} for start, label in windows],
        }
        return line | ({"label_free": found} if found else {})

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
            other = ", ".join(f"{each.kind} at {each.hz:.4g} Hz" for each in found.other)
            words.append(
                f"{named}{found.verdict} ({found.reason})"
                + (f", {found.severity}" if found.severity else "")
                + (f"; other sources: {other}" if other else "")
            )
        levels = self.levels
        zone = (
            f"; {levels.velocity_rms:.1f} mm/s, zone {levels.zone}"
            if levels and levels.zone
            else ""
        )
        return self.error or "; without the model: ".join(words) + zone


@dataclass(frozen=True, kw_only=True)
class Examiner:
    """With neither a model nor a bearing's orders, it measures only the levels.

    ``other`` and ``machine`` are those of :func:`bearingdx.diagnose`, and the last three those of
    :func:`bearingdx.read_several`.
    """

    model: Predictor | None = None
    orders: Orders | None = None
    rpm: float | None = None
    other: Other | None = None
    machine: str | None = None
    channel: str | Sequence[str] | None = None
    fs: float | None = None
    unit: str | None = None
    needs_speed: bool = True
    """If not, a recording that states no speed gives its levels instead of an error."""

    def examine(self, path: Path, *, rpm_is_default: bool = False) -> Finding:
        """Raises ``InputError`` for a file that cannot be used."""
        channels = [
            replace(each.with_speed(self.rpm, as_default=rpm_is_default), orders=self.orders)
            for each in read_several(path, self.channel or (), fs=self.fs, unit=self.unit)
        ]
        recording, machine = channels[0], machine_class(self.machine)
        if self.model and len(channels) > 1:
            raise InputError(
                f"{path}: a model takes one channel, like those that it learnt from, and "
                f"{len(channels)} were chosen; name one, or leave the model out"
            )
        prediction = self.model.predict(recording) if self.model else None
        if not self.orders or (recording.rpm is None and (prediction or not self.needs_speed)):
            if self.orders and prediction:
                warnings.warn(f"{path}: states no speed, so the bearing is not used", stacklevel=2)
            return Finding(
                str(path), recording, prediction, None, measure_levels(channels, machine)
            )
        diagnosis = diagnose(channels, other=self.other, machine=machine)
        if prediction:
            prediction = cross_check(prediction, diagnosis.faults)
        return Finding(str(path), diagnosis.recording, prediction, diagnosis, diagnosis.levels)

    def examine_all(self, paths: Iterable[Path]) -> Iterator[Finding]:
        """In a folder, ``rpm`` is only a default, and what is no recording is skipped."""
        for path in paths:
            findings = 0
            try:
                for file in list_files(path) if path.is_dir() else [path]:
                    try:
                        yield self._warn_of_zone(self.examine(file, rpm_is_default=file != path))
                    except InputError as error:
                        if file != path and skip_notes(file, error):
                            continue
                        yield Finding(str(file), error=str(error))
                    findings += 1
                if not findings:
                    raise InputError(f"{path}: holds no recording")
            except InputError as error:
                yield Finding(str(path), error=str(error))

    def _warn_of_zone(self, finding: Finding) -> Finding:
        if self.machine and finding.levels and not finding.levels.zone:
            warnings.warn(
                f"{finding.file}: has no zone, since its velocity needs a unit of motion (--unit), "
                "a rate of 2 kHz and enough length",
                stacklevel=2,
            )
        return finding
