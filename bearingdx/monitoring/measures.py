"""The numbers that are trended."""

from typing import Any

import numpy as np

from bearingdx.diagnosis.files import Finding
from bearingdx.diagnosis.liveness import find_tones, has_resonance, is_loud
from bearingdx.errors import InputError
from bearingdx.monitoring.speeds import MOST_TONES
from bearingdx.monitoring.wording import LEVELS_ONLY
from bearingdx.signal.levels import mean_squares
from bearingdx.signal.lines import is_mains
from bearingdx.signal.recording import Recording
from bearingdx.signal.sensor import sensor_trouble

_TRENDED_HARMONICS = 5
# The spectrum has segments of this length. With bins wider than so many Hz, it gives no speed.
_SEGMENT_SECONDS, _WIDEST_BIN_HZ = 2, 2
# At a steady speed, no quarter of a recording has this many times the RMS of another.
_UNSTEADY = 2
_LEAST_SAMPLES = 16


def measure(finding: Finding) -> dict[str, Any]:
    """The columns of the history that come from the diagnosis."""
    recording, diagnosis, levels = finding.recording, finding.diagnosis, finding.levels
    assert recording
    assert levels
    if not levels.peak or not levels.rms:
        raise InputError("the signal is constant; the sensor may be dead")
    line = finding.as_json()
    row = {key: line.get(key) for key in ("verdict", "faults", "severity", "label", "confidence")}
    row |= {key: getattr(levels, key) for key in ("unit", "rms", "velocity_rms", "kurtosis")}
    row |= {
        "reason": finding.describe(),
        "other": [each["kind"] for each in line.get("other", [])],
        "fs": recording.fs,
        "rpm": diagnosis.rpm if diagnosis else recording.rpm,
        "rpm_refined": bool(diagnosis and diagnosis.rpm_refined),
        **_motion(recording),
    }
    if not (diagnosis or finding.prediction):
        lacking = "speed" if recording.orders else "bearing or model"
        row["reason"] = f"{LEVELS_ONLY}, as it has no {lacking}{row['reason']}"
    for component, evidence in diagnosis.evidence.items() if diagnosis else ():
        row[f"{component}_score"] = evidence.score
        row[f"{component}_strength"] = float(np.mean(evidence.harmonics[:_TRENDED_HARMONICS]))
        row[f"{component}_depth"] = evidence.depth
        row[f"{component}_significance"] = evidence.significance
        row[f"{component}_hz"] = evidence.found_hz
    return row


def _motion(recording: Recording) -> dict[str, Any]:
    """Whether the machine runs, as far as one recording shows, and the tones that it has."""
    signal = recording.signal
    if recording.rpm == 0:
        return {"activity": "stopped"}
    if signal.size < _LEAST_SAMPLES or sensor_trouble(signal):
        return {"activity": "unusable"}
    hertz, power = mean_squares(recording, round(_SEGMENT_SECONDS * recording.fs), most=16)
    tones = find_tones(hertz, power)
    quarters = [each.std() for each in np.array_split(signal, 4)]
    if max(quarters) > _UNSTEADY * min(quarters):
        activity = "changing"
    elif is_loud(recording) or has_resonance(power) or not is_mains(tones, 6 * hertz[1]).all():
        activity = "running"
    else:
        activity = "quiet"
    resolved = tones[:MOST_TONES].tolist() if hertz[1] <= _WIDEST_BIN_HZ else []
    return {"activity": activity, "tones": resolved}
