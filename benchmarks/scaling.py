"""Time and memory from segment to features as the data grows, and two workers against one.

Usage: python benchmarks/scaling.py [--scales 1 10 100] [--method gjo-cnn-svm]

Scale 1 is the papers' 1200 windows of 2048, on simulated bearings. The bank is fixed at one
setting, so that a window costs the same at every scale. Scale 100 needs 3 GB of disk. The exit
status is 1 if a target is missed.
"""

import argparse
import os
import shutil
import sys
import tempfile
from itertools import pairwise
from pathlib import Path

from pipeline import measure
from pyarrow.parquet import read_metadata

from bearingdx.params.file import read_params
from bearingdx.tasks.workspace.init import init_workspace

STAGES = ("segment", "validate", "optimise", "decompose", "features")
MOST_GROWTH, MOST_MEGABYTES, LEAST_SPEED_UP = 1.2, 2000, 1.7


def run_stage(root: Path, stage: str, method: str) -> tuple[float, float]:
    """In a process of its own, which also holds the threads of the local cluster."""
    name = stage if stage in ("ingest", "segment", "validate") else f"{stage}@{method}"
    return measure(root, sys.executable, "-m", "bearingdx", "stage", name)


def make_workspace(root: Path, scale: float, method: str) -> None:
    init_workspace(root, "demo")
    assignments = [
        f"methods=[{method}]",
        f"dataset.bearings={max(1, round(5 * scale))}",
        f"method.{method}.optimise={{n_modes: 8, alpha: 2000}}",
        # Every window gets all its sweeps, so the work does not depend on the signals.
        f"method.{method}.vmd.tol=0",
        "segment.windows_per_recording=20",
        "cluster.workers=2",
    ]
    read_params(root / "params.yaml", assignments)
    run_stage(root, "ingest", method)


def decompose_alone(root: Path, method: str) -> float:
    read_params(root / "params.yaml", ["cluster.workers=1"])
    shutil.rmtree(root / "data/decompose")
    return run_stage(root, "decompose", method)[0]


def main(scales: list[float], method: str) -> int:
    print(f"{os.cpu_count()} cores, {method}. Each cell is seconds, and peak MB.\n")
    print(f"| Windows | {' | '.join(STAGES)} | Seconds |")
    print("| --- " * (len(STAGES) + 2) + "|")
    points, peak = [], 0.0
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder) / "ws"
        warm_up = "import bearingdx, numpy; bearingdx.vmd(numpy.ones(9, 'f'), 1, 1)"
        measure(Path(folder), sys.executable, "-c", warm_up)
        for scale in sorted(scales):
            shutil.rmtree(root, ignore_errors=True)
            make_workspace(root, scale, method)
            rows = {stage: run_stage(root, stage, method) for stage in STAGES}
            tables = root.glob("data/segment/*/windows.parquet")
            windows = sum(read_metadata(path).num_rows for path in tables)
            total = sum(seconds for seconds, _ in rows.values())
            points.append((windows, total))
            peak = max(peak, *(megabytes for _, megabytes in rows.values()))
            cells = " | ".join(f"{seconds:.1f}, {mb:.0f}" for seconds, mb in rows.values())
            print(f"| {windows:,} | {cells} | {total:.1f} |", flush=True)
        speed_up = decompose_alone(root, method) / rows["decompose"][0]

    # Slopes, since the seconds that the commands take to start would hide a bend.
    slopes = [(t2 - t1) / (n2 - n1) for (n1, t1), (n2, t2) in pairwise(points)]
    growth = slopes[-1] / slopes[-2]
    verdicts = {
        f"Cost of one more window, last step against the one before: {growth:.2f}x": growth
        <= MOST_GROWTH,
        f"Peak memory of any process: {peak:.0f} MB": peak < MOST_MEGABYTES,
        f"Two workers against one, on decompose: {speed_up:.2f}x": speed_up >= LEAST_SPEED_UP,
    }
    print(
        "", *(f"{line} ({'met' if met else 'MISSED'})" for line, met in verdicts.items()), sep="\n"
    )
    return 0 if all(verdicts.values()) else 1


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--scales", type=float, nargs="+", default=[1, 10, 100])
    parser.add_argument("--method", default="gjo-cnn-svm")
    options = parser.parse_args()
    if len({round(5 * scale) for scale in options.scales}) < max(3, len(options.scales)):
        parser.error("--scales needs three or more values, at least 0.2 apart")
    sys.exit(main(options.scales, options.method))
