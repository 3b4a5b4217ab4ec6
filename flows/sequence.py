"""Take the stages in order, and leave a record of the run. Imports no Prefect."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict

from bearingdx.files import replace_text
from bearingdx.tasks.cluster.dispatch import Cluster
from bearingdx.tasks.stage import Stage
from bearingdx.tasks.workspace.dvc_project import record_run
from bearingdx.tasks.workspace.folder import RUN_RECORD
from bearingdx.tasks.workspace.history import keeping_history
from bearingdx.tasks.workspace.runner import Outcome, Runner


def run_stages(
    runner: Runner,
    call: Callable[[Runner, Stage, Cluster], Outcome] = Runner.run,
    *,
    scheduler: str | None = None,
    dvc: bool = True,
) -> dict[str, Outcome]:
    """Put each stage through ``call``. The caller holds the workspace's lock."""
    outcomes: dict[str, Outcome] = {}
    try:
        with (
            keeping_history(runner.root, runner.params.runs.keep),
            cluster_of(runner, scheduler) as cluster,
        ):
            for name, stage in runner.stages.items():
                outcomes[name] = call(runner, stage, cluster)
    except BaseException:
        with suppress(OSError):  # On a full disk, the stage's own error says more.
            _write_record(runner, outcomes)
        raise
    _write_record(runner, outcomes)
    if dvc:
        record_run(runner)
    return outcomes


def cluster_of(runner: Runner, scheduler: str | None) -> Cluster:
    options = runner.params.cluster
    return Cluster(options.model_copy(update={"scheduler": scheduler or options.scheduler}))


def _write_record(runner: Runner, outcomes: dict[str, Outcome]) -> None:
    record = {
        "stages": {name: asdict(outcome) for name, outcome in outcomes.items()},
        "unfinished": [name for name in runner.stages if name not in outcomes],
    }
    replace_text(runner.root / RUN_RECORD, json.dumps(record, indent=2) + "\n")
