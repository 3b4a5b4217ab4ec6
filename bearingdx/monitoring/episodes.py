"""Each alarm of a point, from its first sign to its end: how bad it became, and what showed it."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from bearingdx.diagnosis.severity import SEVERITIES
from bearingdx.monitoring.alarms import Alarm, find_alarms
from bearingdx.monitoring.readings import Readings
from bearingdx.signal import Array


@dataclass(eq=False)
class Episode:
    kind: str
    readings: Readings
    alarm: Alarm
    places: Array
    """Of the rows that show it."""
    faults: list[str]
    grade: int
    """The highest that it has reached, since a bearing does not mend."""
    deciding: int
    """The place of the row that raised it, or last made it worse."""
    source: Episode | None = None
    """The alarm that explains this one, of this point or another."""

    @classmethod
    def of(cls, kind: str, readings: Readings, alarm: Alarm, run: int) -> Self:
        signs = readings.signs[kind]
        places = alarm.since + np.flatnonzero(
            signs.verdicts[alarm.since : alarm.cleared] == "fault"
        )
        confirmed = places[places >= alarm.raised]
        worst = confirmed[signs.grades[confirmed].argmax()]
        deciding, faults = worst, []
        if kind == "bearing":
            first = readings.components(places[places <= alarm.raised])
            later = readings.components(places, run)
            faults = list(dict.fromkeys([*later, *first]))
            if {*later} - {*first}:
                counts = np.minimum(readings.named[places].cumsum(axis=0), run)
                deciding = max(deciding, places[(counts == run).sum(axis=1).argmax()])
        return cls(kind, readings, alarm, places, faults, int(signs.grades[worst]), int(deciding))

    @property
    def point(self) -> str:
        return str(self.readings.rows.point.iloc[0])

    @property
    def stands(self) -> bool:
        return self.alarm.cleared is None

    @property
    def severity(self) -> str | None:
        return SEVERITIES[self.grade] if self.grade >= 0 else None

    def arrivals(self, places: slice | Array | int) -> Array:
        """These number a file alike for all points."""
        return self.readings.rows.arrival.to_numpy()[places]

    def covers(self, other: Episode) -> bool:
        """Whether it stood when the other was raised, and still does if the other does."""
        own = self.arrivals(slice(self.alarm.since, self.alarm.cleared))
        return other.arrivals(other.alarm.raised) in own and self.stands >= other.stands


def find_episodes(readings: Readings, run: int) -> list[Episode]:
    """The first row after a repair ends any alarm."""
    size, episodes = len(readings.rows), []
    for start, stop in pairwise([*np.flatnonzero(np.diff(readings.repairs, prepend=-1)), size]):
        for kind, signs in readings.signs.items():
            for own in find_alarms(signs.verdicts[start:stop], run, signs.urgent[start:stop]):
                after = start + (-1 if own.after is None else own.after)
                cleared = stop if own.cleared is None else start + own.cleared
                alarm = Alarm(
                    after=None if after < 0 else after,
                    since=start + own.since,
                    raised=start + own.raised,
                    cleared=None if cleared == size else cleared,
                )
                episodes.append(Episode.of(kind, readings, alarm, run))
    return episodes


def find_suspicion(readings: Readings, run: int) -> Episode | None:
    """The fault verdicts among the last ``run`` conclusive ones, as if they were an alarm."""
    verdicts, repairs = readings.rows.verdict.to_numpy(str), readings.repairs
    counts = (readings.signs["bearing"].verdicts != "inconclusive") & (repairs == repairs[-1])
    recent = np.flatnonzero(counts)[-run:]
    if not (faulty := recent[verdicts[recent] == "fault"]).size:
        return None
    return Episode.of("bearing", readings, Alarm(None, int(faulty[0]), int(faulty[-1])), run)
