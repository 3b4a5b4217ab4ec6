"""The curves of a point's history."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd

from bearingdx.bearing.geometry import COMPONENTS
from bearingdx.diagnosis.evidence import FAULT
from bearingdx.monitoring.arrivals import BURST_SECONDS
from bearingdx.monitoring.readings import Readings
from bearingdx.signal import Array

_MOST_POINTS = 300
Curve = tuple[list[float], list[float]]
"""Times, in seconds since 1970, and values. Recordings that have no times are numbered from 1."""


@dataclass(frozen=True)
class Trend:
    title: str
    curves: dict[str, Curve]
    """Of the running machine: by component, or under an empty name."""
    guides: dict[str, Curve] = field(default_factory=dict)
    """Any of ``baseline``, ``limit`` and ``zone D``."""
    stopped: Curve = field(default_factory=lambda: ([], []))
    """The levels of the other readings."""

    def thinned(self, points: int) -> Self:
        return replace(
            self,
            curves={name: _thinned(*curve, points) for name, curve in self.curves.items()},
            guides={name: _thinned(*curve, points) for name, curve in self.guides.items()},
            stopped=_thinned(*self.stopped, points // 4),
        )


def are_timed(first: float, last: float) -> bool:
    """Files without stamps that were copied together have only the time of that copy."""
    return last - first >= BURST_SECONDS


def trends_of(readings: Readings) -> list[Trend]:
    """Those that have any value."""
    rows, running = readings.rows, readings.running
    seconds = (rows.time - pd.Timestamp(0, tz="UTC")).dt.total_seconds().to_numpy()
    if not are_timed(seconds[0], seconds[-1]):
        seconds = 1.0 + np.arange(seconds.size)

    def curve(values: Array, shown: Array) -> Curve:
        known = shown & np.isfinite(values)
        return _thinned(seconds[known], values[known], _MOST_POINTS)

    def guide(values: Array | float) -> Curve:
        """Only its corners."""
        known = np.flatnonzero(running & np.isfinite(values))
        levels = np.broadcast_to(values, seconds.shape)[known]
        changes = np.diff(levels, prepend=np.nan, append=np.nan) != 0
        corners = changes[:-1] | changes[1:]
        return _thinned(seconds[known][corners], levels[corners], _MOST_POINTS)

    def trend(title: str, columns: dict[str, Array], **guides: Array | float) -> Trend:
        curves = {name: curve(values, running) for name, values in columns.items()}
        lines = {name: guide(values) for name, values in guides.items()}
        return Trend(title, _filled(curves), _filled(lines))

    def level(title: str, values: Array, usual: Array, limit: Array, **zone: float) -> Trend:
        drawn = trend(title, {"": values}, baseline=usual, limit=limit, **zone)
        return replace(drawn, stopped=curve(values, ~running))

    def of_components(what: str) -> dict[str, Array]:
        return dict(zip(COMPONENTS, readings.of_components(what).T, strict=True))

    # That of its label if the label is a fault, and 0 if it is healthy.
    confidence = 100 * rows.confidence * rows.verdict.map({"fault": 1.0, "healthy": 0.0})
    usual, limits = readings.usual, readings.limits
    trends = [
        level(
            f"RMS ({readings.unit or 'unit not stated'})", readings.rms, usual["rms"], limits["rms"]
        ),
        level(
            "Velocity RMS (mm/s)",
            rows.velocity_rms.to_numpy(float),
            usual["velocity_rms"],
            limits["velocity_rms"],
            **{"zone D": readings.damaging},
        ),
        trend("Kurtosis (3 for noise)", {"": rows["kurtosis"].to_numpy(float)}),
        trend("Evidence (score)", of_components("score"), limit=FAULT),
        trend("Harmonics (significance)", of_components("strength")),
        trend("Model's confidence in a fault (%)", {"": confidence.to_numpy(float)}),
    ]
    return [each for each in trends if each.curves or each.stopped[0]]


def _filled(curves: dict[str, Curve]) -> dict[str, Curve]:
    return {name: curve for name, curve in curves.items() if curve[0]}


def _thinned(times: Array | list[float], values: Array | list[float], points: int) -> Curve:
    """Keep the ends, and the highest value of each stretch between them."""
    times, values = np.asarray(times), np.asarray(values)
    if times.size > points:
        stretches = np.arange(times.size) * points // times.size
        starts = np.flatnonzero(np.diff(stretches, prepend=-1))
        kept = np.unique([0, *np.lexsort((-values, stretches))[starts].tolist(), times.size - 1])
        times, values = times[kept], values[kept]
    return times.tolist(), values.tolist()
