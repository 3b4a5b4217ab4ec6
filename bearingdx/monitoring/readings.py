"""What each of a point's rows shows, against the point's own baseline."""

from dataclasses import dataclass
from datetime import tzinfo
from typing import Self

import numpy as np
import pandas as pd

from bearingdx.bearing.geometry import COMPONENTS
from bearingdx.diagnosis.evidence import DEEP, SIGNIFICANT
from bearingdx.diagnosis.severity import SEVERITIES
from bearingdx.monitoring.baseline import Operation
from bearingdx.monitoring.settings import PointSettings
from bearingdx.signal import Array
from bearingdx.signal.units import unit_factor
from bearingdx.signal.zones import ZONES, machine_class

SEVERE = SEVERITIES.index("severe")
# A clear comb of twice its usual depth names its component from half the depth that one recording
# needs. On the second IMS test, the sound bearings' combs stay below that for four days.
_GROWTH, _LEAST_GROWN_DEPTH = 2, DEEP / 2
# Multiples of `rise` from which a raised level is moderate and severe: 3 and 5 times the baseline.
_LEVEL_GRADES = (1.5, 2.5)
# A velocity is raised only if it has grown by the width of the narrowest zone, in mm/s.
_LEAST_VELOCITY_RISE = min(limits[0] for limits in ZONES.values())
# A level that hovers about zone D must not clear its alarm and raise it again.
_CLEAR_OF_ZONE = 0.9


@dataclass(frozen=True)
class Signs:
    """What each row means for one kind of alarm."""

    verdicts: Array
    """As ``find_alarms`` takes them."""
    grades: Array
    """Positions in ``SEVERITIES``, or -1 for none."""
    urgent: Array


@dataclass(frozen=True)
class Readings:
    rows: pd.DataFrame
    running: Array
    repairs: Array
    """How many lie before each row."""
    rms: Array
    """In ``unit``, which is that of the latest row."""
    unit: str
    usual: dict[str, Array]
    """The baselines of ``rms`` and ``velocity_rms``."""
    rise: Array
    """The higher of those two levels, in multiples of its baseline."""
    settings: PointSettings
    damaging: float
    """The velocity from which zone D starts; without a class, where the last one's does."""
    named: Array
    """``(rows, components)``: by the verdict, or by growth."""
    signs: dict[str, Signs]
    """For the kinds ``bearing`` and ``level``."""

    @classmethod
    def of(cls, rows: pd.DataFrame, settings: PointSettings, zone: tzinfo) -> Self:
        units = rows.unit.fillna("")
        unit = units.iloc[-1]
        # As for a model, a recording without a unit is taken to have that of the others.
        factors = {each: unit_factor(each, unit) if each and unit else 1 for each in units.unique()}
        rms = (rows.rms * units.map(factors).astype(float)).to_numpy()
        velocity = rows.velocity_rms.to_numpy(float)
        _, high, damaging = ZONES.get(machine_class(settings.machine) or "", max(ZONES.values()))
        operation = Operation.of(rows, rms, unit, settings.repairs(zone), velocity >= damaging)

        steady = (rows.activity != "changing").to_numpy()
        usual_rms, is_learnt = operation.baseline(rms, steady | (steady.mean() < 0.5))
        usual_velocity, _ = operation.baseline(velocity, steady | (steady.mean() < 0.5))
        has_grown = velocity - usual_velocity >= _LEAST_VELOCITY_RISE
        with np.errstate(divide="ignore", invalid="ignore"):
            rise = np.fmax(rms / usual_rms, np.where(has_grown, velocity / usual_velocity, np.nan))
        rise[~operation.running] = np.nan

        in_zone_d = operation.running & (velocity >= damaging)
        raised = in_zone_d | (rise >= settings.rise)
        lingers = (rise >= (1 + settings.rise) / 2) | (velocity >= _CLEAR_OF_ZONE * damaging)
        lingers |= operation.slower_than_last(raised)  # Slowing down mends nothing.
        verdicts = np.select(
            [raised, ~operation.running, lingers, is_learnt],
            ["fault", "inconclusive", "between", "healthy"],
            "inconclusive",
        )
        by_rise = np.digitize(np.nan_to_num(rise) / settings.rise, _LEVEL_GRADES)
        grades = np.maximum(by_rise, np.where(in_zone_d, SEVERE, velocity >= high))
        level = Signs(verdicts, np.where(raised, grades, -1), in_zone_d & steady)
        named, bearing = _bearing_signs(rows, operation)
        usual = {"rms": usual_rms, "velocity_rms": usual_velocity}
        signs = {"bearing": bearing, "level": level}
        return cls(
            rows,
            operation.running,
            operation.repairs,
            rms,
            unit,
            usual,
            rise,
            settings,
            damaging,
            named,
            signs,
        )

    @property
    def limits(self) -> dict[str, Array]:
        """From which each level is raised."""
        rms, velocity = (self.settings.rise * self.usual[each] for each in ("rms", "velocity_rms"))
        least = self.usual["velocity_rms"] + _LEAST_VELOCITY_RISE
        return {"rms": rms, "velocity_rms": np.maximum(velocity, least)}

    def of_components(self, what: str) -> Array:
        return _of_components(self.rows, what)

    def other_sources(self, place: int) -> list[str]:
        """Their kinds. A row of version 1 has none."""
        kinds = self.rows.other.iloc[place]
        return [] if kinds is None else list(kinds)

    def components(self, places: slice | Array, least: int = 1) -> list[str]:
        """Those that are named at ``least`` so often; the most often first."""
        counts = self.named[places].sum(axis=0)
        depths = np.nan_to_num(self.of_components("depth")[places]).sum(axis=0)
        return [COMPONENTS[k] for k in np.lexsort((-depths, -counts)) if counts[k] >= least]


def _of_components(rows: pd.DataFrame, what: str) -> Array:
    return rows[[f"{each}_{what}" for each in COMPONENTS]].to_numpy(float)


def _bearing_signs(rows: pd.DataFrame, operation: Operation) -> tuple[Array, Signs]:
    verdicts = rows.verdict.to_numpy("U12")
    # A machine at rest can hear its neighbour well enough to pass for healthy.
    verdicts = np.where(operation.running | (verdicts == "fault"), verdicts, "inconclusive")
    healthy, depths = verdicts == "healthy", _of_components(rows, "depth")
    usual = np.c_[*(operation.baseline(each, healthy)[0] for each in depths.T)]
    is_clear = _of_components(rows, "significance") >= SIGNIFICANT
    named = (
        healthy[:, None] & is_clear & (depths >= np.maximum(_GROWTH * usual, _LEAST_GROWN_DEPTH))
    )
    grades = np.where(named.any(axis=1), 0, -1)
    faults = rows.faults.to_numpy()
    for place in np.flatnonzero(verdicts == "fault"):
        named[place] = [each in faults[place] for each in COMPONENTS]
    verdicts = np.where(grades == 0, "fault", verdicts)
    for grade, severity in enumerate(SEVERITIES):
        grades[(rows.severity == severity).to_numpy(bool)] = grade
    return named, Signs(verdicts, grades, grades == SEVERE)
