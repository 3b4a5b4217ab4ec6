"""Copy the data set's signals into the workspace, where DVC tracks them."""

import hashlib
from dataclasses import fields

from bearingdx.datasets import Dataset
from bearingdx.tasks.stage import Job, Stage


def run(job: Job) -> None:
    import numpy as np
    import pandas as pd

    from bearingdx.progress import progress

    dataset: Dataset = job.params.dataset.make(job.root)
    rows = []
    for recording in progress(dataset.recordings(job.params.seed), len(dataset), job.stage.name):
        # A recording's name may hold anything, so it cannot be the file's name.
        path = f"signals/{hashlib.sha256(recording.name.encode()).hexdigest()[:16]}.npy"
        np.save(job.output(path), recording.signal)
        known = {field.name: getattr(recording, field.name) for field in fields(recording)}
        rows.append({**known, "signal": path, "samples": recording.signal.size})
    table = pd.DataFrame(rows).rename(columns={"name": "recording"})
    table.to_parquet(job.output("recordings.parquet"))
    job.write_json(
        "dataset.json",
        {"name": job.params.dataset.name, "simulated": dataset.simulated, "credit": dataset.credit},
    )


STAGE = Stage(
    "ingest",
    run,
    params=("seed", "dataset"),
    parts=lambda params, _: [params.dataset.target],
    sources=lambda params, root: params.dataset.make(root).files(),
)
