"""The two orders of a point's rows: by their time stamps, and as they arrived."""

from datetime import datetime, timedelta

import pandas as pd

from bearingdx.monitoring.times import CLOCK_TOLERANCE

_YEAR = timedelta(days=365)


def timelines(rows: pd.DataFrame, repairs: list[datetime]) -> list[pd.DataFrame]:
    """By time, and then as they arrived if that differs. ``rows`` are in order of arrival.

    A recording whose stamp is before an earlier one's may be late, or its clock may have been
    set back. In the second order it has the time of its arrival, and ``arrival`` as its source.
    Only one from the year before a repair is certainly late, and is not in that order.
    """
    rows = _timed_by_arrival(rows, rows.time > rows.arrived + CLOCK_TOLERANCE)
    newest = rows.time.cummax()
    if not (behind := rows.time < newest).any():
        return [rows]
    late = pd.Series(False, rows.index)
    for repair in repairs:
        late |= rows.time.between(repair - _YEAR, repair) & (newest > repair)
    as_arrived = _timed_by_arrival(rows[~late], behind[~late])
    return [
        rows.sort_values("time", kind="stable", ignore_index=True),
        as_arrived.assign(time=as_arrived.time.cummax()),
    ]


def clock_remark(rows: pd.DataFrame, run: int) -> str | None:
    """A word on the clock, while the latest of ``rows``, in order of arrival, give cause."""
    recent = slice(-4 * run, None)
    ahead = rows.time > rows.arrived + CLOCK_TOLERANCE
    if (ahead | (rows.time_source == "arrival")).iloc[recent].any():
        cause = "lie in the future or many years back, so they are timed by their arrival"
    elif (rows.time < rows.time.cummax()).iloc[recent].any():
        cause = "lie before those of files that arrived earlier, so both orders are assessed"
    else:
        return None
    return f"The time stamps of some recent files {cause}. Check the logger's clock."


def _timed_by_arrival(rows: pd.DataFrame, which: pd.Series) -> pd.DataFrame:
    return rows.assign(
        time=rows.time.mask(which, rows.arrived),
        time_source=rows.time_source.mask(which, "arrival"),
    ).reset_index(drop=True)
