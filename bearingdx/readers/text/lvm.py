"""LabVIEW measurement files, through lvm_read.

Only its ``read_str`` is safe: ``read`` unpickles a cache beside the file, even when told not to.
"""

import math
import warnings
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bearingdx.errors import InputError
from bearingdx.readers.channel import MAX_PARSED_BYTES, Channel, check_bytes, check_items
from bearingdx.readers.columns import Column
from bearingdx.readers.facts import Facts
from bearingdx.readers.traces import (
    SPECTRUM,
    Trace,
    channels_from_traces,
    rate_of_printed_step,
    unread,
)

_AXIS = "X_Value"


class ShortFileWarning(UserWarning):
    """A file ends on a whole row, but sooner than its header suggests."""


def read_channels(path: Path) -> list[Channel]:
    """Segments that follow each other without a pause are joined; others stay apart."""
    content = _parse(path)
    check_items(path, content["Segments"])
    stretches: list[list[dict[str, Any]]] = []
    for segment in (content[number] for number in range(content["Segments"])):
        _check_rows(path, segment, headed=content.get("Multi_Headings") != "No")
        if stretches and _continues(stretches[-1][-1], segment):
            stretches[-1].append(segment)
        else:
            stretches.append([segment])
    # Without times, the first column is blank, and lvm_read drops it.
    first = 1 if content.get("X_Columns") == "No" else 0
    return [
        replace(channel, name=f"{channel.name} segment {number}") if len(stretches) > 1 else channel
        for number, stretch in enumerate(stretches, 1)
        for channel in channels_from_traces(path, list(_traces(path, stretch, first)))
    ]


def _parse(path: Path) -> dict[Any, Any]:
    from lvm_read import read_str

    check_bytes(path, MAX_PARSED_BYTES)
    content = path.read_bytes()
    if not content.endswith((b"\n", b"\r")):
        raise InputError(f"{path}: is truncated: it ends in the middle of a line")
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = content.decode("cp1252", errors="replace")
    # Blank lines at the end would each open a segment, and literal_eval warns of odd numbers.
    with warnings.catch_warnings(action="ignore"):
        return read_str(text.rstrip() + "\n")


def _check_rows(path: Path, segment: dict[str, Any], *, headed: bool) -> None:
    rows = len(segment["data"])
    declared = max((int(n) for n in segment.get("Samples", ()) if n > 0), default=1)
    if rows < declared:
        message = f"{path}: is truncated: it holds {rows:,} of the {declared:,} rows declared"
        if headed or not rows:
            raise InputError(message)
        # A lone heading counts the first block written and not the file, so it promises less.
        warnings.warn(message, ShortFileWarning, stacklevel=2)
    signals = [name for name in segment["Channel names"] if name not in (_AXIS, "Comment")]
    if len(signals) < segment["Channels"]:
        raise InputError(
            f"{path}: is damaged: it names {len(signals)} of {segment['Channels']} channels"
        )


def _continues(before: dict[str, Any], after: dict[str, Any]) -> bool:
    """Whether the first channel starts one step after it ended, by its axis or by the clock."""
    step = _stated(before, "Delta_X", 0)
    if not step or any(
        str(before.get(key)) != str(after.get(key))
        for key in ("Channel names", "Delta_X", "Y_Unit_Label")
    ):
        return False
    offset = (_stated(after, "X0", 0) or 0) - (_stated(before, "X0", 0) or 0)
    try:
        elapsed = offset or (_start(after) - _start(before)).total_seconds()
    except ValueError:
        return False
    return math.isclose(elapsed, len(before["data"]) * step, abs_tol=step / 2)


def _start(segment: dict[str, Any]) -> datetime:
    date, time = (_stated(segment, key, 0) for key in ("Date", "Time"))
    return datetime.fromisoformat(f"{date}T{time}".replace("/", "-"))


def _stated(segment: dict[str, Any], key: str, place: int) -> Any:
    """What a segment's header says above the column that is ``place`` after the first."""
    values = segment.get(key, ())
    value = values[place] if 0 <= place < len(values) else None
    return None if isinstance(value, float) and math.isnan(value) else value


def _traces(path: Path, stretch: list[dict[str, Any]], first: int) -> Iterator[Trace]:
    head = stretch[0]
    for index, name in enumerate(head["Channel names"]):
        if name == "Comment":
            continue
        # An axis is described by the channel on its right.
        place = index + first - (name != _AXIS)
        over = _stated(head, "X_Dimension", place) or "Time"
        # LabVIEW writes a step of 1 for a waveform that was given no timing.
        step = _stated(head, "Delta_X", place)
        step = None if step == 1 else step
        pieces = [_samples(segment, index, place) for segment in stretch]
        if name == _AXIS:
            restarts = len(pieces) > 1 and pieces[1][0] == pieces[0][0]
            if over == "Time" and not restarts:
                yield Trace(name, Column("time", np.concatenate(pieces), "s" if step else None))
        elif over != "Time":
            yield unread(name, SPECTRUM if over == "Frequency" else f"runs over {over}, not time")
        elif np.isnan(values := np.concatenate(pieces)).all():
            yield unread(name, "has no samples: all of its fields are empty")
        else:
            column = Column(name, values, _stated(head, "Y_Unit_Label", place), _holes(values))
            fs = rate_of_printed_step(path, step) if step else None
            yield Trace(name, column, Facts(fs=fs), rounded=True)


def _samples(segment: dict[str, Any], index: int, place: int) -> NDArray[np.float64]:
    """A column, less the empty fields below a channel that is declared shorter than the rest."""
    table = segment["data"]
    values = table[:, index] if index < table.shape[1] else np.full(len(table), np.nan)
    declared = _stated(segment, "Samples", place)
    shorter = declared and declared < np.nanmax(segment["Samples"])
    return values[:declared] if shorter and np.isnan(values[declared:]).all() else values


def _holes(values: NDArray[np.float64]) -> str | None:
    missing = np.flatnonzero(np.isnan(values))
    if not missing.size:
        return None
    return (
        f"has an empty field, text or NaN in {missing.size:,} of {values.size:,} rows, "
        f"first in row {missing[0] + 1:,} of the samples"
    )
