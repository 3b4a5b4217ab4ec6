"""Print a method's table of docs/results.md: the ten CWRU classes, over the five test blocks.

Usage: python benchmarks/accuracy.py CWRU_FOLDER [METHOD [KEY=VALUE]...]
"""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np

from bearingdx.flows.sequence import run_stages
from bearingdx.studies.contenders import FIRST_SEED
from bearingdx.tasks.workspace.folder import lock_workspace
from bearingdx.tasks.workspace.init import init_workspace
from bearingdx.tasks.workspace.runner import Runner

LEVELS = (4, -4, -8, -40)


def accuracies(root: Path, method: str, assignments: list[str]) -> list[float]:
    with lock_workspace(root, [f"methods=[{method}]", *assignments]) as workspace:
        run_stages(Runner(workspace))
    scores = json.loads((root / "reports/metrics.json").read_text())["methods"][method]
    return [scores["accuracy"], *scores["noise"].values()]


def main(source: str, method: str = "modal", *changes: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        init_workspace(Path(folder), "cwru", Path(source))
        shared = [f"evaluate.snr_db={list(LEVELS)}", *changes]
        runs = [
            accuracies(
                Path(folder),
                method,
                [*shared, f"seed={FIRST_SEED + block}", f"segment.test_block={block}"],
            )
            for block in range(1, 6)
        ]
    print("| Test block | 1 | 2 | 3 | 4 | 5 | Mean |\n" + "| --- " * 7 + "|")
    names = ("Clean", *(f"{level} dB" for level in LEVELS))
    for name, shares in zip(names, np.transpose(runs), strict=True):
        print(f"| {name} | {' | '.join(f'{100 * s:.1f}' for s in (*shares, shares.mean()))} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
