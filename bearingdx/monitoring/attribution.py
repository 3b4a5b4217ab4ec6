"""Tell the point that has a fault from those to which its vibration only travels."""

from collections.abc import Sequence

import numpy as np

from bearingdx.bearing.geometry import COMPONENTS
from bearingdx.diagnosis.evidence import SIGNIFICANT
from bearingdx.monitoring.episodes import Episode
from bearingdx.signal import Array
from bearingdx.signal.units import unit_factor

# Two sensors measure one rhythm to within this share.
_SAME_RHYTHM = 0.01
# Sensors and their mountings differ, so a later point is a source only if it is this much stronger.
_STRONGER = 1.5


def attribute(episodes: Sequence[Episode], suspicions: Sequence[Episode], run: int) -> None:
    """Set the ``source`` of each of an asset's episodes that an earlier or stronger one explains.

    A source has no source itself, so one alarm always remains. A level that rises while its
    bearing is in alarm adds to that alarm's severity.
    """

    def precedence(each: Episode) -> tuple[bool, int, float]:
        since = each.alarm.since
        return each.kind != "bearing", each.arrivals(since).item(), -_sizes(each, "g")[since]

    sources: list[Episode] = []
    for each in [*sorted(episodes, key=precedence), *suspicions]:
        each.source = next((one for one in sources if _explains(one, each, run)), None)
        if each.source and each.source.point == each.point and each.kind == "level":
            _add_level(each.source, each)
        elif not each.source and each.kind == "bearing" and each in episodes:
            sources.append(each)


def _add_level(bearing: Episode, level: Episode) -> None:
    if level.grade > max(bearing.grade, 0):
        bearing.grade, bearing.deciding = level.grade, max(bearing.deciding, level.deciding)


def _explains(source: Episode, other: Episode, run: int) -> bool:
    if not source.covers(other):
        return False
    if source.point == other.point:
        return other.kind == "level"
    own, theirs = _shared(other, other.places[-run:], source)
    if other.kind == "level":
        mine, its = other.readings.rise[own], source.readings.rise[theirs]
        # A clear comb may be the source's rhythm, though too shallow to name a component.
        is_clear = other.readings.of_components("significance")[own] >= SIGNIFICANT
        heard = [(_matches(other, own, source) & is_clear).any()]
    else:
        unit = source.readings.unit
        mine, its = _sizes(other, unit)[own], _sizes(source, unit)[theirs]
        # What starts later and is far deeper here has not come from there, whatever the gains.
        is_deeper = _depths(other)[own].sum() > _STRONGER * _depths(source)[theirs].sum()
        if is_deeper and other.arrivals(other.alarm.since) > source.arrivals(source.alarm.raised):
            return False
        named = other.readings.named[other.places]
        heard = [
            _matches(other, other.places[named[:, k]][-run:], source)[:, k].any()
            for k in map(COMPONENTS.index, other.faults)
        ]
    return bool(heard and all(heard) and mine.sum() <= _STRONGER * its.sum())


def _shared(episode: Episode, places: Array, source: Episode) -> tuple[Array, Array]:
    """Those of ``places`` whose files gave the source a row too, and the places of its rows."""
    _, own, theirs = np.intersect1d(
        episode.arrivals(places), source.arrivals(slice(None)), return_indices=True
    )
    return places[own], theirs


def _matches(other: Episode, places: Array, source: Episode) -> Array:
    """``(rows, components)``: whether the other's comb has the rate of a fault of the source."""
    own, theirs = _shared(other, places, source)
    faults = [COMPONENTS.index(each) for each in source.faults]
    rates = source.readings.of_components("hz")[theirs][:, None, faults]
    heard = other.readings.of_components("hz")[own][:, :, None]
    return (np.abs(heard - rates) < _SAME_RHYTHM * rates).any(axis=-1)


def _depths(episode: Episode) -> Array:
    faults = [COMPONENTS.index(each) for each in episode.faults]
    return np.nan_to_num(episode.readings.of_components("depth")[:, faults]).max(axis=1, initial=0)


def _sizes(episode: Episode, unit: str) -> Array:
    """How strongly each row holds the episode's rhythms: their depth times the level."""
    readings = episode.readings
    return _depths(episode) * np.nan_to_num(readings.rms) * (unit_factor(readings.unit, unit) or 1)
