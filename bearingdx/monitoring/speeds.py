"""How a point's speed changes from row to row: as it is stated, or else as its tones move."""

import numpy as np
import pandas as pd

from bearingdx.signal import Array

MOST_TONES = 8
SPEED_STEP = 1.1
"""Speeds within this ratio count as one."""
# Two tones are the same within this share, or within a line of the spectrum, in Hz.
_SAME_SHARE, _SAME_HZ = 0.03, 1
# A drive's range. A tone that leads from further up is a vane's, a gear's or a defect's.
_MOST_RATIO = 3.1
_REFERENCE_ROWS = 5


def stated_speeds(rows: pd.DataFrame) -> Array | None:
    """None if there is only one, since that may be nominal."""
    stated = rows.rpm.where(rows.rpm > 0)
    return stated.ffill().bfill().to_numpy() if stated.max() > SPEED_STEP * stated.min() else None


def speeds_by_tones(rows: pd.DataFrame, running: Array) -> Array:
    """As multiples of the first rows' speed. Where nothing shows it, it is the last one known.

    A fault adds tones, or buries some in noise. Only a change of speed takes the leading tone
    away and brings mostly new ones.
    """
    nominal = rows.rpm_refined.eq(True).to_numpy(bool) | (rows.verdict == "fault").to_numpy(bool)
    ratios, tones = np.where(nominal, 1, np.nan), np.full((len(rows), MOST_TONES), np.nan)
    lists = rows.tones.to_numpy()
    witnesses = np.flatnonzero(running & nominal)[:_REFERENCE_ROWS]
    for place in {*np.flatnonzero(running & ~nominal), *witnesses}:
        if lists[place] is not None:
            tones[place, : len(lists[place])] = lists[place]
    toned = np.flatnonzero(np.isfinite(tones[:, 0]))
    if (first := np.intersect1d(toned, witnesses) if witnesses.size else toned).size:
        usual = tones[first[:_REFERENCE_ROWS]]
        leading, own = np.quantile(usual[:, 0], 0.5, method="lower"), tones[toned]
        known = _are_same(own[:, :, None], usual[_are_same(usual, leading).any(axis=1)].ravel())
        mostly_known = known.any(axis=2).sum(axis=1) > np.isfinite(own).sum(axis=1) / 2
        is_slower = own[:, 0] < leading / SPEED_STEP
        is_same = mostly_known | (_are_same(own, leading).any(axis=1) & ~is_slower)
        moved = np.where(own[:, 0] <= _MOST_RATIO * leading, own[:, 0] / leading, np.nan)
        ratios[toned] = np.where(is_same | nominal[toned], 1, moved)
    return pd.Series(ratios).ffill().fillna(1).to_numpy()


def _are_same(tones: Array, others: Array | float) -> Array:
    return np.abs(tones - others) <= np.maximum(_SAME_SHARE * tones, _SAME_HZ)
