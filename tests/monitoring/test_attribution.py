"""Which point is the source, on generated machines and on bearings that were run to failure."""

import shutil
from datetime import UTC, datetime

import numpy as np

from tests.monitoring.inboxes import Site, write
from tests.monitoring.plant import BEARING, log, notices, pump, states

POINTS = f"{BEARING}points: {{a: {{channel: 1}}, b: {{channel: 2}}}}"


def record(site, a, b, first=0):
    pairs = [np.c_[pump(seed, **a), pump(seed + 50, **b)] for seed in range(first, first + 3)]
    log(site.inbox / "rig", pairs, first)
    return states(site)


def test_a_neighbour_is_affected_until_it_has_a_fault_of_its_own(tmp_path):
    site = Site(tmp_path, POINTS)
    assert record(site, {"outer": 0.6}, {"outer": 1}) == {"rig (b)": "alarm", "rig (a)": "affected"}
    assert "Repair b first" in site.round().conditions[1].action
    assert set(record(site, {"inner": 1}, {"outer": 1}, 3).values()) == {"alarm"}
    assert [each[0] for each in notices(site, "point")] == ["b", "a"]


def test_a_point_whose_fault_outlasts_the_repair_of_the_source_has_its_own_alarm(tmp_path):
    site = Site(tmp_path, POINTS)
    record(site, {"outer": 0.6}, {"outer": 1})
    assert record(site, {"outer": 0.6}, {}, 3) == {"rig (a)": "alarm", "rig (b)": "healthy"}
    assert notices(site, "point", "stands") == [("b", False), ("a", True)]


def test_of_two_equal_points_one_keeps_the_alarm(tmp_path):
    site = Site(tmp_path, POINTS)
    for first in (0, 3, 6):
        found = record(site, {"outer": 0.7}, {"outer": 0.7}, first)
        assert sorted(found.values()) == ["affected", "alarm"]
    assert len(notices(site)) == 1


def test_on_ims_only_bearing_1_alarms_in_time_and_then_worsens(real_cwru, tmp_path):
    points = ", ".join(f"{n}: {{channel: {n}}}" for n in range(1, 5))
    site = Site(tmp_path, f"rpm: 2000\nbearing: ZA-2115\nfs: 20000\nunit: g\npoints: {{{points}}}")
    files = sorted((real_cwru.parent / "ims_hourly").rglob("2004.*"))
    for start in range(0, len(files), 4):
        for path in files[start : start + 4]:
            shutil.copy(path, site.inbox)
        if start >= 92:
            found = states(site)
    assert sorted(found.values()) == ["affected"] * 3 + ["alarm"]
    assert notices(site, "point", "faults", "severity") == [
        ("1", ["outer"], severity) for severity in ("slight", "moderate", "severe")
    ]
    (since, raised), *_ = notices(site, "since", "raised")
    assert (
        datetime(2004, 2, 15, tzinfo=UTC) <= since <= raised <= datetime(2004, 2, 16, 8, tzinfo=UTC)
    )


def test_femto_is_warned_of_before_each_end_and_not_early(real_cwru, tmp_path):
    site = Site(tmp_path, "fs: 25600\nunit: g\nchannel: 4")
    folders = sorted((real_cwru.parent / "femto").glob("Bearing*"))
    for folder in folders:
        shutil.copytree(folder, site.inbox / folder.name, ignore=shutil.ignore_patterns("temp*"))
    assert states(site) == {folder.name: "alarm" for folder in folders}
    assert len(folders) == 6
    for asset, file in notices(site, "asset", "file"):
        last = max((site.inbox / asset).iterdir()).name
        assert 0.3 < int(file[4:9]) / int(last[4:9]) < 1, asset


def test_xjtu_alarms_on_its_first_severe_reading(real_cwru, tmp_path):
    site = Site(tmp_path, "rpm: 2100\nbearing: UER204\nfs: 25600\nunit: g\nchannel: 1")
    for path in (real_cwru.parent / "xjtu_sy/35Hz12kN/Bearing1_1").iterdir():
        write(site.inbox / path.name, path.read_bytes())
    assert states(site) == {"inbox": "alarm"}
    assert notices(site, "file", "severity") == [("91.csv", "severe")]


def test_a_later_and_deeper_fault_is_not_put_down_to_a_louder_neighbour(tmp_path):
    site = Site(tmp_path, POINTS)
    pairs = [np.c_[8 * pump(s, outer=0.28), pump(s + 50, outer=0.9 * (s > 4))] for s in range(8)]
    log(site.inbox / "rig", pairs)
    assert states(site) == {"rig (a)": "alarm", "rig (b)": "alarm"}
