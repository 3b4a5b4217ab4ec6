"""Decompose every window under the whole bank, reducing the modes to statistics on the workers."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from bearingdx.segmentation import PARTS
from bearingdx.tasks.stage import Job, Stage

if TYPE_CHECKING:
    from bearingdx.features.options import AugmentOptions
    from bearingdx.signal import Array


def run(job: Job) -> None:
    import numpy as np
    import pandas as pd

    from bearingdx.decomposition.bank import make_bank
    from bearingdx.features.augmentation import kinds_of
    from bearingdx.features.extractor import chunks, reduce_windows
    from bearingdx.segmentation.store import Store
    from bearingdx.signal.noise import derive_seed
    from bearingdx.signal.rates import read_rates

    reduce = partial(
        reduce_windows,
        bank=make_bank(job.read_json("data/optimise/{method}/bank.json")),
        options=job.method.vmd,
        reduction=job.method.decompose,
    )
    converged = []
    for part in PARTS:
        windows = Store(job.input(f"data/segment/{part}/windows.npy"))
        table = pd.read_parquet(job.input(f"data/segment/{part}/windows.parquet"))
        rates, pieces = read_rates(table), list(chunks(windows.shape))
        copies = None if part == "test" else job.method.decompose.augment
        seeds = [
            derive_seed(job.params.seed, "augment", *each)
            for each in zip(table.recording, table.start.tolist(), strict=True)
        ]
        arguments = ((reduce, windows[rows], rates[rows], seeds[rows], copies) for rows in pieces)
        results = job.cluster.map(_with_copies, arguments, len(pieces), f"{job.stage.name} {part}")
        store = None
        for reduced in results:
            shape = (len(windows) * len(kinds_of(copies)), *reduced.shape[1:])
            if store is None:
                store = Store.create(job.output(f"{part}.npy"), shape, reduced.dtype)
            store.append(reduced)
            converged.append(reduced["converged"].copy())
    flags = np.concatenate(converged)
    job.write_json(
        "convergence.json", {"decompositions": flags.size, "converged": int(flags.sum())}
    )


def _with_copies(
    reduce: Callable[["Array", "Array"], "Array"],
    windows: "Array",
    rates: "Array",
    seeds: list[int],
    options: "AugmentOptions | None",
) -> "Array":
    from bearingdx.features.augmentation import augment

    return reduce(*augment(windows, rates, seeds, options))


STAGE = Stage(
    "decompose@{method}",
    run,
    params=("seed", "method.{method}.vmd", "method.{method}.decompose"),
    inputs=(*(f"data/segment/{part}" for part in PARTS), "data/optimise/{method}/bank.json"),
    parts=lambda params, name: params.method[name].decompose.targets,
)
