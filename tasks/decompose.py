"""Decompose every window under the whole bank, reducing the modes to statistics on the workers."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from bearingdx.segmentation import SUBSETS
from bearingdx.tasks.stage import Stage, StageRun

if TYPE_CHECKING:
    from bearingdx.features.options import AugmentOptions
    from bearingdx.signal import Array


def compute(run: StageRun) -> None:
    import numpy as np

    from bearingdx.decomposition.bank import make_bank
    from bearingdx.features.augmentation import kinds_of
    from bearingdx.features.extractor import Extractor, chunks
    from bearingdx.segmentation.store import Store
    from bearingdx.signal.noise import window_seeds
    from bearingdx.signal.rates import read_rates

    bank = make_bank(run.read_json("data/optimise/{method}/bank.json"))
    reduce = Extractor(bank, run.method.vmd, run.method.decompose, run.method.features).reduce
    converged = []
    for subset in SUBSETS:
        windows = Store(run.input(f"data/segment/{subset}/windows.npy"))
        table = run.read_table(f"data/segment/{subset}/windows.parquet")
        rates, slices = read_rates(table), list(chunks(windows.shape))
        augment_by = None if subset == "test" else run.method.decompose.augment
        seeds = window_seeds(run.params.seed, "augment", table)
        arguments = (
            (reduce, windows[rows], rates[rows], seeds[rows], augment_by) for rows in slices
        )
        results = run.cluster.map(
            _augment_and_reduce, arguments, len(slices), f"{run.stage.name} {subset}"
        )
        store = None
        for reduced in results:
            shape = (len(windows) * len(kinds_of(augment_by)), *reduced.shape[1:])
            if store is None:
                store = Store.create(run.output(f"{subset}.npy"), shape, reduced.dtype)
            store.append(reduced)
            converged.append(reduced["converged"].copy())
    flags = np.concatenate(converged)
    run.write_json(
        "convergence.json", {"decompositions": flags.size, "converged": int(flags.sum())}
    )


def _augment_and_reduce(
    reduce: Callable[[Array, Array], Array],
    windows: Array,
    rates: Array,
    seeds: list[int],
    options: AugmentOptions | None,
) -> Array:
    from bearingdx.features.augmentation import augment

    return reduce(*augment(windows, rates, seeds, options))


STAGE = Stage(
    "decompose@{method}",
    compute,
    params=("seed", "method.{method}.vmd", "method.{method}.decompose"),
    inputs=(*(f"data/segment/{subset}" for subset in SUBSETS), "data/optimise/{method}/bank.json"),
    plugins=lambda params, name: params.method[name].decompose.targets,
)
