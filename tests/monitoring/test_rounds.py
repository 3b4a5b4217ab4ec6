"""No alarm is lost to the way in which an inbox is laid out, moved or mounted."""

import ntpath
import shutil

import numpy as np
import pytest

from bearingdx import InputError
from bearingdx.monitoring.monitor import Monitor
from bearingdx.monitoring.outbox import Outbox
from bearingdx.monitoring.rounds import make_round


def states(site, **options):
    return {each.asset: each.state for each in site.round(**options).conditions}


def test_machines_below_a_hall_stay_apart_and_their_months_do_not(site):
    site.days("hall/P-101.M/2024/March", ["outer"] * 2)
    site.days("hall/P-101.M/week 10", ["outer"], first=3)
    site.days("hall/fan", ["healthy"] * 3)
    assert states(site) == {"hall/P-101.M": "alarm", "hall/fan": "healthy"}


def test_an_unmounted_inbox_is_an_error_and_retires_nothing(site):
    site.days("pump", ["outer"])
    site.round()
    shutil.rmtree(site.inbox)
    site.inbox.mkdir()
    with pytest.raises(InputError, match="is it mounted"):
        site.round()


def test_another_inbox_of_the_same_name_does_not_take_over_the_default_folder(site, monkeypatch):
    monkeypatch.chdir(site.inbox.parent)
    make_round(Monitor.plan(site.inbox, None, {}, "UTC"))
    other = site.inbox.parent / "elsewhere/inbox"
    other.mkdir(parents=True)
    shutil.rmtree(site.inbox)
    with pytest.raises(InputError, match="holds the history of"):
        Monitor.plan(other, None, {}, "UTC")


def test_an_old_notice_does_not_stand_for_a_later_alarm(site):
    site.days("pump", ["outer"] * 3)
    site.round()
    for folder in (site.out / "history", site.inbox / "pump"):
        shutil.rmtree(folder)
    site.days("pump", ["outer"] * 3, first=20)
    site.round()
    assert [notice.raised.day for notice in Outbox(site.out).notices] == [3, 22]


def test_a_redone_alarm_that_names_another_part_is_sent_again(site):
    site.days("pump", ["outer"] * 3)
    site.round(orders="inner=3.585")
    site.round(redo=True)
    site.round(redo=True)
    assert [notice.faults for notice in Outbox(site.out).notices] == [["inner"], ["outer"]]


def test_a_sensor_that_has_died_is_not_healthy(site):
    site.days("pump", ["healthy"])
    for day in range(2, 5):
        np.save(site.inbox / f"pump/2024-03-0{day}_12-00.npy", np.full(12_000, day))
    assert states(site) == {"pump": "silent"}


def test_an_inconclusive_point_says_why(site):
    site.days("pump", ["outer"])
    assert "pump: inconclusive (it lasts 1 s, too short" in site.round(rpm=30).describe()


def test_the_inbox_may_lie_on_another_drive_than_the_history(site, monkeypatch):
    def as_on_windows(path, start):
        return ntpath.relpath("D:/inbox", "C:/out")

    site.days("pump", ["outer"] * 3)
    monkeypatch.setattr("bearingdx.monitoring.monitor.os.path.relpath", as_on_windows)
    assert states(site) == states(site) == {"pump": "alarm"}
