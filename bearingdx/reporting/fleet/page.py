"""The fleet report: its page, of which ``page.html`` is the template, and its tables."""

from dataclasses import asdict
from datetime import UTC, datetime

import pandas as pd

from bearingdx.bearing.geometry import COMPONENTS
from bearingdx.files import replace_text
from bearingdx.monitoring.fleet import Fleet
from bearingdx.monitoring.wording import headline
from bearingdx.reporting.colours import COLOURS
from bearingdx.reporting.csv_files import write_tables
from bearingdx.reporting.fleet.charts import HEIGHT, WIDTH, lay_out
from bearingdx.reporting.fleet.spectra import deciding_spectra
from bearingdx.reporting.frame import render

# These keep the page to a few megabytes.
MOST_DRAWN, _MOST_SPECTRA, _POINTS_PER_CURVE_IN_ALL = 250, 40, 12_000
_POINTS = "asset point state severity action why since source recent_faults rise rate silence clock"
_ALARMS = "asset point since raised cleared kind severity faults file reason"


def report_fleet(fleet: Fleet) -> list[str]:
    """Write the page and its tables. Returns what failed, as when a table is open in Excel."""
    failures = []
    for write in (_write_page, _write_tables):
        try:
            write(fleet)
        except OSError as error:
            path = error.filename2 or error.filename or fleet.report.parent
            failures.append(f"{path}: cannot be written ({error.strerror}); is it open elsewhere?")
    return failures


def _write_page(fleet: Fleet) -> None:
    drawn = fleet.conditions[:MOST_DRAWN]
    points = _POINTS_PER_CURVE_IN_ALL // max(1, len(drawn))
    page = render(
        "fleet/page.html",
        fleet=fleet,
        now=datetime.now(UTC),
        figures=[lay_out(condition, fleet.zone, points) for condition in drawn],
        spectra=deciding_spectra(fleet, drawn[:_MOST_SPECTRA]),
        colours=dict(zip(COMPONENTS, COLOURS, strict=False)),
        headline=headline,
        width=WIDTH,
        height=HEIGHT,
    )
    replace_text(fleet.report, page)


def _write_tables(fleet: Fleet) -> None:
    """A point's own severity takes the place of its latest row's."""
    own = _POINTS.split()
    points = [
        each.latest | {key: getattr(each, key.removeprefix("recent_")) for key in own}
        for each in fleet.conditions
    ]
    columns = list(dict.fromkeys([*own, *(key for row in points for key in row)]))
    alarms = [
        {"asset": each.asset, "point": each.point, **asdict(alarm)}
        for each in fleet.conditions
        for alarm in each.alarms
    ]
    tables = {
        "points": pd.DataFrame(points, columns=columns),
        "alarms": pd.DataFrame(alarms, columns=_ALARMS.split()),
    }
    write_tables(fleet.report.with_name("tables"), tables)
