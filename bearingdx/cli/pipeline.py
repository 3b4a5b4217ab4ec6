"""The commands that make a workspace and run its stages, and ``study``."""

import json
from pathlib import Path

import click

from bearingdx.cli import shared
from bearingdx.cli.shared import PATH, unwind_on_signals
from bearingdx.studies import STUDIES


@click.command()
@click.argument("folder", metavar="DIR", type=PATH)
@click.option(
    "--dataset",
    type=click.Choice(["demo", "cwru", "xjtu-sy", "folder"], case_sensitive=False),
    default="demo",
    show_default=True,
    help="Simulated bearings, the papers' ten CWRU classes, XJTU-SY, or your own recordings.",
)
@click.option(
    "--source",
    type=PATH,
    help="The folder of recordings, which is only read. Without it, CWRU is downloaded.",
)
@shared.fs_option
@shared.channel_option
def init(
    folder: Path, dataset: str, source: Path | None, fs: float | None, channel: str | None
) -> None:
    """Make a workspace in DIR.

    \b
    Example:
      bearingdx init ws --dataset folder --source ~/recordings --fs 25600
    """
    from bearingdx.tasks.workspace.init import init_workspace

    for note in init_workspace(folder, dataset, source, fs=fs, channel=channel):
        click.echo(note)
    click.echo(f"Made a workspace in {folder}. Run `bearingdx run` or `dvc repro` there.")


@click.command()
@click.option(
    "--set",
    "assignments",
    metavar="KEY=VALUE",
    multiple=True,
    help="Edit params.yaml first. May be repeated.",
)
@click.option("--force", is_flag=True, help="Recompute every stage.")
@click.option("--no-dvc", is_flag=True, help="Leave dvc.lock and DVC's cache as they are.")
@shared.scheduler_option
def run(assignments: tuple[str, ...], force: bool, no_dvc: bool, scheduler: str | None) -> None:
    """Bring the workspace's results up to date.

    \b
    Example:
      bearingdx run --set 'evaluate.snr_db=[-8, 0]'
    """
    from bearingdx.flows.launch import launch
    from bearingdx.reporting.summary import summarise
    from bearingdx.tasks.report import METRICS, PAGE

    unwind_on_signals()
    outcomes = launch(Path(), assignments, force=force, scheduler=scheduler, dvc=not no_dvc)
    computed = sum(outcome.status == "computed" for outcome in outcomes.values())
    click.echo(summarise(json.loads(Path(METRICS.path).read_bytes())))
    click.echo(
        f"Stages: {computed} computed, {len(outcomes) - computed} cached. Report: {PAGE.path}"
    )


@click.command()
@shared.schedule_options
@shared.scheduler_option
def serve(
    cron: str | None, every: str | None, timezone: str | None, port: int, scheduler: str | None
) -> None:
    """Keep the workspace's results up to date on a schedule, until stopped.

    \b
    Example:
      bearingdx serve --cron '0 2 * * *'
    """
    from bearingdx.flows.launch import launch_schedule
    from bearingdx.flows.serving.timetable import Timetable

    unwind_on_signals()
    launch_schedule(Path(), Timetable.parse(cron, every, timezone), port=port, scheduler=scheduler)


@click.command()
def status() -> None:
    """Show what a run would recompute, and why.

    \b
    Example:
      bearingdx status
    """
    from bearingdx.tasks.workspace.folder import read_workspace
    from bearingdx.tasks.workspace.runner import Runner

    runner = Runner(read_workspace(Path()))
    stale, width = runner.survey(), max(map(len, runner.stages))
    for name, each in runner.stages.items():
        if name not in stale:
            verdict = "up to date"
        elif stale[name]:
            verdict = f"will run: {'; '.join(stale[name])}"
        else:
            verdict = f"may run, if {runner.waits_for(each)[-1]} gives new outputs"
        click.echo(f"{name:{width}}  {verdict}")


@click.command()
@click.argument("name")
def stage(name: str) -> None:
    """Run one stage unless it is up to date. This is what DVC calls.

    \b
    Example:
      bearingdx stage train@gjo-cnn-svm
    """
    from bearingdx.tasks.cluster.dispatch import Cluster
    from bearingdx.tasks.dvc_file import FINGERPRINT
    from bearingdx.tasks.workspace.dvc_project import refresh_fingerprints
    from bearingdx.tasks.workspace.folder import lock_workspace
    from bearingdx.tasks.workspace.history import keeping_history
    from bearingdx.tasks.workspace.runner import Runner

    with lock_workspace(Path()) as workspace, Cluster(workspace.params.cluster) as cluster:
        runner = Runner(workspace)
        if name == FINGERPRINT:
            refresh_fingerprints(runner)
        else:
            with keeping_history(workspace.root, workspace.params.runs.keep):
                outcome = runner.run(runner.stage(name), cluster)
            click.echo(f"{name}: {outcome.status} in {outcome.seconds:.1f} s")


@click.command()
@click.argument("name", type=click.Choice(list(STUDIES), case_sensitive=False))
@click.option(
    "--source",
    type=PATH,
    help="The folder of recordings: XJTU-SY for chba, any public data for label-free, else CWRU. "
    "By default, the workspace's.",
)
@click.option("--quick", is_flag=True, help="About a minute: shows that every row runs.")
@click.option("--full", is_flag=True, help="The papers' own budgets and repeats: hours.")
def study(name: str, source: Path | None, quick: bool, full: bool) -> None:
    """Reproduce a paper's tables, compare the optimisers, or test our own methods.

    It writes reports/studies/NAME, in up to half an hour on two cores. If it is interrupted, the
    same command carries on.

    \b
    Example:
      bearingdx study gjo --source ~/cwru --quick
    """
    if quick and full:
        raise click.UsageError("give --quick or --full, not both")
    from bearingdx.flows.launch import launch_study

    unwind_on_signals()
    budget = "quick" if quick else "full" if full else "default"
    click.echo(launch_study(name, Path(), source, budget))
