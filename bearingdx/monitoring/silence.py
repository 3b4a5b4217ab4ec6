"""Tell when a point's recordings have stopped coming, or have stopped being of use."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import PurePath

import numpy as np

from bearingdx.monitoring.arrivals import BURST_SECONDS, Arrival
from bearingdx.monitoring.condition import Condition, Pace
from bearingdx.monitoring.inventory import CONTAINERS
from bearingdx.monitoring.readings import Readings

ACTION = "Check the logger, its link and the sensor: nothing watches this bearing meanwhile."
# A recording is overdue after so many usual intervals, and no sooner than after a day. A logger
# that rests at weekends has its second longest recent gap, and half as much again.
_INTERVALS, _LEAST_SECONDS, _GAP_MARGIN = 4, 86_400, 1.5
_LEAST_GAPS, _RECENT = 2, timedelta(days=60)
# Noise cannot tell a dead sensor from a machine on standby, but after this someone should look.
_LONGEST_STOP = timedelta(days=30)
# A coarse converter's last bit flickers at a stop too, so one night or a few readings are too few.
_DEAD_READINGS, _DEAD_SPAN = 12, timedelta(days=1)
# An inbox whose recordings were all this old when they came is an archive, not a live plant's.
_ARCHIVE = timedelta(days=90)


def pace_of(readings: Readings, hours: float | None) -> Pace:
    """``hours`` is the user's own limit."""
    times, arrived = readings.rows.time, readings.rows.arrived
    gaps = times.diff().dt.total_seconds().to_numpy()
    recent = np.sort(gaps[(gaps > 0) & (times > times.iloc[-1] - _RECENT).to_numpy()])
    usual, most = float(np.median(recent)) if recent.size else 0, None
    if hours:
        most = 3600 * hours
    elif recent.size >= _LEAST_GAPS:
        most = max(_INTERVALS * usual, _GAP_MARGIN * recent[-2], _LEAST_SECONDS)
    ran = times.iloc[np.flatnonzero(readings.running).max(initial=0)]
    usable = np.flatnonzero(readings.rows.activity != "unusable").max(initial=-1)
    dead = times.iloc[usable + 1 :]
    is_dead = len(dead) >= _DEAD_READINGS and dead.iloc[-1] - dead.iloc[0] >= _DEAD_SPAN
    return Pace(arrived.max(), arrived.min(), ran, is_dead, usual, most)


def unread_since(readings: Readings, refused: Sequence[Arrival]) -> list[Arrival]:
    """The bad files that came after the last good one."""
    rows = readings.rows
    time, diagnosed = rows.time.iloc[-1], rows.diagnosed.max()
    arrived = rows.arrived.max() - timedelta(seconds=BURST_SECONDS)
    return [
        each
        for each in refused
        # An archive is often named after the first recording in it.
        if (each.arrived > arrived and (each.time >= time or _is_packed(each)))
        or each.written > diagnosed
    ]


def _is_packed(file: Arrival) -> bool:
    return PurePath(file.name).suffix.lower() in CONTAINERS


def with_unread(condition: Condition, unread: Sequence[Arrival], run: int) -> Condition:
    """One bad file counts as one inconclusive reading. An archive may hold any number."""
    if not unread:
        return condition
    newest = max(unread, key=lambda each: each.time).name
    if len(unread) >= run:
        cause = f"its last {len(unread)} files, such as {newest}, are dead or cannot be read"
        return silenced(condition, cause, min(each.time for each in unread))
    if any(map(_is_packed, unread)) and condition.state == "healthy":
        why, action = f"{newest} cannot be read", "Save its recordings in a format that is read."
        return replace(condition, state="inconclusive", why=why, action=action)
    return condition


def with_overdue(
    conditions: Sequence[Condition], written: datetime, now: datetime
) -> list[Condition]:
    """``written`` is the latest date of a file in the inbox."""
    newest = max((each.span[1] for each in conditions if each.span), default=now)

    def check(each: Condition) -> Condition:
        if each.state == "retired":  # Its going is news only if it was still delivering.
            is_news = each.pace and now - each.pace.arrived < _LONGEST_STOP
            return each if is_news else replace(each, silence=None)
        if each.silence or not (each.pace and each.span):
            return each
        pace, last = each.pace, each.span[1]
        if pace.is_dead:
            return silenced(
                each, f"its signal is dead or broken: {each.latest['reason']}", pace.ran
            )
        if last - pace.ran > _LONGEST_STOP:
            cause = f"it has shown no running machine for {(last - pace.ran).days} days"
            return silenced(each, cause, pace.ran)
        if not pace.most_seconds:
            return each
        most = timedelta(seconds=pace.most_seconds)
        # Arrivals need no logger's clock, but say nothing of files that were all copied at once.
        span = (pace.arrived - pace.first_arrived).total_seconds()
        is_live = now - newest <= most or (now - written > most and now - newest < _ARCHIVE)
        by_stamp = is_live and span < max(pace.usual_seconds, BURST_SECONDS)
        if now - (heard := last if by_stamp else pace.arrived) <= most:
            return each
        cause = f"no new recording for over {_in_words(most)}, which is longer than usual"
        return silenced(each, cause, heard)

    return [check(each) for each in conditions]


def silenced(condition: Condition, cause: str, since: datetime) -> Condition:
    """An alarm outranks it."""
    if condition.state == "alarm":
        return replace(condition, silence=cause)
    return replace(condition, state="silent", silence=cause, why=cause, action=ACTION, since=since)


def _in_words(span: timedelta) -> str:
    hours = span / timedelta(hours=1)
    return f"{hours:.3g} hours" if hours < 48 else f"{span.days} days"
