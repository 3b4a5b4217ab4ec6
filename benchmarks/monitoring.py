"""Time a round of a large fleet against a single `diagnose` of its one new file.

Usage: python -m benchmarks.monitoring

The fleet is simulated: 100 assets with 1000 hourly rows each, of which five are in alarm.
"""

import hashlib
import os
import shutil
import sys
import tempfile
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path
from statistics import median

import numpy as np

from bearingdx.datasets.simulator import FS, SimulatedBearing
from bearingdx.monitoring.history import History, read_history
from benchmarks.pipeline import BEARING, measure

ASSETS, ROWS, IN_ALARM, REPEATS = 100, 1000, 5, 5
MONITOR = ("bearingdx", "monitor", "inbox", "--out=out", *BEARING)


def record(path: Path, faults: list[str], seed: int) -> None:
    bearing = SimulatedBearing.draw(faults, 0.3, np.random.default_rng(0))
    path.parent.mkdir(parents=True, exist_ok=True)
    np.save(path, bearing.record(1797, 2, np.random.default_rng(seed)))


def build(root: Path) -> None:
    """Rows are copies of two real ones. Their files are stand-ins, since none is read again."""
    record(root / "inbox/1.npy", [], 0)
    record(root / "inbox/2.npy", ["outer"], 0)
    (root / "inbox/asset.yaml").write_text(f"settle_seconds: 0\nunit: g\nfs: {FS}")
    measure(root, *MONITOR)
    sound, faulty = read_history(root / "out/history").replace({np.nan: None}).to_dict("records")
    for path in (*root.glob("inbox/*.npy"), *root.glob("out/history/*"), root / "out/alarms.json"):
        path.unlink(missing_ok=True)
    now, rng = datetime.now(UTC), np.random.default_rng(0)
    for number in range(ASSETS):
        (folder := root / f"inbox/pump {number}").mkdir()
        rows = []
        for hour in range(ROWS):
            time = now - timedelta(hours=ROWS - hour)
            path = folder / f"{time:%Y%m%dT%H%M%SZ}.npy"
            path.write_bytes(content := bytes(path))
            row = faulty if number < IN_ALARM and hour > ROWS - 50 else sound
            row = row | {"asset": folder.name, "file": path.name, "time": time, "arrived": time}
            row |= {"arrival": hour + 1, "sha256": hashlib.sha256(content).hexdigest()}
            rows.append(row | {"rms": row["rms"] * rng.lognormal(0, 0.05)})
        History(root / "out/history", folder.name, []).add(rows)


def main() -> None:
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    seeds = count(1)

    def compare(name: str, root: Path, *, forget: bool = False) -> None:
        measure(root, *MONITOR)
        rounds, singles = [], []
        for _ in range(REPEATS):
            record(path := root / f"inbox/pump 50/new {(seed := next(seeds))}.npy", [], seed)
            if forget:
                shutil.rmtree(root / "out/.seen")
            singles.append(measure(root, "bearingdx", "diagnose", str(path), *BEARING)[0])
            rounds.append(measure(root, *MONITOR))
        seconds, megabytes = map(median, zip(*rounds, strict=True))
        print(f"| {name} | {seconds:.2g} | {seconds / median(singles):.1f} | {megabytes:.0f} |")

    print("| One new file | Seconds | Times `diagnose` | Peak MB |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        build(root := Path(folder))
        compare("All 100,000 files still in the inbox", root)
        for path in root.glob("inbox/*/2*.npy"):
            path.unlink()
        compare("Diagnosed files moved away", root)
        compare("The same, with every asset assessed anew", root, forget=True)


if __name__ == "__main__":
    main()
