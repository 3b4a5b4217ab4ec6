"""The commands that take recordings and need no workspace."""

import json
from pathlib import Path
from typing import Any

import click

from bearingdx.cli import shared
from bearingdx.cli.shared import PATH, unwind_on_signals


@click.command()
@click.argument("file", type=PATH)
@shared.channel_option
@shared.fs_option
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def inspect(file: Path, channel: str | None, fs: float | None, as_json: bool) -> None:
    """Show the channels of FILE, as bearingdx reads them.

    \b
    Example:
      bearingdx inspect pump.csv
    """
    from bearingdx.readers.inspection import format_inspection, inspect_file

    inspection = inspect_file(file, channel, fs)
    click.echo(json.dumps(inspection) if as_json else format_inspection(inspection))


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=PATH)
@shared.examiner_options
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON per recording.")
@click.option(
    "--report",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write an HTML page with each recording's verdict, levels, waveform and spectra.",
)
def diagnose(
    paths: tuple[Path, ...],
    model: Path | None,
    bearing: str | None,
    geometry: str | None,
    orders: str | None,
    as_json: bool,
    report: Path | None,
    **reading: Any,
) -> None:
    """Diagnose recordings, or folders of them, from the speed and the bearing or with a model.

    If any file cannot be read, the others are still diagnosed, and the exit status is 2.

    \b
    Example:
      bearingdx diagnose pump.csv --rpm 1797 --bearing 6205 --report pump.html
      bearingdx diagnose fan.csv --rpm 1480 --bearing 6205 --channel all --other belt=0.37
      bearingdx diagnose new/ --model ws/data/train/modal/model
    """
    from bearingdx.bearing.orders import choose_orders
    from bearingdx.bearing.other import other_orders

    known = choose_orders({"--bearing": bearing, "--geometry": geometry, "--orders": orders})
    if not (known or model):
        raise click.UsageError("give --bearing, --geometry or --orders, or else a --model")
    reading["other"] = other_orders(reading["other"], "--other")
    if reading["other"] and not known:
        raise click.UsageError("--other needs --bearing, --geometry or --orders")
    # A slip such as `--report *.csv` must not overwrite a recording.
    if report and report.suffix.lower() not in (".html", ".htm"):
        raise click.UsageError(f"--report must name an .html file, got {report}")

    from bearingdx.diagnosis.files import Examiner
    from bearingdx.signal.zones import machine_class

    reading["machine"] = machine_class(reading["machine"], "--machine")
    trained, page, failed = None, None, False
    if model:
        from bearingdx.model.storage import load_model

        trained = load_model(model)
    if report:
        from bearingdx.reporting.diagnosis.page import DiagnosisPage

        page = DiagnosisPage(report, bearing or geometry or orders)
    for finding in Examiner(model=trained, orders=known, **reading).examine_all(paths):
        if finding.error:
            failed = True
            click.echo(f"Error: {finding.error}", err=True)
        if as_json:
            click.echo(json.dumps(finding.as_json()))
        elif not finding.error:
            click.echo(f"{finding.file}: {finding.describe()}")
        if page:
            page.add(finding)
    if page:
        page.write()
    click.get_current_context().exit(2 if failed else 0)


@click.command()
@click.argument("inbox", type=PATH)
@click.option(
    "--out",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="For the history and the report. By default, reports/monitor/ and the inbox's name.",
)
@shared.examiner_options
@click.option(
    "--redo", is_flag=True, help="Diagnose again what was diagnosed under other settings."
)
@click.option(
    "--notify",
    metavar="URL",
    multiple=True,
    help="Send each alarm to this Apprise URL: e-mail, Teams, Slack or a webhook. Repeatable.",
)
@click.option("--test-notify", is_flag=True, help="Send a test to every URL, and do nothing else.")
@shared.schedule_options
def monitor(
    inbox: Path,
    out: Path | None,
    redo: bool,
    notify: tuple[str, ...],
    test_notify: bool,
    cron: str | None,
    every: str | None,
    timezone: str | None,
    port: int,
    **given: Any,
) -> None:
    """Diagnose each new recording in INBOX once, keep a history, send alarms and write a report.

    Each subfolder is an asset. Its asset.yaml has lines such as `rpm: 1480` and `bearing: 6205`.
    An asset.yaml in INBOX itself, and the options from --model to --unit, are defaults for all.
    INBOX is only read. While a file or an asset cannot be used, the exit status is 2.

    \b
    Example:
      bearingdx monitor inbox --rpm 1480 --bearing 6205
      bearingdx monitor inbox --every 10min --notify json://chat.example.com/hook
    """
    from bearingdx.flows.serving.schedule import serve_flow
    from bearingdx.flows.serving.timetable import Timetable, find_zone
    from bearingdx.flows.watch import try_addresses, watch
    from bearingdx.monitoring.monitor import Monitor
    from bearingdx.monitoring.notify import also_notifying, from_the_environment

    unwind_on_signals()
    plan = Monitor.plan(inbox, out, given, find_zone(timezone))
    with also_notifying(notify):
        if test_notify:
            return try_addresses(plan)
        if cron is None and every is None:
            troubled = watch(plan, lambda fleet: click.echo(fleet.describe()), redo=redo)
            click.get_current_context().exit(2 if troubled else 0)
        if redo:
            raise click.UsageError("--redo is for one run, not for a schedule")
        timetable = Timetable.parse(cron, every, timezone)
        for address in from_the_environment():
            address.check()
        plan.out.mkdir(parents=True, exist_ok=True)
        flow = "bearingdx.flows.monitor:monitor"
        return serve_flow(flow, plan.out, plan.as_json(), timetable, port=port)
