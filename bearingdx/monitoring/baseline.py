"""What is usual for a point: when its machine runs, and at which level at each speed."""

import json
from dataclasses import dataclass
from datetime import datetime
from typing import Self

import numpy as np
import pandas as pd

from bearingdx.signal import Array

# A baseline is the lowest median of the first so many readings: a new bearing settles as it runs
# in (FEMTO's by a third), and one that worsens early must not lift its own baseline.
_LEARNT_FROM, _LEAST_READINGS = (5, 10, 20, 30), 3
# Speeds within this ratio share a baseline.
_SPEED_STEP = 1.1
# The force of an unbalance grows with the square of the speed, and the acceleration that it
# causes on a stiff mount with the fourth power.
_SPEED_POWER = 3
# A recording without a verdict is of a stopped machine below this share of the running level. One
# that shows neither tone nor resonance need not be as far below.
_STOPPED_SHARE, _QUIET_SHARE = 1 / 8, 1 / 4


@dataclass(frozen=True)
class Operation:
    """How the machine ran for each of a point's rows."""

    eras: Array
    """Rows share a number if they have one channel and rate, and no repair lies between them."""
    running: Array
    speeds: Array
    """In Hz. Where nothing shows the speed, it is the last that was known, or else 1."""

    @classmethod
    def of(cls, rows: pd.DataFrame, rms: Array, repaired: list[datetime], too_high: Array) -> Self:
        """A level that is ``too_high`` for any machine does not stand for the running level."""
        channels = {each: str(json.loads(each).get("channel")) for each in rows.settings.unique()}
        repairs = sum(((rows.time >= each).to_numpy(int) for each in repaired), np.zeros(len(rows)))
        keys = [repairs, pd.factorize(rows.settings.map(channels))[0], np.log(rows.fs).round(1)]
        eras = np.unique(np.nan_to_num(np.c_[*keys]), axis=0, return_inverse=True)[1].ravel()

        verdict, activity = rows.verdict.to_numpy(str), rows.activity.fillna("quiet").to_numpy(str)
        judged = verdict != "inconclusive"
        running = (judged | (activity != "stopped")) & (rms > 0)
        share = np.where(activity == "quiet", _QUIET_SHARE, _STOPPED_SHARE)
        for era in np.unique(eras):
            own = running & (eras == era)
            for witnesses in (verdict == "healthy", activity == "running", own):
                if (levels := rms[own & witnesses & ~too_high][: _LEARNT_FROM[1]]).size:
                    running &= ~own | judged | (rms >= share * np.median(levels))
                    break

        stated = rows.rpm.where(running) / 60
        if not stated.max() > _SPEED_STEP * stated.min():  # One speed is only the nominal one.
            stated = stated.where(verdict == "fault").fillna(rows.shaft_hz.where(running))
        return cls(eras, running, stated.ffill().bfill().fillna(1).to_numpy(float))

    def baseline(self, values: Array, known: Array) -> tuple[Array, Array]:
        """The usual value for each row, and whether it was learnt at that row's speed or above.

        A faster machine may vibrate more, within a bound; a slower one may not. So a speed that
        is first seen after a rise does not make that rise usual. NaN until there is a baseline.
        """
        usual, is_learnt = np.full(values.size, np.nan), np.zeros(values.size, bool)
        known = known & self.running & np.isfinite(values)
        steps = np.log(self.speeds) / np.log(_SPEED_STEP)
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
                faster = _SPEED_STEP ** (_SPEED_POWER * np.maximum(bands - band, 0))
                usual = np.fmin(usual, level * faster)
                is_learnt |= np.isfinite(level) & (bands <= band)
        return usual, is_learnt
