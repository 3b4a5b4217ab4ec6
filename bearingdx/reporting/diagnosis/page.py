"""The page of ``diagnose --report``. Each file is drawn as it comes, and its signal let go."""

from dataclasses import dataclass, field
from datetime import UTC
from pathlib import Path
from typing import Any

import pandas as pd

from bearingdx.diagnosis.evidence import DEEP, SIGNIFICANT
from bearingdx.diagnosis.files import Finding
from bearingdx.files import replace_text
from bearingdx.monitoring.times import time_of
from bearingdx.reporting.csv_files import write_tables
from bearingdx.reporting.diagnosis import figures
from bearingdx.reporting.diagnosis.envelope import envelope_figures, shown_bands
from bearingdx.reporting.frame import render
from bearingdx.signal.recording import Recording

# More would make a page too large to send.
MOST_DRAWN = 40

_LEVELS = ["rms", "peak", "kurtosis", "velocity_rms", "zone", "unit"]
_VERDICTS = [
    "file",
    "verdict",
    "faults",
    "label",
    "confidence",
    "words",
    "severity",
    "action",
    *_LEVELS,
]
_EVIDENCE = ["file", "part", "rpm", "score", "expected_hz", "found_hz", "harmonics", "band_hz"]
_EVIDENCE += ["depth", "significance", "channel", "note"]


@dataclass
class DiagnosisPage:
    path: Path
    bearing: str | None = None
    """As the user gave it."""
    rows: list[dict[str, Any]] = field(default_factory=list)
    evidence: list[dict[str, Any]] = field(default_factory=list)

    def add(self, finding: Finding) -> None:
        row = {"severity": None, **finding.as_json(), "words": finding.describe(), "shown": None}
        drawn = [each for each in self.rows if each["shown"]]
        # Once the page is full, a fault takes the place of a recording that has none.
        spare = [each for each in drawn if each["verdict"] != "fault" == row["verdict"]]
        if finding.recording and (len(drawn) < MOST_DRAWN or spare):
            if len(drawn) == MOST_DRAWN:
                spare[-1]["shown"] = None
            row["shown"] = _show(finding, finding.recording)
        self.rows.append(row)
        if found := finding.diagnosis:
            self.evidence += [
                {"file": finding.file, "part": component, "rpm": found.rpm, **vars(own)}
                for component, own in found.evidence.items()
            ]

    def write(self) -> None:
        """``pump.html`` has its tables in the folder ``pump.tables``."""
        limits = {"deep": DEEP, "significant": SIGNIFICANT}
        page = render("diagnosis/page.html", rows=self.rows, bearing=self.bearing, **limits)
        replace_text(self.path, page)
        verdicts = [
            row | (row.get("levels") or {}) | {"faults": " ".join(row["faults"])}
            for row in self.rows
        ]
        tables = {
            "verdicts": pd.DataFrame(verdicts, columns=_VERDICTS).rename(columns={"words": "why"}),
            "evidence": pd.DataFrame(self.evidence, columns=_EVIDENCE),
        }
        write_tables(self.path.with_suffix(".tables"), tables)


def _show(finding: Finding, recording: Recording) -> dict[str, Any]:
    """The facts and figures of a recording's own section."""
    diagnosis = finding.diagnosis
    rpm = diagnosis.rpm if diagnosis else recording.rpm
    bands = shown_bands(diagnosis) if diagnosis else []
    envelopes = [
        {"view": view, "band": band} | envelope_figures(diagnosis, view, band)
        for view, band in bands
        if diagnosis
    ]
    return {
        "name": Path(finding.file).name,
        "diagnosis": diagnosis and diagnosis.as_json(),
        "orders": recording.orders,
        "rpm": rpm,
        "channel": recording.channel,
        "fs": recording.fs,
        "seconds": recording.signal.size / recording.fs,
        "date": _date(Path(finding.file)),
        "envelopes": envelopes,
        "waveform": figures.waveform_figure(recording),
        "impacts": figures.impacts_figure(recording, diagnosis),
        "spectrum": figures.spectrum_figure(recording, bands[0][1] if bands else None),
        "velocity": figures.velocity_figure(recording, rpm),
    }


def _date(path: Path) -> str:
    try:
        modified = path.stat().st_mtime
    except OSError:
        return "unknown"
    time, source = time_of(path.as_posix(), modified, UTC)
    if source == "name":
        return f"{time:%Y-%m-%d %H:%M}, by the file's name"
    return f"{time:%Y-%m-%d %H:%M} UTC, when the file was written"
