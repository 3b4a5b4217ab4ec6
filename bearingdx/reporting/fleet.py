"""The fleet report.

It is written at every round and may hold a thousand charts. Matplotlib would take minutes and tens
of megabytes for those, so it only chooses the ticks, and the template draws the lines.
"""

from datetime import UTC, datetime
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter, num2date
from matplotlib.ticker import MaxNLocator

from bearingdx.bearing.geometry import COMPONENTS
from bearingdx.files import replace_text
from bearingdx.monitoring.condition import Condition
from bearingdx.monitoring.fleet import Fleet
from bearingdx.monitoring.trends import Trend
from bearingdx.progress import announce
from bearingdx.reporting.csv_files import write_tables
from bearingdx.reporting.drawing import COLOURS
from bearingdx.reporting.frame import render

# These keep the page to a few megabytes.
MOST_DRAWN, _POINTS_PER_CURVE_IN_ALL = 250, 12_000
WIDTH, HEIGHT = 500, 200
_FORMATS = ["%Y", "%b %Y", "%b %d", "%H:%M", "%H:%M", "%H:%M:%S"]
_MOST_DOTTED, _MOST_SHADED = 45, 20


def report_fleet(fleet: Fleet) -> None:
    """Write the page and its tables, and name on standard error what could not be used."""
    drawn = fleet.conditions[:MOST_DRAWN]
    points = _POINTS_PER_CURVE_IN_ALL // max(1, len(drawn))
    page = render(
        "fleet.html",
        fleet=fleet,
        now=datetime.now(UTC),
        figures=[_figure(condition, fleet.zone, points) for condition in drawn],
        colours=dict(zip(COMPONENTS, COLOURS, strict=False)),
        width=WIDTH,
        height=HEIGHT,
    )
    replace_text(fleet.report, page)
    write_tables(fleet.report.with_name("tables"), _tables(fleet))
    for line in fleet.errors():
        announce(f"Error: {line}")


def _tables(fleet: Fleet) -> dict[str, pd.DataFrame]:
    points = [
        {"state": each.state, "recent_faults": each.faults}
        | {key: list(v) if isinstance(v, np.ndarray) else v for key, v in each.latest.items()}
        for each in fleet.conditions
    ]
    alarms = [(c.asset, c.point, *alarm) for c in fleet.conditions for alarm in c.alarms]
    return {
        "points": pd.DataFrame(points),
        "alarms": pd.DataFrame(alarms, columns=["asset", "point", "since", "raised", "cleared"]),
    }


def _figure(condition: Condition, zone: ZoneInfo, points: int) -> dict[str, Any]:
    first, last = condition.first.timestamp(), condition.latest["time"].timestamp()
    margin = max(0.03 * (last - first), 0 if last - first > 10 else 60)
    span = (first - margin, last + margin)
    locator = AutoDateLocator(zone, minticks=2, maxticks=5)
    ticks = locator.tick_values(*(datetime.fromtimestamp(each, zone) for each in span))
    labels = ConciseDateFormatter(locator, zone, _FORMATS).format_ticks(list(ticks))
    seconds = [num2date(tick).timestamp() for tick in ticks]
    alarms = [
        _across([since.timestamp(), cleared.timestamp() if cleared else span[1]], span)
        for since, _, cleared in condition.alarms[-_MOST_SHADED:]
    ]
    return {
        "ticks": [
            (x, label)
            for x, label, time in zip(_across(seconds, span), labels, seconds, strict=True)
            if span[0] <= time <= span[1]
        ],
        "alarms": alarms,
        "charts": [_chart(trend.thinned(points), span) for trend in condition.trends],
    }


def _chart(trend: Trend, span: tuple[float, float]) -> dict[str, Any]:
    highest = max(trend.threshold or 0, *(values.max() for _, values in trend.curves.values()))
    levels = MaxNLocator(3, steps=[1, 2, 2.5, 5, 10]).tick_values(0, highest or 1)

    def up(values: Any) -> Any:
        return np.rint(HEIGHT * (1 - np.divide(values, levels[-1]))).astype(int).tolist()

    curves = {
        component: " ".join(
            f"{x},{y}" for x, y in zip(_across(times, span), up(values), strict=True)
        )
        for component, (times, values) in trend.curves.items()
    }
    return {
        "title": trend.title,
        "levels": list(zip(up(levels), (f"{level:g}" for level in levels), strict=True)),
        "threshold": trend.threshold and up(trend.threshold),
        "curves": curves,
        "dotted": all(times.size < _MOST_DOTTED for times, _ in trend.curves.values()),
    }


def _across(seconds: Any, span: tuple[float, float]) -> list[int]:
    return np.rint(np.interp(seconds, span, (0, WIDTH))).astype(int).tolist()
