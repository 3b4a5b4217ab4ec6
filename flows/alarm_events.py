"""Emit one Prefect event for each alarm, even if this process or the server is killed."""

import time
from datetime import timedelta

import httpx
from prefect import get_client
from prefect.events import emit_event

from bearingdx.monitoring.outbox import Notice, Outbox
from bearingdx.progress import announce

EVENT = "bearingdx.alarm.raised"
# A server holds events in memory for up to 5 s before it stores them.
_STORING_SECONDS, _MOST_SECONDS = 8, 120


def send_alarms(outbox: Outbox) -> None:
    """``emit_event`` confirms nothing, so an alarm counts as sent once the server lists it."""
    unsent = outbox.unsent()
    doubtful = [notice for notice in unsent if notice.state == "tried"]
    due = [notice for notice in unsent if notice.state == "new"]
    due += _not_stored(doubtful, _STORING_SECONDS)
    outbox.mark(due, "tried")
    for notice in due:
        emit_event(
            EVENT,
            id=notice.id,
            resource={
                "prefect.resource.id": f"bearingdx.asset.{notice.asset}",
                "prefect.resource.name": notice.name,
            },
            payload=notice.model_dump(mode="json", exclude={"id", "state"}),
        )
    lost = _not_stored(due, _MOST_SECONDS)
    sent = [notice for notice in unsent if notice not in lost]
    outbox.mark(sent, "sent")
    for notice in sent:
        announce(f"Emitted {EVENT} for {notice.name}.")
    if lost:
        raise ConnectionError(
            f"Prefect's server did not store the alarm of {lost[0].name}; the next run tries again"
        )


def _not_stored(notices: list[Notice], seconds: float) -> list[Notice]:
    """Those that the server does not list within so many seconds."""
    deadline = time.monotonic() + seconds
    while (notices := [each for each in notices if not _is_stored(each)]) and (
        time.monotonic() < deadline
    ):
        time.sleep(1)
    return notices


def _is_stored(notice: Notice) -> bool:
    since = notice.noticed - timedelta(days=1)
    wanted = {"id": {"id": [str(notice.id)]}, "occurred": {"since": since.isoformat()}}
    try:
        with get_client(sync_client=True) as client:
            answer = client.request("POST", "/events/filter", json={"filter": wanted})
    except httpx.HTTPError as error:
        raise ConnectionError(
            f"Prefect's server failed ({error}); the next run sends the alarm of {notice.name}"
        ) from error
    return bool(answer.json()["events"])
