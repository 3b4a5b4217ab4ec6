"""Lay out a point's trends, for the template to draw.

The page is written at every round and may hold a thousand charts. Matplotlib would take minutes and
tens of megabytes for those, so it only chooses the ticks.
"""

from datetime import datetime
from functools import cache
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter, num2date
from matplotlib.ticker import MaxNLocator

from bearingdx.monitoring.condition import Condition
from bearingdx.monitoring.trends import Curve, Trend, are_timed

WIDTH, HEIGHT = 500, 200
_FORMATS = ["%Y", "%b %Y", "%b %d", "%H:%M", "%H:%M", "%H:%M:%S"]
_MOST_DOTTED, _MOST_SHADED = 45, 20
_MARGIN = 0.03
# A limit that lies further above the readings than this would flatten their curve.
_MOST_HEADROOM = 4


def lay_out(condition: Condition, zone: ZoneInfo, points: int) -> dict[str, Any]:
    """Each curve keeps about so many ``points``."""
    if not condition.span:
        return {"charts": []}
    first, last = (each.timestamp() for each in condition.span)
    if is_timed := are_timed(first, last):
        span = (first - _MARGIN * (last - first), last + _MARGIN * (last - first))
        ticks = _dates(span, zone)
    else:
        span = (0, (1 + _MARGIN) * condition.count)
        numbers = [each for each in _levels(condition.count) if each % 1 == 0 < each <= span[1]]
        ticks = list(zip(_across(numbers, span), map("{:g}".format, numbers), strict=True))
    alarms = [
        _across(
            [each.since.timestamp(), each.cleared.timestamp() if each.cleared else span[1]], span
        )
        for each in condition.alarms[-_MOST_SHADED:]
        if is_timed
    ]
    charts = [_chart(trend.thinned(points), span) for trend in condition.trends]
    return {"is_timed": is_timed, "ticks": ticks, "alarms": alarms, "charts": charts}


def _dates(span: tuple[float, float], zone: ZoneInfo) -> list[tuple[int, str]]:
    locator = AutoDateLocator(zone, minticks=2, maxticks=5)
    ticks = locator.tick_values(*(datetime.fromtimestamp(each, zone) for each in span))
    labels = ConciseDateFormatter(locator, zone, _FORMATS).format_ticks(list(ticks))
    seconds = [num2date(tick).timestamp() for tick in ticks]
    return [
        (x, label)
        for x, label, time in zip(_across(seconds, span), labels, seconds, strict=True)
        if span[0] <= time <= span[1]
    ]


@cache
def _levels(highest: float) -> list[float]:
    return list(MaxNLocator(3, steps=[1, 2, 2.5, 5, 10]).tick_values(0, highest or 1))


def _chart(trend: Trend, span: tuple[float, float]) -> dict[str, Any]:
    highest = max(max(values, default=0) for _, values in (trend.stopped, *trend.curves.values()))
    guides = {
        name: curve
        for name, curve in trend.guides.items()
        if name != "zone D" or min(curve[1]) <= _MOST_HEADROOM * highest
    }
    highest = max([highest, *(np.median(values) for _, values in guides.values())])
    levels = _levels(float(f"{1.05 * highest:.2g}"))

    def up(values: Any) -> Any:
        return (
            np.rint(HEIGHT * (1 - np.minimum(np.divide(values, levels[-1]), 1)))
            .astype(int)
            .tolist()
        )

    def places(curve: Curve) -> str:
        return " ".join(map("{},{}".format, _across(curve[0], span), up(curve[1]), strict=True))

    return {
        "title": trend.title,
        "levels": list(zip(up(levels), (f"{level:g}" for level in levels), strict=True)),
        "guides": {name: places(curve) for name, curve in guides.items()},
        "curves": {name: places(curve) for name, curve in trend.curves.items()},
        "stopped": places(trend.stopped).split(),
        "dotted": all(len(times) < _MOST_DOTTED for times, _ in trend.curves.values()),
    }


def _across(seconds: Any, span: tuple[float, float]) -> list[int]:
    return np.rint(np.interp(seconds, span, (0, WIDTH))).astype(int).tolist()
