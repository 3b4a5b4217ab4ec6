"""What arrived last counts, whatever its stamp says."""

import random
from datetime import UTC, datetime, timedelta

import pytest

from tests.monitoring.inboxes import Site, record
from tests.monitoring.plant import START, date, notices, states


def deliver(site, first, states_, seed, *, dated=False):
    for count, state in enumerate(states_):
        time = first + timedelta(hours=count)
        path = record(site.inbox / f"pump/{time:%Y%m%d_%H%M%S}.npy", state, seed + count)
        if dated:
            date(path, time)


@pytest.mark.parametrize("dated", [False, True], ids=["names", "names and file dates"])
@pytest.mark.parametrize("between", [False, True], ids=["one round", "two rounds"])
@pytest.mark.parametrize(
    ("sound", "faulty"), [(2024, 2000), (datetime.now().year + 4, 2024)], ids=["reset", "ahead"]
)
def test_a_wrong_clock_hides_no_alarm_and_is_named(site, sound, faulty, between, dated):
    deliver(site, START.replace(year=sound), ["healthy"] * 3, 1, dated=dated)
    if between:
        assert states(site) == {"pump": "healthy"}
    deliver(site, START.replace(year=faulty), ["outer"] * 6, 4, dated=dated)
    fleet = site.round()
    assert (fleet.conditions[0].state, notices(site, "cleared")) == ("alarm", [(None,)])
    assert "logger's clock" in fleet.describe()
    deliver(site, START.replace(year=faulty, day=2), ["healthy"] * 3, 10, dated=dated)
    assert (states(site, redo=True), len(notices(site))) == ({"pump": "healthy"}, 1)


def test_a_clock_that_is_set_back_raises_an_alarm_but_old_files_clear_none(site):
    deliver(site, START, ["healthy"] * 3, 1)
    site.round()
    deliver(site, START - timedelta(days=30), ["outer"] * 3, 4)
    assert states(site) == {"pump": "alarm"}
    deliver(site, START + timedelta(days=1), ["outer"] * 3, 7)
    site.round()
    before = notices(site, "id", "stands")
    deliver(site, START - timedelta(days=400), ["healthy"] * 4, 10)
    assert (states(site), notices(site, "id", "stands")) == ({"pump": "alarm"}, before)


@pytest.mark.parametrize(
    "pattern",
    ["2024-12-01/rec_{}.npy", "rec_{}.npy", "SN20190314_{}.npy", "SN20190314_2024-03-01_{}.npy"],
)
@pytest.mark.parametrize("is_failing", [True, False])
def test_numbered_files_count_in_order_of_number_however_they_are_uploaded(
    site, pattern, is_failing
):
    for second, number in enumerate(sorted(range(1, 15), key=str)):
        state = "outer" if (number > 9) == is_failing else "healthy"
        path = record(site.inbox / "pump" / pattern.format(number), state, number)
        date(path, datetime(2024, 12, 2, 8, 0, second, tzinfo=UTC))
    assert states(site) == {"pump": "alarm" if is_failing else "healthy"}
    assert list(site.rows.file) == [pattern.format(number) for number in range(1, 15)]


def test_a_serial_number_is_no_date_if_its_files_are_written_days_apart(site):
    for day, name in enumerate("zyxwvu"):
        path = record(site.inbox / f"SN20190314 {name}.npy", "outer" if day > 2 else "healthy", day)
        date(path, START + timedelta(days=day))
    (condition,) = site.round().conditions
    assert (condition.state, condition.since) == ("alarm", START + timedelta(days=3))


@pytest.mark.parametrize("seed", range(3))
def test_the_order_in_which_a_folder_is_copied_changes_nothing(tmp_path, seed):
    site, days = Site(tmp_path), list(enumerate(["outer"] * 4 + ["healthy"] * 3, 1))
    for day, state in random.Random(seed).sample(days, len(days)):
        site.days("pump", [state], first=day)
    (condition,) = site.round().conditions
    assert (condition.state, condition.clock) == ("healthy", None)


def test_a_logger_that_overwrites_one_file_has_each_of_its_alarms(site):
    for seed, state in enumerate(["severe outer", "healthy", "severe outer"]):
        date(record(site.inbox / "latest.npy", state, seed), START)
        site.round(alarm_after=1)
    assert notices(site, "stands") == [(False,), (True,)]


@pytest.mark.parametrize(("year", "dated"), [(1970, True), (1980, True), (2020, False)])
def test_a_clock_that_restarts_in_another_year_hides_no_alarm_in_one_round(site, year, dated):
    deliver(site, START, ["healthy"] * 4, 1, dated=dated)
    deliver(site, START.replace(year=year), ["outer"] * 4, 5, dated=dated)
    (condition,) = site.round().conditions
    assert (condition.state, "clock" in condition.clock) == ("alarm", True)


@pytest.mark.parametrize(
    "names",
    [
        [f"{datetime(2026, 12, 28) + timedelta(days=day):%d.%m.%Y_%H-%M}" for day in range(8)],
        [f"SN20190412_{number:04}" for number in range(96, 104)],
    ],
)
def test_names_that_mislead_keep_the_order_in_which_they_were_written(site, names):
    for number, name in enumerate(names):
        path = record(site.inbox / f"{name}.npy", "outer" if number > 3 else "healthy", number)
        date(path, START + timedelta(seconds=30 * number))
    assert states(site) == {"inbox": "alarm"}
    assert list(site.rows.file) == [f"{name}.npy" for name in names]


def test_an_alarm_worsens_though_the_clock_was_set_back(site):
    deliver(site, START, ["healthy"] * 3 + ["outer"] * 3, 1)
    site.round()
    deliver(site, START - timedelta(days=3), ["severe outer"], 7)
    site.round()
    assert notices(site, "severity", "cleared") == [("moderate", None), ("severe", None)]
