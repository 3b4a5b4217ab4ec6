"""From an asset's history to the condition of each of its points."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import tzinfo
from typing import Any, Self

import numpy as np
import pandas as pd

from bearingdx.diagnosis.severity import advise
from bearingdx.monitoring import wording
from bearingdx.monitoring.arrivals import Arrival
from bearingdx.monitoring.attribution import attribute
from bearingdx.monitoring.condition import Condition, Raised, grade_of
from bearingdx.monitoring.episodes import Episode, find_episodes, find_suspicion
from bearingdx.monitoring.readings import Readings
from bearingdx.monitoring.settings import Settings
from bearingdx.monitoring.silence import pace_of, unread_since, with_unread
from bearingdx.monitoring.timeline import clock_remark, timelines
from bearingdx.monitoring.trends import trends_of
from bearingdx.signal.zones import machine_class, zone_of

_LEVELS = ["rms", "unit", "velocity_rms", "kurtosis"]


@dataclass(frozen=True)
class Assessment:
    """Of one point, in one order of its rows."""

    readings: Readings
    settings: Settings
    episodes: list[Episode]
    suspicion: Episode | None
    clock: str | None

    @classmethod
    def of(cls, rows: pd.DataFrame, settings: Settings, zone: tzinfo) -> Self:
        """Of the orders by time and by arrival, the worse counts. ``rows`` are in the second."""
        run, found = settings.alarm_after, []
        clock = clock_remark(rows, run)
        for ordered in timelines(rows, settings.repairs(zone)):
            readings = Readings.of(ordered, settings, zone)
            episodes, suspicion = find_episodes(readings, run), find_suspicion(readings, run)
            found.append(cls(readings, settings, episodes, suspicion, clock))
        return max(found, key=lambda each: each._trouble)

    @property
    def _trouble(self) -> tuple[bool, int, int, int, bool]:
        standing = [each for each in self.episodes if each.stands]
        return (
            any(each.kind == "bearing" for each in standing),
            max((each.grade for each in standing), default=-1),
            sum(len(each.faults) for each in standing),
            len(standing),
            bool(self.suspicion and not standing),
        )

    @property
    def own_alarms(self) -> list[Episode]:
        own = (each for each in self.episodes if not each.source)
        return sorted(own, key=lambda each: each.alarm.since)

    def condition(self, refused: Callable[[str], list[Arrival]]) -> Condition:
        """``refused`` gives the files that gave a point no row."""
        readings, settings = self.readings, self.settings
        rows, run = readings.rows, settings.alarm_after
        last = _plain(rows.iloc[-1])
        good = np.flatnonzero(readings.running)[-1:]
        recent = np.flatnonzero(rows.verdict != "inconclusive")[-run:]
        strengths = np.nan_to_num(readings.of_components("strength")[recent]).max(axis=1)
        state = self._state()
        condition = replace(
            state,
            rise=next((float(each) for each in readings.rise[good] if each > 0), None),
            rate=wording.rate_of_rise(readings) if state.since else None,
            strength=float(strengths.mean()) if recent.size else 0,
            bearing=settings.bearing,
            clock=self.clock,
            alarms=[describe(each) for each in self.own_alarms],
            latest=last,
            levels=_plain(rows.iloc[good[0]][_LEVELS]) if good.size else {},
            measured=rows.time.iloc[good[0]] if good.size else None,
            span=(rows.time.iloc[0], rows.time.iloc[-1]),
            sources={source: int(n) for source, n in rows.time_source.value_counts().items()},
            trends=trends_of(readings),
            pace=pace_of(readings, settings.silent_after_hours),
        )
        return with_unread(condition, unread_since(readings, refused(condition.point)), run)

    def _state(self) -> Condition:
        rows = self.readings.rows
        last, doubt = rows.iloc[-1], [self.suspicion] if self.suspicion else []
        standing = [each for each in self.episodes if each.stands]
        heard = [each for each in standing + doubt if each.source]
        if own := [each for each in standing if not each.source]:
            state, leading = "alarm", max(own, key=lambda each: grade_of(each.severity))
        elif doubt and not doubt[0].source:
            state, leading = "suspect", doubt[0]
        elif heard:
            state, leading = "affected", heard[0]
        else:
            return self._quiet_state()
        told = describe(leading)
        condition = Condition(
            last.asset, last.point, state, told.reason, told.action, told.severity, since=told.since
        )
        faults = next((each.faults for each in [*own, leading] if each.faults), [])
        if state == "suspect":
            return replace(condition, faults=faults, action="Record again soon, to confirm it.")
        if state == "affected" and leading.source:
            source = leading.source.point
            return replace(
                condition,
                severity=None,
                source=source,
                why=f"it shows the rhythm of the fault at {source}, and no more strongly",
                action=f"Repair {source} first, and then record here again.",
            )
        return replace(condition, faults=faults)

    def _quiet_state(self) -> Condition:
        readings, run = self.readings, self.settings.alarm_after
        judged = np.flatnonzero(readings.signs["bearing"].verdicts != "inconclusive")
        is_blind = not judged.size or judged[-1] < len(readings.rows) - run
        state = "inconclusive" if is_blind else "healthy"
        place = -1 if is_blind else judged[-1]
        latest, kinds = readings.rows.iloc[place], readings.other_sources(place)
        velocity = latest.velocity_rms if latest.velocity_rms >= 0 else None
        zone = zone_of(velocity, machine_class(self.settings.machine))
        why, action = latest.reason, advise(state, None, kinds, zone)
        if is_blind and not readings.running[-1] and latest.verdict == "healthy":
            why, action = "its level is that of a stopped machine", "Record it while it runs."
        elif is_blind and readings.signs["level"].verdicts[-1] == "healthy":
            why += "; the levels are within their limits"
        if why.startswith(wording.LEVELS_ONLY):
            action = "Keep recording. With `rpm` and `bearing` in asset.yaml, faults show sooner."
        return Condition(latest.asset, latest.point, state, why, action)


def assess(
    rows: pd.DataFrame, settings: Callable[[str], Settings], zone: tzinfo
) -> dict[str, Assessment]:
    """``rows`` are one asset's, in order of arrival. ``settings`` gives a point's."""
    found = {
        point: Assessment.of(own, settings(point), zone) for point, own in rows.groupby("point")
    }
    episodes = [episode for each in found.values() for episode in each.episodes]
    suspicions = [each.suspicion for each in found.values() if each.suspicion]
    attribute(
        episodes, suspicions, max((e.settings.alarm_after for e in found.values()), default=1)
    )
    return found


def describe(episode: Episode) -> Raised:
    rows, alarm = episode.readings.rows, episode.alarm
    return Raised(
        kind=episode.kind,
        since=rows.time.iloc[alarm.since],
        raised=rows.time.iloc[alarm.raised],
        cleared=None if alarm.cleared is None else rows.time.iloc[alarm.cleared],
        severity=episode.severity,
        faults=episode.faults,
        action=wording.action(episode),
        reason=wording.evidence(episode, episode.deciding),
        file=rows.file.iloc[episode.deciding],
        sha256=rows.sha256.iloc[episode.deciding],
    )


def _plain(row: pd.Series) -> dict[str, Any]:
    """As JSON holds it."""
    return {
        key: str(value) if isinstance(value, pd.Timestamp) else np.asarray(value).tolist()
        for key, value in row.dropna().items()
    }
