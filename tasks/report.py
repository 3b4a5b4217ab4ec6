"""Gather the results of the listed methods into the page, tables, metrics and DVC's plots."""

import hashlib
import json
from typing import TYPE_CHECKING, Any

from bearingdx.tasks.cache.code import fingerprint
from bearingdx.tasks.cache.stamp import Stamp, hash_file
from bearingdx.tasks.stage import Job, Published, Stage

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


def run(job: Job) -> None:
    from bearingdx.reporting.csv_files import write_tables
    from bearingdx.reporting.pipeline import dvc_plots
    from bearingdx.reporting.pipeline.page import render_page
    from bearingdx.reporting.pipeline.tables import make_tables

    results = _results(job)
    tables = make_tables(results)
    job.output(PAGE).write_text(render_page(results, tables), encoding="utf-8")
    write_tables(job.output(TABLES), tables)
    job.write_json(METRICS, results.metrics())
    results.predictions().to_parquet(job.output(PREDICTIONS))
    job.write_json(CONFUSION, dvc_plots.confusion_rows(results))
    job.write_json(NOISE, dvc_plots.noise_rows(results))
    job.write_json(CONVERGENCE, dvc_plots.convergence_rows(results))


def _results(job: Job) -> "Results":
    import pandas as pd

    from bearingdx.reporting.pipeline.results import Results

    params = job.params
    # The runner has just held the signals to this stamp, so they need not be read again.
    ingested = Stamp.read(job.input("data/ingest"))
    assert ingested is not None
    recordings = pd.read_parquet(job.input("data/ingest/recordings.parquet"))
    recordings["sha256"] = [ingested.outputs[f"data/ingest/{path}"] for path in recordings.signal]
    files = ["data/segment/split.json", *(_MODEL.format(method=name) for name in params.methods)]
    return Results(
        dataset=job.read_json("data/ingest/dataset.json"),
        recordings=recordings,
        split=job.read_json("data/segment/split.json"),
        windowing=job.read_json("data/segment/windowing.json"),
        findings=job.read_json("data/validate/findings.json"),
        classes=pd.DataFrame(job.read_json("data/validate/classes.json")),
        methods={name: _method_results(job, name) for name in params.methods},
        params=params.model_dump(
            mode="json",
            exclude={"cluster": True, "method": set(params.method) - set(params.methods)},
        ),
        hashes={
            "The names, labels and hashes of all recordings": _digest(
                recordings[["recording", "label", "sha256"]].to_numpy().tolist()
            ),
            **{path: hash_file(job.input(path)) for path in files},
        },
    )


def _method_results(job: Job, name: str) -> "MethodResults":
    import numpy as np
    import pandas as pd

    from bearingdx.reporting.pipeline.results import MethodResults

    with np.load(job.input(f"data/optimise/{name}/examples.npz")) as examples:
        return MethodResults(
            params=job.params.method[name].model_dump(mode="json"),
            searches=job.read_json(f"data/optimise/{name}/searches.json"),
            examples=list(examples.values()),
            convergence=job.read_json(f"data/decompose/{name}/convergence.json"),
            training=job.read_json(f"data/train/{name}/training.json"),
            scores=job.read_json(f"data/evaluate/{name}/scores.json"),
            predictions=pd.read_parquet(job.input(f"data/evaluate/{name}/predictions.parquet")),
            map=_map(job, name),
        )


def _map(job: Job, name: str) -> dict[str, list[Any]]:
    """t-SNE is the slowest part, so a map is taken over while its features and code stay."""
    from bearingdx.features.table import FeatureTable
    from bearingdx.reporting.embedding import map_features
    from bearingdx.signal.noise import derive_seed

    features, seed = job.input(f"data/features/{name}/test.parquet"), job.params.seed
    origin = _digest([hash_file(features), seed, fingerprint([map_features.__module__])])
    file = f"maps/{name}-{origin[:16]}.json"
    kept = f"{job.stage.folder}/{file}"
    if (job.root / kept).is_file() and hash_file(job.root / kept) == job.earlier.get(kept):
        found = json.loads((job.root / kept).read_bytes())
    else:
        found = map_features(FeatureTable.read(features), derive_seed(seed, "map"))
    job.write_json(file, found)
    return found


def _digest(content: Any) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()


STAGE = Stage(
    "report",
    run,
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
