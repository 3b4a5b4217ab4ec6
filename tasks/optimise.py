"""Search a VMD setting for each class, on training windows only. Together they form the bank."""

from dataclasses import asdict
from itertools import starmap

from bearingdx.tasks.stage import Stage, StageRun


def compute(run: StageRun) -> None:
    import numpy as np

    from bearingdx.decomposition.bank import make_bank
    from bearingdx.decomposition.search import search_setting, spread_rows
    from bearingdx.decomposition.window import decompose_windows

    method = run.method
    labels = run.read_table("data/segment/train/windows.parquet").label.to_numpy()
    windows = np.load(run.input("data/segment/train/windows.npy"), mmap_mode="r")
    # A method that does not decompose has no class to search, and so an empty bank.
    picked = spread_rows(labels, method.optimise.windows) if method.optimise else {}
    chosen = {label: np.array(windows[rows]) for label, rows in picked.items()}
    arguments = ((*each, method.optimise, method.vmd, run.params.seed) for each in chosen.items())
    if method.search_targets:
        searches = list(run.cluster.map(search_setting, arguments, len(chosen), run.stage.name))
    else:  # With nothing to search, no cluster is started.
        searches = list(starmap(search_setting, arguments))

    run.write_json("bank.json", make_bank(found.settings[-1] for found in searches))
    run.write_json("searches.json", dict(zip(chosen, map(asdict, searches), strict=True)))
    # For the report: a window of each class, followed by its modes at that class's setting.
    examples = [
        np.vstack([own[0], decompose_windows(own[0], found.settings[-1], method.vmd).modes])
        for own, found in zip(chosen.values(), searches, strict=True)
    ]
    np.savez(run.output("examples.npz"), *examples)


STAGE = Stage(
    "optimise@{method}",
    compute,
    params=("seed", "method.{method}.vmd", "method.{method}.optimise"),
    inputs=("data/segment/train", "data/validate/passed"),
    plugins=lambda params, name: params.method[name].search_targets,
)
