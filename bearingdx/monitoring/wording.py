"""An alarm in a planner's words: what was seen, how fast it grows, and what to do."""

import numpy as np

from bearingdx.bearing.geometry import COMPONENTS
from bearingdx.diagnosis.severity import advise, machine_checks
from bearingdx.monitoring.episodes import Episode
from bearingdx.monitoring.readings import Readings
from bearingdx.monitoring.trends import are_timed

LEVELS_ONLY = "only its levels are watched"
_COMPONENTS = {"inner": "inner race", "outer": "outer race", "ball": "rolling elements"}
_LEVEL_ACTIONS = {
    "slight": "Look for the cause on the next round: load, mounting, lubrication or the bearing.",
    "moderate": "Have the machine examined this week, and plan a repair for the next stop.",
    "severe": "Find the cause now, and stop the machine as soon as that is possible.",
}
_RATE_READINGS = 10
_DAY = 86_400


def spell_out(faults: list[str]) -> str:
    """
    >>> spell_out(["outer", "cage"])
    'outer race and cage'
    """
    return " and ".join(_COMPONENTS.get(each, each) for each in faults)


def headline(kind: str, faults: list[str], severity: str | None) -> str:
    """
    >>> headline("bearing", ["inner"], "slight"), headline("level", [], "severe")
    ('inner race fault, slight', 'high vibration, severe')
    """
    what = {"bearing": f"{spell_out(faults) or 'bearing'} fault", "level": "high vibration"}
    return what.get(kind, "no usable recordings") + (f", {severity}" if severity else "")


def evidence(episode: Episode, place: int) -> str:
    """What one of its rows shows."""
    readings = episode.readings
    row, words = readings.rows.iloc[place], []
    if episode.kind == "bearing" and row.verdict == "fault":
        words.append(row.reason)
    elif episode.kind == "bearing":
        words += [
            f"the {spell_out([each])}'s lines at {row[f'{each}_hz']:.4g} Hz have grown to a depth "
            f"of {row[f'{each}_depth']:.2f}, over twice their baseline"
            for each, is_named in zip(COMPONENTS, readings.named[place], strict=True)
            if is_named
        ]
    if row.velocity_rms >= readings.damaging:
        limit = "zone D" if readings.settings.machine else "zone D of every class"
        words.append(f"{row.velocity_rms:.1f} mm/s is in {limit}, from {readings.damaging:g}")
    if (rise := readings.rise[place]) >= readings.settings.rise:
        is_rms = readings.rms[place] / readings.usual["rms"][place] == rise
        words.append(f"the {'RMS' if is_rms else 'velocity'} is {rise:.1f} times its baseline")
    return "; ".join(words)


def action(episode: Episode) -> str:
    kinds = episode.readings.other_sources(episode.deciding)
    if episode.kind == "bearing":
        return advise("fault", episode.severity, kinds, None)
    return " ".join([_LEVEL_ACTIONS[episode.severity or "slight"], *machine_checks(kinds)])


def rate_of_rise(readings: Readings) -> str | None:
    """Theil and Sen's slope of the latest RMS values. It says nothing of the remaining life."""
    places = np.flatnonzero(readings.running)[-_RATE_READINGS:]
    if places.size < 3:
        return None
    times = readings.rows.time.iloc[places]
    steps = (times - times.iloc[0]).dt.total_seconds().to_numpy()
    if not are_timed(0, steps[-1]):
        steps, each = np.arange(places.size), "recording"
    else:
        steps, each = (steps / _DAY, "day") if steps[-1] >= _DAY else (steps / 3600, "hour")
    rms, (first, second) = readings.rms[places], np.nonzero(steps[:, None] < steps)
    slope = np.median((rms[second] - rms[first]) / (steps[second] - steps[first]))
    size = np.format_float_positional(abs(slope), 2, fractional=False, trim="-")
    return (
        f"Over the last {places.size} running readings, the RMS {'rose' if slope >= 0 else 'fell'} "
        f"by {f'{size} {readings.unit}'.strip()} per {each}."
    )
