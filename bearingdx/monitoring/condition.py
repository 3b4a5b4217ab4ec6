"""What a point's history says about it today."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Self

import pandas as pd

from bearingdx.bearing.geometry import COMPONENTS
from bearingdx.monitoring.alarms import Alarm
from bearingdx.monitoring.trends import Trend, trends_of

STATES = ("alarm", "suspect", "inconclusive", "healthy", "retired")
"""The worst first."""


def full_name(asset: str, point: str) -> str:
    return f"{asset} ({point})" if point else asset


def components_named(rows: pd.DataFrame) -> list[str]:
    """The most often named first."""
    counts = Counter(component for faults in rows.faults for component in faults)
    return [component for component, _ in counts.most_common()]


@dataclass(frozen=True)
class Condition:
    """Small enough to keep for a whole fleet, however long the history."""

    asset: str
    point: str
    state: str
    faults: list[str]
    strength: float
    """Of the leading component's harmonics, over the recent recordings."""
    run: int
    alarms: list[tuple[datetime, datetime, datetime | None]]
    """When each began, was raised, and was cleared."""
    latest: dict[str, Any]
    first: datetime
    sources: dict[str, int]
    """How many recordings have their time from each source."""
    trends: list[Trend]

    @classmethod
    def of(
        cls, rows: pd.DataFrame, alarms: list[Alarm], run: int, *, retired: bool, blind: bool
    ) -> Self:
        """``rows`` are one point's, in order of time. ``blind``: its newest files were all bad."""
        recent = rows[rows.verdict != "inconclusive"].tail(run)
        if retired:
            state = "retired"
        elif alarms and alarms[-1].cleared is None:
            state = "alarm"
        elif (recent.verdict == "fault").any():
            state = "suspect"
        elif blind or (rows.verdict.tail(run) == "inconclusive").all():
            state = "inconclusive"
        else:
            state = "healthy"
        strength = recent[[f"{each}_strength" for each in COMPONENTS]].max(axis=1).fillna(0).mean()
        times, latest = rows.time.array, rows.iloc[-1].dropna().to_dict()
        return cls(
            asset=latest["asset"],
            point=latest["point"],
            state=state,
            faults=components_named(recent),
            strength=float(strength) if len(recent) else 0.0,
            run=run,
            alarms=[
                (times[a.since], times[a.raised], None if a.cleared is None else times[a.cleared])
                for a in alarms
            ],
            latest=latest,
            first=times[0],
            sources=rows.time_source.value_counts().to_dict(),
            trends=trends_of(rows),
        )

    @property
    def name(self) -> str:
        return full_name(self.asset, self.point)

    @property
    def count(self) -> int:
        return sum(self.sources.values())

    @property
    def rank(self) -> tuple[int, float, str]:
        return STATES.index(self.state), -self.strength, self.name
