"""Score the saved model on the test windows, clean and with noise."""

from collections.abc import Callable
from functools import partial
from typing import Any

from bearingdx.tasks.stage import Job, Stage


def run(job: Job) -> None:
    import numpy as np
    import pandas as pd

    from bearingdx.decomposition.reduction import chunks
    from bearingdx.evaluation.scores import score
    from bearingdx.features.table import IDENTITY
    from bearingdx.model import load_model
    from bearingdx.seeds import derive_seed

    seed, levels = job.params.seed, job.params.evaluate.snr_db
    model = load_model(job.input("data/train/{method}/model"))
    test = pd.read_parquet(job.input("data/features/{method}/test.parquet"))
    windows = np.load(job.input("data/segment/test/windows.npy"), mmap_mode="r")
    # A window's noise depends on nothing but the window, so every method meets the same noise.
    seeds = [
        derive_seed(seed, "noise", *each)
        for each in zip(test.recording, test.start.tolist(), strict=True)
    ]

    pieces = list(chunks(windows))
    noisy = job.cluster.map(
        partial(_noisy_features, model.extractor),
        ((np.array(windows[rows]), snr_db, seeds[rows]) for snr_db in levels for rows in pieces),
        len(levels) * len(pieces),
        job.stage.name,
    )
    features = np.concatenate([test.drop(columns=IDENTITY).to_numpy(), *noisy])
    predicted = model.classifier.predict(features).reshape(1 + len(levels), len(test))

    clean, *under_noise = (
        score(test.label.to_numpy(str), row, test.block, model.classes, seed=seed)
        for row in predicted
    )
    job.write_json(
        "scores.json",
        {
            "clean": clean,
            "noise": {
                f"{snr_db:.12g}": each for snr_db, each in zip(levels, under_noise, strict=True)
            },
            "blocks": test.block.nunique(),
        },
    )
    tables = (
        test[["recording", "start"]].assign(snr_db=snr_db, label=test.label, predicted=row)
        for snr_db, row in zip((np.nan, *levels), predicted, strict=True)
    )
    pd.concat(tables, ignore_index=True).to_parquet(job.output("predictions.parquet"))


def _noisy_features(
    extract: Callable[[Any], Any], windows: Any, snr_db: float, seeds: list[int]
) -> Any:
    from bearingdx.evaluation.noise import add_noise

    return extract(add_noise(windows, snr_db, seeds))


STAGE = Stage(
    "evaluate@{method}",
    run,
    params=("seed", "evaluate"),
    inputs=(
        "data/segment/test/windows.npy",
        "data/features/{method}/test.parquet",
        "data/train/{method}/model",
    ),
    parts=lambda params, name: [
        *params.method[name].decompose.targets,
        params.method[name].classifier.target,
    ],
)
