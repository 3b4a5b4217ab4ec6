"""The pipeline as a Prefect flow, with a task per stage."""

from dataclasses import asdict
from typing import Any, cast

from prefect import State, Task, flow, task
from prefect.cache_policies import NO_CACHE
from prefect.client.schemas.objects import TaskRun
from prefect.states import Completed

from bearingdx.errors import UnavailableError
from bearingdx.flows.artifacts import show_findings, show_results
from bearingdx.flows.sequence import run_stages
from bearingdx.params.workspace import RunsOptions
from bearingdx.progress import announce
from bearingdx.tasks.cluster.dispatch import Cluster
from bearingdx.tasks.stage import Stage
from bearingdx.tasks.validate import BrokenRuleError
from bearingdx.tasks.workspace.folder import lock_workspace
from bearingdx.tasks.workspace.runner import Outcome, Runner


@flow(name="bearingdx", persist_result=False)
def pipeline(
    workspace: str = ".",
    force: bool = False,
    scheduler: str | None = None,
    scheduled: bool = False,
    dvc: bool = True,
) -> dict[str, Any]:
    """Bring a workspace up to date, and return each stage's status and seconds.

    Parameters
    ----------
    force
        Recompute every stage.
    scheduler
        The address of a Dask scheduler, in place of ``cluster.scheduler``.
    scheduled
        For unattended runs: retry transient faults, and by default require ``dataset.source``.
    dvc
        Record the result in ``dvc.lock`` and in DVC's cache.
    """
    with lock_workspace(workspace) as opened:
        runner = Runner(opened, force=force, scheduled=scheduled)
        outcomes = run_stages(runner, _as_task, scheduler=scheduler, dvc=dvc)
    return {name: asdict(outcome) for name, outcome in outcomes.items()}


def _as_task(runner: Runner, stage: Stage, cluster: Cluster) -> Outcome:
    retries = retry_options(runner.params.runs) if runner.scheduled else {}

    # The stamp decides what is cached: Prefect's own policies do not see files change.
    @task(
        name=stage.name,
        task_run_name=stage.name,
        cache_policy=NO_CACHE,
        persist_result=False,
        **retries,
    )
    def run_stage() -> Any:
        try:
            outcome = runner.run(stage, cluster)
        except Exception as error:
            cluster.close()  # It may be what failed, so a retry gets a new one.
            if isinstance(error, BrokenRuleError):
                show_findings(error.findings)
            raise
        show_results(runner.root, stage)
        return Completed(name="Cached", data=outcome) if outcome.status == "cached" else outcome

    return cast(Outcome, run_stage(return_state=True).result())


def retry_options(runs: RunsOptions) -> dict[str, Any]:
    """Keywords for ``task``. Bad data and bugs would only fail again, so they fail at once."""

    def is_transient(task: Task[..., Any], run: TaskRun, state: State[Any]) -> bool:
        transient = isinstance(state.data, OSError | MemoryError | UnavailableError)
        if transient:
            announce(f"{run.name}: trying again in {runs.retry_seconds:g} s, after: {state.data}")
        return transient

    return {
        "retries": runs.retries,
        "retry_delay_seconds": runs.retry_seconds,
        "retry_condition_fn": is_transient,
    }
