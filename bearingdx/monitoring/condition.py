"""What a point's history says about it today."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from bearingdx.diagnosis.severity import SEVERITIES
from bearingdx.monitoring.trends import Trend

STATES = ("alarm", "silent", "suspect", "affected", "inconclusive", "healthy", "retired")
"""The worst first."""


def full_name(asset: str, point: str) -> str:
    return f"{asset} ({point})" if point else asset


@dataclass(frozen=True)
class Raised:
    """An alarm, as it stands or as it ended."""

    kind: str
    since: datetime
    raised: datetime
    cleared: datetime | None
    severity: str | None
    faults: list[str]
    action: str
    reason: str
    file: str
    """The recording that raised it, or last made it worse."""
    sha256: str | None = None


@dataclass(frozen=True)
class Pace:
    """When a point last had a recording, and how long the next may take."""

    arrived: datetime
    first_arrived: datetime
    ran: datetime
    """The time of the last recording of a running machine, or else of the first of all."""
    is_dead: bool
    """Whether its sensor has given nothing usable for long."""
    usual_seconds: float
    most_seconds: float | None


@dataclass(frozen=True)
class Condition:
    """Small enough to keep for a whole fleet, however long the history."""

    asset: str
    point: str
    state: str
    why: str
    action: str
    severity: str | None = None
    faults: list[str] = field(default_factory=list)
    since: datetime | None = None
    source: str | None = None
    """The point that an ``affected`` one hears."""
    silence: str | None = None
    """Why nothing usable arrives, even if the state is ``alarm``."""
    rise: float | None = None
    """The last running level, in multiples of its baseline."""
    rate: str | None = None
    strength: float = 0
    """Of the leading component's harmonics, over the recent recordings."""
    bearing: str | None = None
    clock: str | None = None
    alarms: list[Raised] = field(default_factory=list)
    latest: dict[str, Any] = field(default_factory=dict)
    """The last row, with its times as text. Empty if the point has none."""
    levels: dict[str, Any] = field(default_factory=dict)
    """Of the last recording of a running machine."""
    measured: datetime | None = None
    """Its time."""
    span: tuple[datetime, datetime] | None = None
    sources: dict[str, int] = field(default_factory=dict)
    """How many recordings have their time from each source."""
    trends: list[Trend] = field(default_factory=list)
    pace: Pace | None = None

    @property
    def name(self) -> str:
        return full_name(self.asset, self.point)

    @property
    def count(self) -> int:
        return sum(self.sources.values())

    @property
    def standing(self) -> list[Raised]:
        """The worst first."""
        alarms = (each for each in self.alarms if not each.cleared and self.state == "alarm")
        return sorted(alarms, key=lambda each: -grade_of(each.severity))

    @property
    def rank(self) -> tuple[int, int, float, float, str]:
        rise = round(self.rise or 1, 1) if self.state == "alarm" else 0
        return STATES.index(self.state), -grade_of(self.severity), -rise, -self.strength, self.name


def grade_of(severity: str | None) -> int:
    """A fault that has no severity, such as a model's, counts as slight."""
    return SEVERITIES.index(severity or "slight")
