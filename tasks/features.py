"""Build a Parquet table per part: a row per window, a named column per setting and statistic."""

from bearingdx.segmentation import PARTS
from bearingdx.tasks.stage import Job, Stage


def run(job: Job) -> None:
    import numpy as np
    import pandas as pd

    from bearingdx.decomposition.bank import make_bank
    from bearingdx.features.table import IDENTITY, tabulate

    bank = make_bank(job.read_json("data/optimise/{method}/bank.json"))
    for part in PARTS:
        windows = pd.read_parquet(
            job.input(f"data/segment/{part}/windows.parquet"), columns=IDENTITY
        )
        reduced = np.load(job.input(f"data/decompose/{{method}}/{part}.npy"))
        columns = tabulate(reduced, bank=bank, options=job.method.features)
        windows.join(pd.DataFrame(columns)).to_parquet(job.output(f"{part}.parquet"))


STAGE = Stage(
    "features@{method}",
    run,
    params=("method.{method}.features",),
    inputs=(
        *(f"data/segment/{part}/windows.parquet" for part in PARTS),
        "data/optimise/{method}/bank.json",
        "data/decompose/{method}",
    ),
)
