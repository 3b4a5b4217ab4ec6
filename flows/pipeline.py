"""The pipeline as a Prefect flow, with a task per stage."""

from dataclasses import asdict
from typing import Any, cast

from prefect import flow, task
from prefect.cache_policies import NO_CACHE
from prefect.states import Completed

from bearingdx.flows.sequence import run_stages
from bearingdx.tasks.cluster import Cluster
from bearingdx.tasks.runner import Outcome, Runner
from bearingdx.tasks.stage import Stage
from bearingdx.tasks.workspace import lock_workspace


@flow(name="bearingdx", persist_result=False)
def pipeline(
    workspace: str = ".", force: bool = False, scheduler: str | None = None
) -> dict[str, Any]:
    """Bring a workspace up to date, and return each stage's status and seconds.

    Parameters
    ----------
    force
        Recompute every stage.
    scheduler
        The address of a Dask scheduler, in place of ``cluster.scheduler``.
    """
    with lock_workspace(workspace) as opened:
        outcomes = run_stages(Runner(opened, force=force), _as_task, scheduler=scheduler)
    return {name: asdict(outcome) for name, outcome in outcomes.items()}


def _as_task(runner: Runner, stage: Stage, cluster: Cluster) -> Outcome:
    # The stamp decides what is cached: Prefect's own policies do not see files change.
    @task(name=stage.name, task_run_name=stage.name, cache_policy=NO_CACHE, persist_result=False)
    def run_stage() -> Any:
        outcome = runner.run(stage, cluster)
        return Completed(name="Cached", data=outcome) if outcome.status == "cached" else outcome

    return cast(Outcome, run_stage(return_state=True).result())
