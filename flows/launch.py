"""What ``run``, ``study`` and ``serve`` do. None starts a server without need."""

from collections.abc import Sequence
from pathlib import Path

from bearingdx.flows.sequence import cluster_of, run_stages
from bearingdx.flows.serving.schedule import serve_flow
from bearingdx.flows.serving.server import configure_prefect, prefect_server
from bearingdx.flows.serving.timetable import Timetable
from bearingdx.tasks.workspace.folder import lock_workspace, read_workspace
from bearingdx.tasks.workspace.runner import Outcome, Runner
from bearingdx.tasks.workspace.sources import stand_in_hashes


def launch(
    folder: Path,
    assignments: Sequence[str] = (),
    *,
    force: bool = False,
    scheduler: str | None = None,
    dvc: bool = True,
) -> dict[str, Outcome]:
    with lock_workspace(folder, assignments) as workspace:
        runner = Runner(workspace)
        stale = runner.stages if force else runner.survey()
        if not stale:
            return run_stages(runner, dvc=dvc)
        if any(runner.stages[name].method for name in stale):  # Only those use workers.
            with cluster_of(runner, scheduler) as cluster:
                cluster.connect()
        modules = [
            module for name in stale for module in runner.own_recipe(runner.stages[name]).code
        ]
        configure_prefect(workspace.root)
        from bearingdx.flows.pipeline import pipeline

        with prefect_server(meanwhile=modules):
            outcomes = pipeline(str(workspace.root), force, scheduler, dvc=dvc)
        return {name: Outcome(**outcome) for name, outcome in outcomes.items()}


def launch_schedule(
    folder: Path, timetable: Timetable, *, port: int, scheduler: str | None = None
) -> None:
    # Report now what would make every scheduled run fail.
    workspace = read_workspace(folder)
    stand_in_hashes(workspace, scheduled=True)
    with cluster_of(Runner(workspace), scheduler) as cluster:
        cluster.connect()
    parameters = {"workspace": str(workspace.root), "scheduler": scheduler, "scheduled": True}
    serve_flow(
        "bearingdx.flows.pipeline:pipeline", workspace.root, parameters, timetable, port=port
    )


def launch_study(name: str, folder: Path, source: Path | None, budget: str) -> str:
    """Returns the main tables as text."""
    from bearingdx.studies.runner import StudyRunner

    runner = StudyRunner(name, folder, source, budget)
    if not runner.missing():
        return runner.complete()
    configure_prefect(runner.root)
    from bearingdx.flows.study import study

    with prefect_server(meanwhile=["distributed"]):
        return study(name, str(runner.root), str(source) if source else None, budget)
