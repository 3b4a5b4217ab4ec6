"""The numbers that are trended."""

from typing import Any

import numpy as np

from bearingdx.diagnosis.files import Finding

_TRENDED_HARMONICS = 5


def measure(finding: Finding) -> dict[str, Any]:
    """The columns of the history that come from the diagnosis."""
    recording, diagnosis, line = finding.recording, finding.diagnosis, finding.as_json()
    assert recording
    row = {key: line.get(key) for key in ("verdict", "faults", "label", "confidence")} | {
        "reason": finding.describe(),
        "fs": recording.fs,
        "rpm": diagnosis.rpm if diagnosis else recording.rpm,
        **{key: line["levels"][key] for key in ("unit", "rms", "velocity_rms", "kurtosis")},
    }
    for component, evidence in diagnosis.evidence.items() if diagnosis else ():
        row[f"{component}_score"] = evidence.score
        row[f"{component}_strength"] = float(np.mean(evidence.harmonics[:_TRENDED_HARMONICS]))
    return row
