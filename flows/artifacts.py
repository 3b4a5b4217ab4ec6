"""Show a stage's results in Prefect's UI.

They are tables, whose cells the UI shows as plain text. In Markdown, which a description is too,
the name of a file or a class could become a link or an image.
"""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from prefect.artifacts import create_table_artifact

from bearingdx.errors import abridge
from bearingdx.tasks import report, validate
from bearingdx.tasks.stage import Stage

_SHOWN = 20


def show_results(root: Path, stage: Stage) -> None:
    if stage.name == validate.STAGE.name:
        show_findings(json.loads((root / stage.folder / validate.FINDINGS).read_bytes()))
    elif stage.name == report.STAGE.name:
        _show_metrics(json.loads((root / report.METRICS.path).read_bytes()))


def show_findings(findings: Iterable[Mapping[str, Any]]) -> None:
    rows = []
    for finding in sorted(findings, key=lambda each: (not each["complaints"], not each["stops"])):
        complaints = finding["complaints"]
        result = ("failed" if finding["stops"] else "warning") if complaints else "passed"
        rows += [
            {"rule": finding["rule"], "of": finding["table"], "result": result, "detail": detail}
            for detail in abridge(complaints, _SHOWN) or [""]
        ]
    create_table_artifact(rows, "bearingdx-validation", "How the data fared under each rule")


def _show_metrics(metrics: Mapping[str, Any]) -> None:
    rows = [
        {
            "method": name,
            "dataset": metrics["dataset"] + (" (simulated)" if metrics["simulated"] else ""),
            "split": metrics["split"],
            **{key: round(value, 4) for key, value in scores.items() if isinstance(value, float)},
            **{f"at {snr_db} dB": round(value, 4) for snr_db, value in scores["noise"].items()},
        }
        for name, scores in metrics["methods"].items()
    ]
    create_table_artifact(rows, "bearingdx-metrics", "Scores on the test subset, from 0 to 1")
