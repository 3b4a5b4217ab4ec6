"""Take the stages in order, and leave a record of the run. Imports no Prefect."""

import json
from collections.abc import Callable
from dataclasses import asdict

from bearingdx.tasks.cluster import Cluster
from bearingdx.tasks.dvc_project import record_run
from bearingdx.tasks.runner import Outcome, Runner
from bearingdx.tasks.stage import Stage
from bearingdx.tasks.workspace import RUN_RECORD


def run_stages(
    runner: Runner,
    call: Callable[[Runner, Stage, Cluster], Outcome] = Runner.run,
    *,
    scheduler: str | None = None,
) -> dict[str, Outcome]:
    """Put each stage through ``call``. The caller holds the workspace's lock."""
    options = runner.params.cluster
    if scheduler:
        options = options.model_copy(update={"scheduler": scheduler})
    outcomes: dict[str, Outcome] = {}
    try:
        with Cluster(options) as cluster:
            for name, stage in runner.stages.items():
                outcomes[name] = call(runner, stage, cluster)
    finally:
        record = {
            "stages": {name: asdict(outcome) for name, outcome in outcomes.items()},
            "unfinished": [name for name in runner.stages if name not in outcomes],
        }
        path = runner.root / RUN_RECORD
        path.parent.mkdir(exist_ok=True)
        path.write_text(json.dumps(record, indent=2) + "\n")
    record_run(runner)
    return outcomes
