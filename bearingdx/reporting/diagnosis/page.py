"""The page of ``diagnose --report``. Each file is drawn as it comes, and its signal let go."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from bearingdx.diagnosis.combs import FAULT
from bearingdx.diagnosis.files import Finding
from bearingdx.files import replace_text
from bearingdx.reporting.csv_files import write_tables
from bearingdx.reporting.diagnosis.figures import evidence_figure
from bearingdx.reporting.frame import render

# More would make a page too large to send.
MOST_DRAWN = 40

_VERDICTS = ["file", "verdict", "faults", "label", "confidence", "words"]
_EVIDENCE = ["file", "part", "rpm", "score", "expected_hz", "found_hz", "harmonics", "band_hz"]


@dataclass
class DiagnosisPage:
    path: Path
    rows: list[dict[str, Any]] = field(default_factory=list)
    evidence: list[dict[str, Any]] = field(default_factory=list)

    def add(self, finding: Finding) -> None:
        row = {**finding.as_json(), "words": finding.describe(), "diagnosis": None, "svg": None}
        drawn = [each for each in self.rows if each["svg"]]
        # Once the page is full, a fault takes the place of a recording that has none.
        spare = [each for each in drawn if each["verdict"] != "fault" == row["verdict"]]
        if finding.recording and (len(drawn) < MOST_DRAWN or spare):
            if len(drawn) == MOST_DRAWN:
                spare[-1]["svg"] = None
            row["svg"] = evidence_figure(finding.recording, finding.diagnosis)
            row["diagnosis"] = finding.diagnosis and finding.diagnosis.as_json()
        self.rows.append(row)
        if found := finding.diagnosis:
            self.evidence += [
                {"file": finding.file, "part": component, "rpm": found.rpm, **vars(own)}
                for component, own in found.evidence.items()
            ]

    def write(self) -> None:
        """``pump.html`` has its tables in the folder ``pump.tables``."""
        replace_text(self.path, render("diagnosis/page.html", rows=self.rows, threshold=FAULT))
        verdicts = [row | {"faults": " ".join(row["faults"])} for row in self.rows]
        tables = {
            "verdicts": pd.DataFrame(verdicts, columns=_VERDICTS).rename(columns={"words": "why"}),
            "evidence": pd.DataFrame(self.evidence, columns=_EVIDENCE),
        }
        write_tables(self.path.with_suffix(".tables"), tables)
