"""Emit one Prefect event for each alarm, even if this process or the server is killed."""

import time
from datetime import UTC, datetime, timedelta

import httpx
from prefect import get_client
from prefect.events import emit_event

from bearingdx.monitoring.outbox import Notice, Outbox
from bearingdx.progress import announce

EVENT = "bearingdx.alarm.raised"
# A server holds events in memory for up to 5 s before it stores them.
_STORING_SECONDS, _MOST_SECONDS = 8, 120
# Prefect Cloud answers some 250 requests a minute, each of up to 50 events within 14 days.
_PAUSE_SECONDS, _MOST_EVENTS = 0.5, 50
_BACK, _AHEAD = timedelta(days=12), timedelta(days=1)


def send_alarms(outbox: Outbox, server: str) -> None:
    """``emit_event`` confirms nothing, so an alarm counts as sent once the server lists it.

    ``server`` is its key in the ``outbox``. It may have an event from another address of its own.
    """
    unsent = outbox.unsent(server)
    was_tried = any(each.deliveries[server] == "tried" for each in unsent)
    due = _not_stored(unsent, _STORING_SECONDS if was_tried else 0)
    outbox.mark(due, server, "tried")
    for notice in due:
        emit_event(
            EVENT,
            id=notice.id,
            resource={
                "prefect.resource.id": f"bearingdx.asset.{notice.asset}",
                "prefect.resource.name": notice.name,
            },
            payload=notice.model_dump(mode="json", exclude={"id", "state", "stands", "deliveries"}),
        )
    lost = _not_stored(due, _MOST_SECONDS)
    sent = [notice for notice in unsent if notice not in lost]
    outbox.mark(sent, server, "sent")
    for notice in sent:
        announce(f"Emitted {EVENT} for {notice.name}.")
    if lost:
        raise ConnectionError(
            f"Prefect's server did not store the alarm of {lost[0].name}; the next run tries again"
        )


def _not_stored(notices: list[Notice], seconds: float) -> list[Notice]:
    """Those that the server does not list within so many seconds."""
    deadline = time.monotonic() + seconds
    while notices:
        stored = set()
        for start in range(0, len(notices), _MOST_EVENTS):
            stored |= _stored(notices[start : start + _MOST_EVENTS])
            time.sleep(_PAUSE_SECONDS)
        notices = [each for each in notices if str(each.id) not in stored]
        if time.monotonic() >= deadline:
            break
    return notices


def _stored(notices: list[Notice]) -> set[str]:
    # An event has this machine's time, and by default a query would end at the server's.
    now = datetime.now(UTC)
    wanted = {
        "id": {"id": [str(each.id) for each in notices]},
        "occurred": {"since": (now - _BACK).isoformat(), "until": (now + _AHEAD).isoformat()},
    }
    try:
        with get_client(sync_client=True) as client:
            query = {"filter": wanted, "limit": _MOST_EVENTS}
            answer = client.request("POST", "/events/filter", json=query)
    except httpx.HTTPError as error:
        raise ConnectionError(
            f"Prefect's server failed ({error}); the next run sends the alarm of {notices[0].name}"
        ) from error
    return {event["id"] for event in answer.json()["events"]}
