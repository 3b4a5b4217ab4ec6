"""The order in which new files came, and the time of each, though a logger's clock may be wrong."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta, tzinfo

import numpy as np
import pandas as pd
from natsort import natsort_keygen
from numpy.typing import ArrayLike

from bearingdx.files import FileSnapshot
from bearingdx.monitoring.times import CLOCK_TOLERANCE, is_ahead, stamp_of, time_of
from bearingdx.signal import Array

# A program that copies or uploads a folder takes less than this from one file to the next.
BURST_SECONDS = 60
# A clock that has lost its battery restarts in 1970, 1980 or 2000. No late recording is this late.
_RESET = timedelta(days=3653)
# A shorter gap between two recordings may be a plant's shutdown.
_JUMP = timedelta(days=90)

natural = natsort_keygen()


@dataclass(frozen=True)
class Arrival:
    name: str
    time: datetime
    source: str
    """``name`` or ``modified``; or ``arrival`` if the stamp cannot be right."""
    arrived: datetime
    written: datetime
    """The file's own date, but no later than its arrival."""


def bursts(seconds: ArrayLike) -> Array:
    """Number times, so that those which follow each other closely have the same number.

    >>> bursts([500, 0, 30, 80]).tolist()
    [1, 0, 0, 0]
    """
    times, places = np.unique(seconds, return_inverse=True)
    return np.cumsum(np.diff(times, prepend=times[:1]) >= BURST_SECONDS)[places]


def in_order_of_arrival(
    names: Collection[str], files: Mapping[str, FileSnapshot], rows: pd.DataFrame, zone: tzinfo
) -> list[Arrival]:
    """``names`` are the new ones among an asset's ``files``, and ``rows`` is its history.

    Files that are copied together come in any order, so within a burst their times decide.
    """
    serials = _serial_numbers(names, files, rows, zone)
    # If 0096 is no time of day, then 0100 in the same place is a counter too.
    unstamped = {_pattern(name) for name in names if not stamp_of(name, zone)}
    stated = [
        replace(each, time=each.written, source="modified")
        if each.source == "name" and (each.time in serials or _pattern(each.name) in unstamped)
        else each
        for each in (arrival_of(name, files[name], zone) for name in names)
    ]
    known = rows.groupby("time_source").time.max().to_dict()
    deliveries = bursts([each.arrived.timestamp() for each in stated])
    writings = bursts([files[each.name].modified_ns / 1e9 for each in stated])
    set_back, counters = _set_back(stated), _without_counters(names)

    # Doubtful files go to the end of their burst that their time does not put them at, since
    # both orders are assessed.
    keys, series = {}, {}
    for each, delivery, writing in zip(stated, deliveries, writings, strict=True):
        end = -1 if each.source == "arrival" else int(each in set_back)
        keys[each] = delivery, end, writing, each.time, natural(each.name)
        together = each.time if each.source == "name" else (delivery, end, writing)
        series[each.name] = counters[each.name], together
    order = _by_their_numbers(sorted(stated, key=keys.__getitem__), series)

    corrected = datetime.min.replace(tzinfo=UTC)
    for place, each in enumerate(order):
        if each.time < known.get(each.source, each.time) - _RESET:
            corrected = max(corrected, each.arrived)
            order[place] = replace(each, time=corrected, source="arrival")
    return order


def arrival_of(name: str, file: FileSnapshot, zone: tzinfo) -> Arrival:
    """What the file alone says."""
    arrived = min(datetime.fromtimestamp(file.changed_ns / 1e9, UTC), datetime.now(UTC))
    time, source = time_of(name, file.modified_ns / 1e9, zone)
    stamp, _ = stamp_of(name, zone) or (time, False)
    if source == "modified" and is_ahead(max(time, stamp)):
        return Arrival(name, min(time, arrived), "arrival", arrived, _written(file))
    return Arrival(name, time, source, arrived, _written(file))


def _set_back(arrivals: list[Arrival]) -> set[Arrival]:
    """Those before a long gap in time, if they came last, or if the gap is beyond belief."""
    timed = sorted((each for each in arrivals if each.source != "arrival"), key=lambda e: e.time)
    for place in reversed(range(1, len(timed))):
        if (gap := timed[place].time - timed[place - 1].time) > _JUMP:
            older, newer = ([e.arrived for e in side] for side in (timed[:place], timed[place:]))
            if gap > _RESET or min(older) >= max(newer):
                return set(timed[:place])
    return set()


def _pattern(name: str) -> str:
    return re.sub(r"\d+", "0", name)


def _without_counters(names: Collection[str]) -> dict[str, tuple[str, ...]]:
    """Each name without the last of the numbers that vary among names like it."""
    alike: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for name in names:
        alike[_pattern(name)][name] = re.findall(r"\d+", name)
    rests: dict[str, tuple[str, ...]] = {}
    for pattern, numbers in alike.items():
        columns = zip(*numbers.values(), strict=True)
        last = max((k for k, column in enumerate(columns) if len({*column}) > 1), default=0)
        rests |= {name: (pattern, *own[:last]) for name, own in numbers.items()}
    return rests


def _written(file: FileSnapshot) -> datetime:
    return datetime.fromtimestamp(min(file.modified_ns, file.changed_ns) / 1e9, UTC)


def _serial_numbers(
    names: Collection[str], files: Mapping[str, FileSnapshot], rows: pd.DataFrame, zone: tzinfo
) -> set[datetime]:
    """Dates without an hour that stand in the names of files which were written days apart."""
    stamps = (stamp_of(name, zone) for name in names)
    if not (dates := {stamp[0] for stamp in stamps if stamp and not stamp[1]}):
        return set()
    written = defaultdict(list)
    for name, file in files.items():
        if (stamp := stamp_of(name, zone)) and stamp[0] in dates:
            written[stamp[0]].append(_written(file))
    earlier = rows.groupby("time").arrived.min()
    return {
        date
        for date, times in written.items()
        if max(times) - min(*times, earlier.get(date, times[0])) > CLOCK_TOLERANCE
    }


def _by_their_numbers(order: list[Arrival], series: Mapping[str, object]) -> list[Arrival]:
    """Deal the names of each series to its places and times again, with `rec_2` before `rec_10`."""
    waiting = defaultdict(list)
    for name in sorted(series, key=natural, reverse=True):
        waiting[series[name]].append(name)
    return [replace(each, name=waiting[series[each.name]].pop()) for each in order]
