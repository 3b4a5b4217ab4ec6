"""Bring the recordings to one band and unit, split them, and cut each part's windows."""

from dataclasses import asdict
from typing import TYPE_CHECKING

from bearingdx.segmentation import PARTS
from bearingdx.tasks.stage import Job, Published, Stage

if TYPE_CHECKING:
    from bearingdx.segmentation.split import Split

SPLIT = Published("split.json", in_git=True)


def run(job: Job) -> None:
    import numpy as np
    import pandas as pd

    from bearingdx.progress import progress
    from bearingdx.segmentation.band import Band
    from bearingdx.segmentation.split import choose_split
    from bearingdx.segmentation.store import Store
    from bearingdx.segmentation.windows import cut, plan_windows
    from bearingdx.signal.units import common_unit

    options = job.params.segment
    recordings = pd.read_parquet(job.input("data/ingest/recordings.parquet"))
    band = Band.choose(recordings.fs.tolist(), options.fs, options.cutoff_hz)
    units = zip(recordings.recording, recordings.unit.fillna(""), strict=True)
    unit, factors = common_unit(dict(units))
    split = choose_split(
        recordings,
        options.split,
        seed=job.params.seed,
        earlier=_earlier_split(job),
        test_groups=options.test_groups,
    )
    plan = plan_windows(recordings, split, band, options)

    stores = {}
    for part in PARTS:
        table = plan[plan.part == part].drop(columns="part").reset_index(drop=True)
        table.to_parquet(job.output(f"{part}/windows.parquet"))
        shape = (len(table), options.window)
        stores[part] = Store.create(job.output(f"{part}/windows.npy"), shape, np.dtype(np.float32))
    # Recordings are in the same order as in the plan, so each one's windows follow the last's.
    by_name = recordings.set_index("recording")
    for name, own in progress(plan.groupby("recording", sort=False), len(recordings), "segment"):
        raw = np.load(job.input(f"data/ingest/{by_name.signal[name]}"))
        signal = band.apply(np.multiply(raw, factors[name], dtype=np.float64), by_name.fs[name])
        for part, starts in own.groupby("part").start:
            stores[part].append(cut(signal, starts.to_numpy(), options.window))

    job.write_json("windowing.json", {"band": asdict(band), "window": options.window, "unit": unit})
    job.write_json("split.json", split.model_dump())
    job.write_json(SPLIT, split.model_dump())


def _earlier_split(job: Job) -> "Split | None":
    from bearingdx.segmentation.split import Split

    # The folder's own copy stands in if the published one was lost.
    for path in (SPLIT.path, f"{job.stage.folder}/split.json"):
        try:
            return Split.model_validate_json((job.root / path).read_bytes())
        except (OSError, ValueError):
            continue
    return None


STAGE = Stage(
    "segment", run, params=("seed", "segment"), inputs=("data/ingest",), published=(SPLIT,)
)
