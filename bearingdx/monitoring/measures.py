"""The numbers that are trended."""

from typing import Any

import numpy as np

from bearingdx.diagnosis.files import Finding
from bearingdx.signal.indicators import kurtosis
from bearingdx.signal.levels import velocity_rms


def measure(finding: Finding) -> dict[str, Any]:
    """The columns of the history that come from the diagnosis."""
    recording, diagnosis, line = finding.recording, finding.diagnosis, finding.as_json()
    assert recording
    row = {key: line.get(key) for key in ("verdict", "faults", "label", "confidence")} | {
        "reason": finding.describe(),
        "fs": recording.fs,
        "rpm": diagnosis.rpm if diagnosis else recording.rpm,
        "unit": recording.unit,
        "rms": float(recording.signal.std(dtype=np.float64)),  # A sensor's bias is no vibration.
        "velocity_rms": velocity_rms(recording),
        "kurtosis": float(kurtosis(recording.signal)),
    }
    for component, evidence in diagnosis.evidence.items() if diagnosis else ():
        row[f"{component}_score"] = evidence.score
        row[f"{component}_strength"] = float(np.mean(evidence.harmonics))
    return row
