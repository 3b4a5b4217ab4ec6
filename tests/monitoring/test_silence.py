import shutil
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from bearingdx.monitoring import rounds
from tests.monitoring.inboxes import Site, write
from tests.monitoring.plant import BEARING, FS, START, date, log, notices, pump, states

POINTS = "points: {a: {channel: 1}, b: {channel: 2}}"


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path, BEARING)


def until(site, asset, days_ago, first=0, **sizes):
    start = datetime.now(UTC) - timedelta(days=days_ago, hours=4)
    log(site.inbox / asset, [pump(seed + first, **sizes) for seed in range(4)], start=start)


def wait(monkeypatch, **span):
    class Later(datetime):
        @classmethod
        def now(cls, zone):
            return datetime.now(zone) + timedelta(**span)

    monkeypatch.setattr(rounds, "datetime", Later)


def test_a_logger_that_stops_is_silent_once_and_again_after_it_has_come_back(site, monkeypatch):
    until(site, "live", 0)
    until(site, "dead", 5)
    assert states(site) == states(site) == {"dead": "silent", "live": "healthy"}
    until(site, "dead", 0, first=4)
    assert set(states(site).values()) == {"healthy"}
    wait(monkeypatch, days=2)
    assert set(states(site).values()) == {"silent"}
    assert sorted(notices(site, "asset", "kind", "stands")) == [
        ("dead", "silent", False),
        ("dead", "silent", True),
        ("live", "silent", True),
    ]


def test_an_alarm_outranks_the_silence_but_both_are_told(site):
    until(site, "pump", 5, outer=0.7)
    for path in (site.inbox / "pump").iterdir():
        date(path, datetime.now(UTC) - timedelta(days=5))
    assert (states(site), notices(site, "kind")) == ({"pump": "alarm"}, [("bearing",), ("silent",)])


def test_an_archive_is_not_silent_until_nothing_more_arrives(site, monkeypatch):
    until(site, "pump", 400)
    assert states(site) == {"pump": "healthy"}
    wait(monkeypatch, hours=30)
    assert states(site) == {"pump": "silent"}
    write(site.inbox / "pump/asset.yaml", "silent_after_hours: 48")
    assert states(site) == {"pump": "healthy"}


def test_a_dead_channel_silences_its_point_and_a_dead_logger_is_told_once(site):
    write(site.inbox / "rig/asset.yaml", POINTS)
    log(site.inbox / "rig", [np.c_[pump(0), pump(1)]])
    log(site.inbox / "rig", [np.c_[pump(seed), np.zeros(2 * FS)] for seed in (2, 3, 4)], 1)
    write(site.inbox / "twin/asset.yaml", POINTS)
    log(site.inbox / "twin", [np.c_[pump(0), pump(1)], *[np.zeros((2 * FS, 2))] * 3])
    assert [name for name, state in states(site).items() if state != "silent"] == ["rig (a)"]
    assert sorted(notices(site, "asset", "point")) == [("rig", "b"), ("twin", "")]


def test_a_stop_is_no_silence_until_it_has_lasted_a_month(site):
    def idle(days):
        for day in days:
            noise = np.random.default_rng(day).normal(0, 0.001, 2 * FS)
            log(site.inbox / "pump", [noise], start=START + timedelta(days=day))
        return states(site)["pump"]

    log(site.inbox / "pump", [pump(0)])
    assert (idle([5, 10, 15, 20]), idle([35])) == ("inconclusive", "silent")


def test_a_flickering_last_bit_is_a_stop_for_a_night_and_then_a_dead_sensor(site):
    flicker = np.random.default_rng(0).integers(2, size=(26, FS)) / 1000
    log(site.inbox / "pump", [pump(0), *flicker[:14]])
    assert states(site) == {"pump": "inconclusive"}
    log(site.inbox / "pump", flicker[14:], 15)
    assert states(site) == {"pump": "silent"}


def test_a_folder_that_goes_is_told_once(site):
    log(site.inbox / "pump", [pump(0)])
    site.round()
    shutil.rmtree(site.inbox / "pump")
    assert states(site) == states(site) == {"pump": "retired"}
    assert notices(site, "kind", "reason") == [("silent", "it is no longer in the inbox")]
