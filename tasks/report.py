"""Gather the results of the listed methods into the page, tables, metrics and DVC's plots."""

import json
from typing import TYPE_CHECKING, Any

from bearingdx.files import hash_file, hash_json
from bearingdx.tasks.cache.code import fingerprint
from bearingdx.tasks.cache.stamp import Stamp
from bearingdx.tasks.stage import Published, Stage, StageRun, params_in_use

if TYPE_CHECKING:
    from bearingdx.reporting.pipeline.results import MethodResults, Results

PAGE = Published("reports/index.html")
METRICS = Published("reports/metrics.json", in_git=True, metrics=True)
PREDICTIONS = Published("reports/predictions.parquet")
TABLES = Published("reports/tables")
NOISE = Published("reports/plots/noise.json", plot=("scatter", "SNR (dB)", "accuracy@{method}"))
CONFUSION = Published(
    "reports/plots/confusion.json", plot=("confusion", "true class", "predicted@{method}")
)
CONVERGENCE = Published("reports/plots/convergence.json", plot=("scatter", "iteration", "fitness"))

_MODEL = "data/train/{method}/model/model.json"


def compute(run: StageRun) -> None:
    from bearingdx.reporting.csv_files import write_tables
    from bearingdx.reporting.pipeline import dvc_plots
    from bearingdx.reporting.pipeline.page import render_page
    from bearingdx.reporting.pipeline.tables import make_tables

    results = _results(run)
    tables = make_tables(results)
    run.output(PAGE).write_text(render_page(results, tables), encoding="utf-8")
    write_tables(run.output(TABLES), tables)
    run.write_json(METRICS, results.metrics())
    results.predictions().to_parquet(run.output(PREDICTIONS))
    run.write_json(CONFUSION, dvc_plots.confusion_rows(results))
    run.write_json(NOISE, dvc_plots.noise_rows(results))
    run.write_json(CONVERGENCE, dvc_plots.convergence_rows(results))


def _results(run: StageRun) -> Results:
    import pandas as pd

    from bearingdx.reporting.pipeline.results import Results

    params = run.params
    # The runner has just checked the signals against this stamp, so they need not be read again.
    ingested = Stamp.read(run.input("data/ingest"))
    assert ingested is not None
    recordings = run.read_table("data/ingest/recordings.parquet")
    recordings["sha256"] = [ingested.outputs[f"data/ingest/{path}"] for path in recordings.signal]
    files = ["data/segment/split.json", *(_MODEL.format(method=name) for name in params.methods)]
    return Results(
        dataset=run.read_json("data/ingest/dataset.json"),
        recordings=recordings,
        split=run.read_json("data/segment/split.json"),
        windowing=run.read_json("data/segment/windowing.json"),
        findings=run.read_json("data/validate/findings.json"),
        classes=pd.DataFrame(run.read_json("data/validate/classes.json")),
        methods={name: _method_results(run, name) for name in params.methods},
        params=params_in_use(params),
        hashes={
            "The names, labels and hashes of all recordings": hash_json(
                recordings[["recording", "label", "sha256"]].to_numpy().tolist()
            ),
            **{path: hash_file(run.input(path)) for path in files},
        },
    )


def _method_results(run: StageRun, name: str) -> MethodResults:
    import numpy as np

    from bearingdx.reporting.pipeline.results import MethodResults

    with np.load(run.input(f"data/optimise/{name}/examples.npz")) as examples:
        return MethodResults(
            params=run.params.method[name].model_dump(mode="json"),
            searches=run.read_json(f"data/optimise/{name}/searches.json"),
            examples=list(examples.values()),
            convergence=run.read_json(f"data/decompose/{name}/convergence.json"),
            training=run.read_json(f"data/train/{name}/training.json"),
            scores=run.read_json(f"data/evaluate/{name}/scores.json"),
            predictions=run.read_table(f"data/evaluate/{name}/predictions.parquet"),
            map=_map(run, name),
        )


def _map(run: StageRun, name: str) -> dict[str, list[Any]]:
    """t-SNE is slow, so a map is reused while its features and code are unchanged."""
    from bearingdx.features.table import FeatureTable
    from bearingdx.reporting.embedding import map_features
    from bearingdx.signal.noise import derive_seed

    features, seed = run.input(f"data/features/{name}/test.parquet"), run.params.seed
    origin = hash_json([hash_file(features), seed, fingerprint([map_features.__module__])])
    file = f"maps/{name}-{origin[:16]}.json"
    if kept := run.reusable(file):
        found = json.loads(kept.read_bytes())
    else:
        found = map_features(FeatureTable.read(features), derive_seed(seed, "map"))
    run.write_json(file, found)
    return found


STAGE = Stage(
    "report",
    compute,
    params=("seed", "dataset", "segment", "methods", "method.{method}", "evaluate"),
    inputs=(
        "data/ingest",
        "data/segment/split.json",
        "data/segment/windowing.json",
        "data/validate",
        "data/optimise/{method}",
        "data/decompose/{method}/convergence.json",
        "data/features/{method}/test.parquet",
        "data/train/{method}/training.json",
        _MODEL,
        "data/evaluate/{method}",
    ),
    published=(PAGE, TABLES, METRICS, PREDICTIONS, NOISE, CONFUSION, CONVERGENCE),
)
