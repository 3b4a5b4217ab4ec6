"""Channels from a tree of named arrays, as MAT and NumPy files hold."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bearingdx.readers.channel import Channel, check_items
from bearingdx.readers.columns import Column
from bearingdx.readers.facts import Facts, find_facts
from bearingdx.readers.timing import is_ramp
from bearingdx.readers.traces import Trace, channels_from_traces, inherit, unread
from bearingdx.signal import Array

# Beside a longer array, one with fewer values is a setting: a date, a geometry, a filter's band.
_SHORTEST_SIGNAL = 32
_MOST_COLUMNS = 64

Place = tuple[str, ...]
"""The names from the top of the file down to a variable."""


@dataclass(frozen=True)
class Unread:
    """A variable that may hold a signal, and why it is not read."""

    problem: str


Variable = tuple[Place, Array | str | Unread]


def channels_from_variables(path: Path, variables: Iterable[Variable]) -> list[Channel]:
    """Arrays become channels, and scalars describe the arrays that lie nearest to them."""
    scalars: list[tuple[Place, object]] = []
    arrays: list[tuple[Place, Array | Unread]] = []
    for place, value in variables:
        if isinstance(value, str) or (isinstance(value, np.ndarray) and value.size == 1):
            scalars.append((place, value))
        elif isinstance(value, Unread) or (value.size and value.dtype.kind in "fiucmM"):
            arrays.append((place, value))
    if any(_length(value) >= _SHORTEST_SIGNAL for _, value in arrays):
        arrays = [(place, value) for place, value in arrays if _length(value) >= _SHORTEST_SIGNAL]

    facts = _facts_by_scope(path, scalars, [place for place, _ in arrays])
    siblings: dict[Place, list[Trace]] = defaultdict(list)
    count = 0
    for place, value in arrays:
        own = inherit(*(facts[scope] for scope in _scopes(place) if scope in facts))
        traces = list(_traces(place, value, own))
        check_items(path, count := count + len(traces))
        siblings[place[:-1]] += traces
    # A signal takes the last time axis before it, so each struct's own must come first.
    return channels_from_traces(
        path, [trace for group in siblings.values() for trace in sorted(group, key=_is_no_axis)]
    )


def _length(value: Array | Unread) -> int:
    return _SHORTEST_SIGNAL if isinstance(value, Unread) else max(value.shape)


def _is_no_axis(trace: Trace) -> bool:
    values = trace.column.values
    return not (values.dtype.kind in "mM" or (values.dtype.kind != "c" and is_ramp(values)))


def _scopes(place: Place) -> list[Place]:
    """What holds a variable, nearest first. CWRU's prefix, as in X098RPM, counts as a struct."""
    scopes = [place[:depth] for depth in reversed(range(len(place)))]
    prefix = re.match(r"X\d+(?=_|RPM)", place[-1])
    return [(*place[:-1], prefix[0]), *scopes] if prefix else scopes


def _facts_by_scope(
    path: Path, scalars: list[tuple[Place, object]], signals: list[Place]
) -> dict[Place, Facts]:
    """A struct without signals, such as a header, speaks for the nearest one that has some."""
    holding = {(), *(scope for place in signals for scope in _scopes(place))}
    pairs: dict[Place, list[tuple[str, object]]] = defaultdict(list)
    for place, value in scalars:
        scopes = _scopes(place)
        if len(scopes) > len(place) and scopes[0] not in holding:
            continue  # The speed of a recording that is not in this file.
        pairs[next(scope for scope in scopes if scope in holding)].append((place[-1], value))
    return {scope: find_facts(path, named) for scope, named in pairs.items()}


def _traces(place: Place, value: Array | Unread, facts: Facts) -> Iterator[Trace]:
    name = ".".join(place).replace(".{", "{").replace(".(", "(").strip(".")
    if isinstance(value, Unread):
        yield unread(name or "1", value.problem)
        return
    value = value.squeeze()
    if value.ndim == 1:
        yield Trace(name or None, Column(place[-1] or None, value), facts)
    elif value.ndim > 2 or min(value.shape) > _MOST_COLUMNS or value.shape[0] == value.shape[1]:
        yield unread(
            name or "1",
            f"has the shape {value.shape}, in which time cannot be told from channels; "
            f"save a vector, or a matrix of at most {_MOST_COLUMNS} channels",
        )
    else:
        rows = value if value.shape[0] < value.shape[1] else value.T
        for number, row in enumerate(rows, 1):
            yield Trace(f"{name}[{number}]" if name else None, Column(None, row), facts)
