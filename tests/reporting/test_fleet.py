import re
from dataclasses import replace
from datetime import UTC

import numpy as np
import pandas as pd

from bearingdx.monitoring.readings import Readings
from bearingdx.monitoring.settings import Settings
from bearingdx.monitoring.trends import trends_of
from bearingdx.reporting.fleet.page import report_fleet
from tests.monitoring.inboxes import write

AWKWARD = "<script>alert(1)<script> 冷却"


def test_the_worst_come_first_and_names_stay_text(site):
    site.days("a sound", ["healthy"])
    site.days("b stopped", ["stopped"])
    site.days("c odd", ["healthy", "inner"])
    site.days(AWKWARD, ["outer"] * 3)
    write(site.inbox / AWKWARD / f"{AWKWARD}.npy", b"\x93NUMPY")
    page = site.round().report.read_text()
    assert re.findall(r"<h3 .*?>(.*): <span.*?>(\w+)", page) == [
        ("&lt;script&gt;alert(1)&lt;script&gt; 冷却", "alarm"),
        ("c odd", "suspect"),
        ("b stopped", "inconclusive"),
        ("a sound", "healthy"),
    ]
    assert "<script" not in page
    assert "from 2024-03-01 12:00, confirmed 2024-03-03 12:00." in page
    assert all(words in page for words in ("RMS (g)", "Velocity RMS (mm/s)", "truncated"))


def test_its_tables_are_csv_files_in_which_names_stay_text(site):
    site.days("=1+1", ["outer"] * 3)
    site.days("sound", ["healthy"])
    tables = site.round().report.with_name("tables")
    points, alarms = (pd.read_csv(tables / f"{name}.csv") for name in ("points", "alarms"))
    assert points[["asset", "state"]].to_numpy().tolist() == [
        ["'=1+1", "alarm"],
        ["sound", "healthy"],
    ]
    assert (alarms.asset.tolist(), "2024-03-01" in alarms.since[0]) == (["'=1+1"], True)


def test_years_of_a_large_fleet_stay_small_and_keep_their_peaks(site):
    site.days("pump", ["outer"])
    fleet, rng = site.round(), np.random.default_rng(0)
    rows = site.rows.iloc[[0] * 20_000].reset_index(drop=True)
    rows["time"] = pd.date_range("2020-01-01", periods=len(rows), freq="h", tz="UTC")
    for column in rows.select_dtypes(float):
        rows[column] = rng.random(len(rows))
    rows.loc[777, ["rms", "unit"]] = 5 * 9.80665, "m/s2"
    rows["verdict"] = "healthy"
    trends = trends_of(Readings.of(rows, Settings(), UTC))
    assert round(max(trends[0].thinned(48).curves[""][1]), 6) == 5
    long = replace(fleet.conditions[0], trends=trends, span=tuple(rows.time.iloc[[0, -1]]))
    report_fleet(replace(fleet, conditions=[long] * 260))
    assert fleet.report.stat().st_size < 4e6
    assert "Only the worst 250 are drawn" in fleet.report.read_text()


def test_it_opens_with_the_machine_to_visit_first_and_the_standing_alarms_date(site):
    site.days("fan", ["inner"] * 3)
    site.days("pump", ["inner"] * 3 + ["healthy"] * 3 + ["outer", "severe outer", "stopped"])
    fleet = site.round()
    first = re.search(r'class="first">(.*?)</div>', fleet.report.read_text(), re.S)[1]
    facts = [
        "pump",
        "6205",
        "outer race fault, severe",
        "since 2024-03-07",
        "Replace",
        "most severe",
    ]
    assert [fact for fact in facts if fact not in first] == []
    assert re.search(r"pump +alarm +severe +outer +2024-03-07", fleet.describe())
    points = pd.read_csv(site.out / "tables/points.csv")
    assert points.severity.tolist() == ["severe", "moderate"]
    assert points.action.str.contains("eplace the bearing").all()


def test_an_alarms_spectrum_outlasts_its_file_and_goes_with_the_alarm(site):
    site.days("pump", ["outer"] * 3)
    site.round()
    for path in (site.inbox / "pump").iterdir():
        path.unlink()
    assert site.round().report.read_text().count('alt="Envelope spectrum"') == 2
    site.days("pump", ["healthy"] * 3, first=4)
    assert "<img" not in site.round().report.read_text()
    assert list((site.out / "spectra").iterdir()) == []
