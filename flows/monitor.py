"""A round of an inbox as a Prefect flow."""

from pathlib import Path
from typing import Any

from prefect import flow, get_run_logger

from bearingdx.flows.serving.timetable import find_zone
from bearingdx.flows.watch import watch
from bearingdx.monitoring.fleet import Fleet
from bearingdx.monitoring.monitor import Monitor


@flow(name="bearingdx-monitor", persist_result=False)
def monitor(
    inbox: str,
    out: str | None = None,
    defaults: dict[str, Any] | None = None,
    timezone: str | None = None,
) -> str:
    """Diagnose what is new, send each new alarm, and return the fleet's state as text.

    Parameters
    ----------
    out
        The folder of the history and the report.
    defaults
        Keys of ``asset.yaml``, for the whole inbox. Prefect stores them, so URLs to notify
        belong in ``BEARINGDX_NOTIFY`` or in that file.
    timezone
        Of the report, and of time stamps that state none.
    """
    plan = Monitor.plan(
        Path(inbox), Path(out) if out else None, defaults or {}, find_zone(timezone)
    )
    texts = []

    def show(fleet: Fleet) -> None:
        texts.append(fleet.describe())
        get_run_logger().info(texts[0])
        if fleet.diagnosed:
            print(texts[0], flush=True)

    watch(plan, show)
    return texts[0]
