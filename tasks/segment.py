"""Bring the recordings to one band and unit, split them, and cut each subset's windows."""

from dataclasses import asdict
from typing import TYPE_CHECKING

from bearingdx.segmentation import SUBSETS
from bearingdx.tasks.stage import Published, Stage, StageRun

if TYPE_CHECKING:
    from bearingdx.segmentation.split import Split

SPLIT = Published("split.json", in_git=True)


def compute(run: StageRun) -> None:
    import numpy as np

    from bearingdx.progress import progress
    from bearingdx.segmentation.band import Band
    from bearingdx.segmentation.split import choose_split
    from bearingdx.segmentation.store import Store
    from bearingdx.segmentation.windows import cut, plan_windows
    from bearingdx.signal.units import common_unit

    options = run.params.segment
    recordings = run.read_table("data/ingest/recordings.parquet")
    band = Band.choose(recordings.fs.tolist(), options.fs, options.cutoff_hz)
    units = zip(recordings.recording, recordings.unit.fillna(""), strict=True)
    unit, factors = common_unit(dict(units))
    split = choose_split(
        recordings,
        options.split,
        seed=run.params.seed,
        earlier=_earlier_split(run),
        test_groups=options.test_groups,
    )
    plan = plan_windows(recordings, split, band, options)

    stores = {}
    for subset in SUBSETS:
        table = plan[plan.subset == subset].drop(columns="subset").reset_index(drop=True)
        table.to_parquet(run.output(f"{subset}/windows.parquet"))
        shape = (len(table), options.window)
        stores[subset] = Store.create(
            run.output(f"{subset}/windows.npy"), shape, np.dtype(np.float32)
        )
    # Recordings are in the same order as in the plan, so each one's windows follow the last's.
    by_name = recordings.set_index("recording")
    for name, own in progress(plan.groupby("recording", sort=False), len(recordings), "segment"):
        raw = np.load(run.input(f"data/ingest/{by_name.signal[name]}"))
        signal = band.apply(np.multiply(raw, factors[name], dtype=np.float64), by_name.fs[name])
        for subset, starts in own.groupby("subset").start:
            stores[subset].append(cut(signal, starts.to_numpy(), options.window))

    run.write_json("windowing.json", {"band": asdict(band), "window": options.window, "unit": unit})
    run.write_json("split.json", split.model_dump())
    run.write_json(SPLIT, split.model_dump())


def _earlier_split(run: StageRun) -> Split | None:
    from bearingdx.segmentation.split import Split

    # The folder's own copy stands in if the published one was lost.
    for path in (SPLIT.path, f"{run.stage.folder}/split.json"):
        try:
            return Split.model_validate_json((run.root / path).read_bytes())
        except OSError, ValueError:
            continue
    return None


STAGE = Stage(
    "segment", compute, params=("seed", "segment"), inputs=("data/ingest",), published=(SPLIT,)
)
