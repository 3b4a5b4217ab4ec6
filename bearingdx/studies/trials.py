"""Run a method's variants through the stages, repeatedly, and keep what the tables need."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import log_softmax

from bearingdx.params.file import vary_params
from bearingdx.params.workspace import ClusterOptions, Params
from bearingdx.segmentation.options import SegmentOptions
from bearingdx.studies.published import PublishedProtocol
from bearingdx.studies.setup import Job
from bearingdx.tasks.cluster.dispatch import Cluster
from bearingdx.tasks.graph import DECLARED, stages_for
from bearingdx.tasks.stage import Stage, params_in_use
from bearingdx.tasks.workspace.folder import Workspace
from bearingdx.tasks.workspace.runner import Runner

LEAKING, LEAK_FREE = "published_protocol", "leak_free"

Record = dict[str, Any]
Records = dict[tuple[str, str], list[Record]]
"""By protocol and variant, a record per repeat."""


@dataclass(frozen=True)
class Variant:
    """A variant of a method."""

    name: str
    overrides: tuple[str, ...] = ()
    """``KEY=VALUE`` below the method's own key."""
    snr_db: tuple[float, ...] = ()
    until: str = "evaluate"
    """The last stage that it needs."""
    pictured: bool = False
    """Whether its first repeat also keeps a training window of each class."""
    mapped: bool = False
    """Whether its first repeat also keeps t-SNE maps of the test windows."""
    detailed: bool = False
    """Whether it also keeps the accuracy by condition, and each class's AUROC."""


@dataclass(frozen=True)
class Trial:
    variant: Variant
    params: Params
    protocol: PublishedProtocol | None

    @property
    def declared(self) -> tuple[Stage, ...]:
        stages = self.protocol.stages() if self.protocol else DECLARED
        last = [stage.name.partition("@")[0] for stage in stages].index(self.variant.until)
        return stages[: last + 1]

    def modules(self) -> Iterator[str]:
        for stage in stages_for(self.params.methods, self.declared):
            yield stage.compute.__module__
            yield from (each.partition(":")[0] for each in stage.plugins(self.params, stage.method))


def plan_trials(
    base: Params,
    method: str,
    chains: Sequence[Sequence[Variant]],
    protocols: Mapping[str, PublishedProtocol | None],
    repeats: int,
) -> dict[str, Job]:
    """A job per repeat, protocol and chain. Each repeat has its own seed and test block.

    A chain is the variants that take turns in one workspace, each rerunning only what it changes.
    """
    jobs = {}
    for repeat, (name, protocol), chain in product(range(repeats), protocols.items(), chains):
        trials = [Trial(v, _vary(base, method, v, protocol, repeat), protocol) for v in chain]
        title = f"{chain[0].name}, {name.replace('_', ' ')}, repeat {repeat + 1}"
        jobs[title] = job_of(name, trials)
    return jobs


def job_of(protocol: str, trials: Sequence[Trial]) -> Job:
    """Trials that share a protocol and a data set, and take turns in one workspace."""
    recipes = [(repr((t.protocol, t.variant)), params_in_use(t.params)) for t in trials]
    return Job(
        run_trials,
        (protocol, trials),
        recipe=[protocol, recipes],
        modules=tuple(sorted({module for trial in trials for module in trial.modules()})),
        dataset=trials[0].params.dataset,
    )


def below(method: str, overrides: Iterable[str]) -> list[str]:
    return [f"method.{method}.{each}" for each in overrides]


def gather(results: Iterable[list[Record]]) -> Records:
    records = defaultdict(list)
    for record in (record for job in results for record in job):
        records[record["protocol"], record["row"]].append(record)
    return dict(records)


def run_trials(folder: Path, protocol: str, trials: Sequence[Trial]) -> list[Record]:
    folder.mkdir(parents=True)
    records = []
    # The jobs are what runs in parallel.
    with Cluster(ClusterOptions(workers=1)) as cluster:
        for trial in trials:
            runner = Runner(Workspace(folder, trial.params), declared=trial.declared)
            for stage in runner.stages.values():
                runner.run(stage, cluster)
            records.append({"protocol": protocol, **_record(folder / "data", trial)})
    return records


def _vary(
    base: Params, method: str, variant: Variant, protocol: PublishedProtocol | None, repeat: int
) -> Params:
    last_block = SegmentOptions().test_block
    shared = [
        f"methods=[{method}]",
        f"seed={repeat}",
        f"segment.test_block={last_block - repeat % last_block}",
        f"evaluate.snr_db={list(variant.snr_db)}",
    ]
    params = vary_params(base, [*shared, *below(method, variant.overrides)])
    if protocol is None:
        return params
    searches = bool(params.method[method].optimise)
    return vary_params(params, below(method, protocol.overrides(searches=searches)))


def _record(data: Path, trial: Trial) -> Record:
    def read(path: str) -> Any:
        return json.loads((data / path).read_bytes())

    (method,) = trial.params.methods
    record = {
        "row": trial.variant.name,
        "fs": read("segment/windowing.json")["band"]["fs"],
        "split": "random" if trial.protocol else read("segment/split.json")["kind"],
        "vmd": trial.params.method[method].vmd.model_dump(),
        "searches": read(f"optimise/{method}/searches.json"),
    }
    if trial.variant.until == "evaluate":
        trained_by = "evaluate" if trial.protocol else "train"
        record["training"] = read(f"{trained_by}/{method}/training.json")
        record["scores"] = read(f"evaluate/{method}/scores.json")
    if trial.variant.pictured and trial.params.seed == 0:
        with np.load(data / f"optimise/{method}/examples.npz") as examples:
            windows = [example[0].tolist() for example in examples.values()]
        record["windows"] = dict(zip(record["searches"], windows, strict=True))
    if trial.variant.mapped and trial.params.seed == 0:
        record |= _maps(data, method)
    if trial.variant.detailed:
        record |= _details(data, method, list(record["scores"]["clean"]["classes"]))
    return record


def _details(data: Path, method: str, classes: list[str]) -> Record:
    import pandas as pd
    from sklearn.metrics import roc_auc_score

    clean = pd.read_parquet(data / f"evaluate/{method}/predictions.parquet").query("snr_db.isna()")
    recordings = pd.read_parquet(data / "ingest/recordings.parquet").set_index("recording")
    right = (clean.label == clean.predicted).groupby(clean.recording.map(recordings.condition))
    scores = log_softmax(np.load(data / f"evaluate/{method}/class_scores.npy"), axis=1)
    areas = (
        roc_auc_score(clean.label == name, own) for name, own in zip(classes, scores.T, strict=True)
    )
    return {
        "by_condition": right.mean().to_dict(),
        "auroc": dict(zip(classes, map(float, areas), strict=True)),
    }


def _maps(data: Path, method: str) -> Record:
    from sklearn.preprocessing import scale

    from bearingdx.features.table import FeatureTable
    from bearingdx.reporting.embedding import embed

    test = FeatureTable.read(data / f"features/{method}/test.parquet")
    labels = test.windows.label.tolist()
    spaces = {
        "features": scale(test.features.astype(float)).reshape(len(labels), -1),
        "class_scores": np.load(data / f"evaluate/{method}/class_scores.npy"),
    }
    return {
        "labels": labels,
        "maps": {name: embed(rows, 0).tolist() for name, rows in spaces.items()},
    }
