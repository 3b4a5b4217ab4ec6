"""Score the saved model on the test windows, clean and with noise."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from bearingdx.tasks.stage import Stage, StageRun

if TYPE_CHECKING:
    from bearingdx.segmentation.store import Store
    from bearingdx.signal import Array


def compute(run: StageRun) -> None:

    from bearingdx.features.extractor import chunks
    from bearingdx.model.storage import load_model
    from bearingdx.segmentation.store import Store
    from bearingdx.signal.rates import read_rates

    model = load_model(run.input("data/train/{method}/model"))
    windows = Store(run.input("data/segment/test/windows.npy"))
    rates = read_rates(run.read_table("data/segment/test/windows.parquet"))
    slices = [(rows, partial(model.extractor, rates=rates[rows])) for rows in chunks(windows.shape)]
    assess(run, model.classifier, windows, slices, model.temperature)


def assess(
    run: StageRun,
    classifier: Any,
    windows: Array | Store,
    slices: Sequence[tuple[slice, Callable[[Array], Array]]],
    temperature: float = 1.0,
) -> None:
    """``slices`` cuts the test ``windows`` into chunks, each with what turns it into features."""
    import numpy as np

    from bearingdx.classifiers.scorer import probabilities
    from bearingdx.features.table import FeatureTable
    from bearingdx.model.trained import score_windows
    from bearingdx.signal.noise import window_seeds

    levels = run.params.evaluate.snr_db
    table = FeatureTable.read(run.input("data/features/{method}/test.parquet"))
    test = table.windows
    # A window's noise depends on nothing but the window, so every method meets the same noise.
    seeds = window_seeds(run.params.seed, "noise", test)
    arguments = (
        (extract, windows[rows], snr_db, seeds[rows])
        for snr_db in levels
        for rows, extract in slices
    )
    results = iter(
        run.cluster.map(_noisy_features, arguments, len(levels) * len(slices), run.stage.name)
    )
    noisy = (np.concatenate(list(islice(results, len(slices)))) for _ in levels)
    scores = [score_windows(classifier, each, len(test)) for each in chain([table.features], noisy)]
    np.save(run.output("class_scores.npy"), scores[0])
    predicted = [classifier.classes_[each.argmax(axis=1)] for each in scores]
    confidence = [probabilities(each, temperature).max(axis=1) for each in scores]
    _write_scores(run, test, predicted, confidence, classifier.classes_.tolist())


def _write_scores(
    run: StageRun, test: Any, predicted: list[Any], confidence: list[Any], classes: list[str]
) -> None:
    import numpy as np
    import pandas as pd

    from bearingdx.model.scores import score

    levels = run.params.evaluate.snr_db
    clean, *under_noise = (
        score(test.label.to_numpy(str), row, test.block, classes, seed=run.params.seed)
        for row in predicted
    )
    noise = {f"{snr_db:.12g}": each for snr_db, each in zip(levels, under_noise, strict=True)}
    run.write_json("scores.json", {"clean": clean, "noise": noise, "blocks": test.block.nunique()})
    tables = (
        test[["recording", "start"]].assign(
            snr_db=snr_db, label=test.label, predicted=row, confidence=sure
        )
        for snr_db, row, sure in zip((np.nan, *levels), predicted, confidence, strict=True)
    )
    pd.concat(tables, ignore_index=True).to_parquet(run.output("predictions.parquet"))


def _noisy_features(
    extract: Callable[[Any], Any], windows: Any, snr_db: float, seeds: list[int]
) -> Any:
    from bearingdx.signal.noise import add_noise

    return extract(add_noise(windows, snr_db, seeds))


STAGE = Stage(
    "evaluate@{method}",
    compute,
    params=("seed", "evaluate"),
    inputs=(
        "data/segment/test",
        "data/features/{method}/test.parquet",
        "data/train/{method}/model",
    ),
    plugins=lambda params, name: [
        *params.method[name].decompose.targets,
        params.method[name].classifier.target,
    ],
)
