"""A round of an inbox as a Prefect flow."""

from pathlib import Path
from typing import Any

from prefect import flow, get_run_logger

from bearingdx.flows.alarm_events import send_alarms
from bearingdx.flows.serving.timetable import find_zone
from bearingdx.monitoring.monitor import Monitor
from bearingdx.monitoring.outbox import Outbox
from bearingdx.monitoring.rounds import make_round
from bearingdx.reporting.fleet import report_fleet
from bearingdx.tasks.workspace.folder import STATE, lock_folder


@flow(name="bearingdx-monitor", persist_result=False)
def monitor(
    inbox: str,
    out: str | None = None,
    defaults: dict[str, Any] | None = None,
    timezone: str | None = None,
) -> str:
    """Diagnose what is new, emit an event for each new alarm, and return the fleet's state as text.

    Parameters
    ----------
    out
        The folder of the history and the report.
    defaults
        Keys of ``asset.yaml``, for the whole inbox.
    timezone
        Of the report, and of time stamps that state none.
    """
    plan = Monitor.plan(
        Path(inbox), Path(out) if out else None, defaults or {}, find_zone(timezone)
    )
    with lock_folder(plan.out / STATE):
        fleet = make_round(plan)
        report_fleet(fleet)
        get_run_logger().info(text := fleet.describe())
        if fleet.diagnosed:
            print(text, flush=True)
        send_alarms(Outbox(plan.out))
    return text
