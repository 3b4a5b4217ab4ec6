"""A Parquet table per subset: a row per window or group, a column per setting and statistic."""

from bearingdx.segmentation import SUBSETS
from bearingdx.tasks.stage import Stage, StageRun


def compute(run: StageRun) -> None:
    import numpy as np

    from bearingdx.decomposition.bank import channel_names, make_bank
    from bearingdx.features.augmentation import kinds_of
    from bearingdx.features.table import FeatureTable, tabulate

    bank = make_bank(run.read_json("data/optimise/{method}/bank.json"))
    for subset in SUBSETS:
        windows = run.read_table(f"data/segment/{subset}/windows.parquet")
        reduced = np.load(run.input(f"data/decompose/{{method}}/{subset}.npy"), mmap_mode="r")
        columns = tabulate(reduced, channels=channel_names(bank), options=run.method.features)
        kinds = kinds_of(None if subset == "test" else run.method.decompose.augment)
        FeatureTable.of_windows(windows, columns, kinds).write(run.output(f"{subset}.parquet"))


STAGE = Stage(
    "features@{method}",
    compute,
    params=("method.{method}.decompose", "method.{method}.features"),
    inputs=(
        *(f"data/segment/{subset}/windows.parquet" for subset in SUBSETS),
        "data/optimise/{method}/bank.json",
        "data/decompose/{method}",
    ),
)
