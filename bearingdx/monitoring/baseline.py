"""What is usual for a point: when its machine runs, and at which level at each speed."""

import json
from dataclasses import dataclass
from datetime import datetime
from typing import Self

import numpy as np
import pandas as pd

from bearingdx.diagnosis.liveness import IDLE_G
from bearingdx.monitoring.speeds import SPEED_STEP, speeds_by_tones, stated_speeds
from bearingdx.signal import Array
from bearingdx.signal.units import unit_factor

# A baseline is the lowest median of the first so many readings: a new bearing settles as it runs
# in (FEMTO's by a third), and one that worsens early must not lift its own baseline.
_LEARNT_FROM, _LEAST_READINGS = (5, 10, 20, 30), 3
# The force of an unbalance grows with the square of the speed, and the acceleration that it
# causes on a stiff mount with the fourth power.
_SPEED_POWER = 3
# A recording that shows no fault is of a stopped machine below this share of the running level.
# One that is faint, or shows neither tone nor resonance, need not be as far below.
_STOPPED_SHARE, _FAINT_SHARE = 1 / 8, 1 / 4


@dataclass(frozen=True)
class Operation:
    """How the machine ran for each of a point's rows."""

    repairs: Array
    """How many lie before each row."""
    eras: Array
    """Rows share a number if they have one channel, unit and rate, and no repair between them."""
    running: Array
    speeds: Array
    """In any one unit."""

    @classmethod
    def of(
        cls, rows: pd.DataFrame, rms: Array, unit: str, repaired: list[datetime], too_high: Array
    ) -> Self:
        """A level that is ``too_high`` for any machine does not stand for the running level."""
        repairs = sum(((rows.time >= each).to_numpy(int) for each in repaired), np.zeros(len(rows)))
        eras = _eras(rows, repairs)

        verdict, activity = rows.verdict.to_numpy(str), rows.activity.fillna("quiet").to_numpy(str)
        running = (verdict != "inconclusive") | ~np.isin(activity, ("stopped", "unusable"))
        running &= rms > 0
        is_faint = (activity == "quiet") | (rms * (unit_factor(unit, "g") or np.inf) < IDLE_G)
        share, stated = np.where(is_faint, _FAINT_SHARE, _STOPPED_SHARE), stated_speeds(rows)
        levels = rms if stated is None else rms * (stated.max() / stated) ** _SPEED_POWER
        for era in np.unique(eras):
            own = running & (eras == era)
            for witnesses in (verdict == "healthy", activity == "running", own):
                if (first := rms[own & witnesses & ~too_high][:_LEAST_READINGS]).size:
                    running &= ~own | (verdict == "fault") | (levels >= share * np.median(first))
                    break
        speeds = speeds_by_tones(rows, running) if stated is None else stated
        return cls(repairs, eras, running, speeds)

    def slower_than_last(self, marked: Array) -> Array:
        """Whether each row is slower than the last ``marked`` one of its era."""
        last = pd.Series(self.speeds).where(marked).groupby(self.eras).ffill()
        return (last > SPEED_STEP * self.speeds).to_numpy()

    def baseline(self, values: Array, known: Array) -> tuple[Array, Array]:
        """The usual value for each row, and whether it was learnt at that row's speed or above.

        A faster machine may vibrate more, within a bound; a slower one may not. So a speed that
        is first seen after a rise does not make that rise usual. NaN until there is a baseline.
        """
        usual, is_learnt = np.full(values.size, np.nan), np.zeros(values.size, bool)
        known = known & self.running & np.isfinite(values)
        steps = np.log(self.speeds) / np.log(SPEED_STEP)
        for era in np.unique(self.eras[known]):
            own = self.eras == era
            bands = np.rint(steps - np.median(steps[own & known][: _LEARNT_FROM[0]]))
            for band in np.unique(bands[own & known]):
                places = np.flatnonzero(own & known & (bands == band))
                if places.size < _LEAST_READINGS:
                    continue
                level = np.full(values.size, np.nan)
                for count in _LEARNT_FROM:
                    if (first := count == _LEARNT_FROM[0]) or count <= places.size:
                        start = places[0 if first else count - 1]
                        level[start:] = np.fmin(level[start:], np.median(values[places[:count]]))
                level[~own] = np.nan
                faster = SPEED_STEP ** (_SPEED_POWER * np.maximum(bands - band, 0))
                usual = np.fmin(usual, level * faster)
                is_learnt |= np.isfinite(level) & (bands <= band)
        return usual, is_learnt


def _eras(rows: pd.DataFrame, repairs: Array) -> Array:
    recipes = {text: json.loads(text) for text in rows.settings.unique()}
    channels = rows.settings.map({text: str(each.get("channel")) for text, each in recipes.items()})
    # A unit that is given for the first time changes nothing that was measured.
    units = rows.settings.map({text: each.get("unit") for text, each in recipes.items()}).bfill()
    keys = np.c_[
        pd.factorize(channels)[0], pd.factorize(units)[0], repairs, np.log(rows.fs).round(1)
    ]
    return np.unique(np.nan_to_num(keys), axis=0, return_inverse=True)[1].ravel()
