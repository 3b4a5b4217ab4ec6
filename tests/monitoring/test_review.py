"""One asset's trouble stops no other, and a kept review is never stale."""

import shutil

import pandas as pd
import pytest

from bearingdx.monitoring import review
from tests.monitoring.inboxes import write
from tests.monitoring.plant import notices, states


def test_a_truncated_history_stops_only_its_asset_whose_alarm_still_stands(site):
    site.days("pump", ["outer"] * 3)
    site.days("mill", ["healthy"])
    site.round()
    for path in (site.out / "history").iterdir():
        path.write_bytes(path.read_bytes()[:500])
    site.days("fan", ["inner"] * 3)
    fleet = site.round()
    assert states(site) == {"fan": "alarm", "pump": "alarm", "mill": "silent"}
    assert (len(fleet.problems()), fleet.troubled) == (2, True)
    assert {("fan", "bearing"), ("mill", "silent")} <= set(notices(site, "asset", "kind"))


def test_a_crash_in_one_asset_stops_no_other(site, monkeypatch):
    def assess(rows, *arguments, sound=review.assess):
        return 1 / 0 if (rows.asset == "a").any() else sound(rows, *arguments)

    site.days("a", ["healthy"])
    site.days("b", ["outer"] * 3)
    monkeypatch.setattr(review, "assess", assess)
    fleet = site.round()
    assert (notices(site, "asset"), list(fleet.problems().values())) == ([("b",)], [["a"]])


def test_an_asset_whose_settings_break_is_no_longer_healthy(site):
    site.days("pump", ["healthy"])
    site.round()
    write(site.inbox / "pump/asset.yaml", "rpm: fast")
    assert states(site) == {"pump": "silent"}


@pytest.mark.parametrize("damage", [lambda path: path.write_text("[{"), lambda path: path.unlink()])
def test_alarms_that_stand_are_noticed_again_if_their_record_is_lost(site, damage):
    site.days("pump", ["outer"] * 3)
    site.round()
    damage(site.out / "alarms.json")
    site.round()
    assert notices(site, "asset", "state") == [("pump", "new")]


def test_a_kept_review_gives_the_same_report_and_opens_no_history(site, monkeypatch):
    def tables():
        site.round()
        return [
            pd.read_csv(site.out / f"tables/{each}.csv").to_csv() for each in ("points", "alarms")
        ]

    site.days("pump", ["healthy"] * 3 + ["outer"] * 3 + ["stopped"])
    write(site.inbox / "pump/cut.npy", b"\x93NUMPY")
    first = tables()
    with monkeypatch.context() as patch:
        patch.delattr(review, "History")
        assert tables() == first
    shutil.rmtree(site.out / ".seen")
    assert tables() == first
    write(site.inbox / "pump/asset.yaml", "alarm_after: 4")
    assert states(site) == {"pump": "suspect"}
