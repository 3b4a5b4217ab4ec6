"""The curves of a point's history."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import numpy as np
import pandas as pd

from bearingdx.bearing.geometry import COMPONENTS
from bearingdx.diagnosis.evidence import FAULT
from bearingdx.signal import Array
from bearingdx.signal.units import unit_factor

_MOST_POINTS = 300


@dataclass(frozen=True)
class Trend:
    title: str
    curves: dict[str, tuple[Array, Array]]
    """Times, in seconds since 1970, and values. By component, or under an empty name."""
    threshold: float | None = None

    def thinned(self, points: int) -> Self:
        """Keep each curve's ends, and the highest value of each stretch between them."""
        curves = {}
        for name, (times, values) in self.curves.items():
            edges = np.linspace(0, times.size, min(points, times.size) + 1).astype(int)
            peaks = [start + values[start:stop].argmax() for start, stop in pairwise(edges)]
            kept = np.unique([0, *peaks, times.size - 1])
            curves[name] = times[kept], values[kept]
        return replace(self, curves=curves)


def trends_of(rows: pd.DataFrame) -> list[Trend]:
    """Those that have any value. RMS is brought to the unit of the latest recording."""
    seconds = (rows.time - pd.Timestamp(0, tz="UTC")).dt.total_seconds().to_numpy()

    def trend(title: str, columns: dict[str, pd.Series], threshold: float | None = None) -> Trend:
        curves = {
            name: (seconds[known], values.to_numpy(float)[known])
            for name, values in columns.items()
            if (known := values.notna().to_numpy()).any()
        }
        return Trend(title, curves, threshold).thinned(_MOST_POINTS)

    units = rows.unit.fillna("")
    unit = units.iloc[-1]
    # As for a model, a recording without a unit is taken to have that of the others.
    factors = {each: unit_factor(each, unit) if each and unit else 1.0 for each in units.unique()}
    trends = [
        trend(
            f"RMS ({unit or 'unit not stated'})", {"": rows.rms * units.map(factors).astype(float)}
        ),
        trend("Velocity RMS (mm/s)", {"": rows.velocity_rms}),
        trend("Kurtosis (3 for noise)", {"": rows["kurtosis"]}),
        trend("Evidence (score)", {each: rows[f"{each}_score"] for each in COMPONENTS}, FAULT),
        trend("Harmonics (significance)", {c: rows[f"{c}_strength"] for c in COMPONENTS}),
        trend("Model's confidence in a fault (%)", {"": _fault_confidence(rows)}),
    ]
    return [each for each in trends if each.curves]


def _fault_confidence(rows: pd.DataFrame) -> pd.Series:
    """That of its label if the label is a fault, and 0 if it is healthy."""
    return 100 * rows.confidence * rows.verdict.map({"fault": 1.0, "healthy": 0.0})
