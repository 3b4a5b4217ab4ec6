"""Level alarms, on generated fans and pumps."""

import numpy as np
import pytest

from tests.monitoring.inboxes import Site, write
from tests.monitoring.plant import BEARING, FS, LEVELS, fan, log, notices, pump, states


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path, LEVELS)


def run(site, velocities, first=0, rpm=1480):
    """A velocity of 0 is a stopped machine."""
    log(site.inbox / "fan", [fan(v, seed, rpm) for seed, v in enumerate(velocities, first)], first)
    return site.round().conditions[0]


def test_a_sustained_rise_alarms_without_bearing_or_speed_and_notifies_as_it_worsens(site):
    assert run(site, [1] * 6 + [4, 1, 2.5, 2.5]).state == "inconclusive"
    condition = run(site, [2.5], 10)
    assert (condition.state, condition.severity, condition.since.hour) == ("alarm", "slight", 8)
    assert "2.5 times its baseline" in condition.why
    run(site, [2.6, 0, 0, 0, 0], 11)
    condition = run(site, [25], 16)
    assert notices(site, "kind", "severity", "worsens") == [
        ("level", "slight", False),
        ("level", "severe", True),
    ]
    assert "stop the machine" in condition.action
    assert "rose by" in condition.rate
    assert run(site, [1, 1, 1], 17).state != "alarm"


@pytest.mark.parametrize(
    ("machine", "velocity", "alarms"),
    [("medium-rigid", 5, True), ("large-flexible", 10, False), (None, 10, False), (None, 12, True)],
)
def test_zone_d_alarms_at_once_and_needs_no_baseline(site, machine, velocity, alarms):
    log(site.inbox / "fan", [fan(velocity, 0)])
    assert (states(site, machine=machine)["fan"] == "alarm") == alarms


def test_a_creeping_rise_does_not_lift_its_own_baseline(site):
    assert run(site, np.geomspace(1, 3.5, 25)).state == "alarm"


def test_starts_stops_and_a_run_up_raise_nothing(site):
    run(site, [0] * 12 + [3] * 5 + [0] * 4 + [3] * 4)
    log(site.inbox / "fan", [fan(30, 99) * np.linspace(0.1, 1, FS)], 25)
    condition = run(site, [3, 0], 26)
    assert (condition.alarms, notices(site)) == ([], [])
    assert condition.levels["velocity_rms"] == pytest.approx(3, rel=0.05)
    assert len(condition.trends[0].stopped[0]) == 17


def test_each_speed_has_its_baseline_and_a_new_speed_hides_no_rise(site):
    run(site, [1] * 8, rpm=900)
    run(site, [2.8] * 8, 8, rpm=1500)
    run(site, [1] * 4, 16, rpm=900)
    assert notices(site) == []
    assert run(site, [7] * 12, 20, rpm=1200).state == "alarm"


def test_a_speed_that_the_files_state_is_used_too(tmp_path):
    site, rng = Site(tmp_path, LEVELS), np.random.default_rng(0)
    (site.inbox / "fan").mkdir()
    for number, (rpm, size) in enumerate([(900, 0.1)] * 5 + [(1800, 0.4)] * 5 + [(900, 0.4)] * 3):
        np.savez(site.inbox / f"fan/{number}.npz", a=rng.normal(0, size, 2000), rpm=rpm)
    site.round()
    assert notices(site, "file") == [("12.npz",)]


def test_a_repair_resets_the_baseline(site):
    assert run(site, [1] * 5 + [3] * 8).state == "alarm"
    write(site.inbox / "fan/asset.yaml", "repaired: 2024-03-01 09:00")
    assert site.round().conditions[0].state != "alarm"
    assert run(site, [7] * 3, 13).state == "alarm"
    assert len(notices(site)) == 2


def test_growth_finds_a_defect_that_no_single_recording_names(tmp_path):
    site = Site(tmp_path, BEARING)
    signals = [pump(seed, outer=0.18 * (seed >= 6)) for seed in range(9)]
    log(site.inbox / "grown", signals)
    log(site.inbox / "always so", [pump(seed, outer=0.18) for seed in range(9)])
    grown, same = site.round().conditions
    assert set(site.rows.verdict) == {"healthy"}
    assert (grown.asset, grown.state, grown.severity) == ("grown", "alarm", "slight")
    assert (grown.faults, same.state) == (["outer"], "healthy")


def with_tone(signal, hertz, size):
    return signal + size * np.sin(2 * np.pi * hertz * np.arange(FS) / FS)


def test_noise_that_buries_the_shafts_line_is_no_change_of_speed(site):
    noises = np.random.default_rng(0).normal(size=(16, FS)) * np.repeat([0.03, 0.6], 8)[:, None]
    log(site.inbox / "fan", [with_tone(fan(0.5, 0) + noise, 173, 0.15) for noise in noises])
    assert states(site) == {"fan": "alarm"}


def test_a_neighbours_steady_tone_hides_no_change_of_speed(site):
    signals = [fan(1, s, 1000) if s < 8 else fan(2.2, s) for s in range(16)]
    log(site.inbox / "fan", [with_tone(each, 9, 0.001) for each in signals])
    (condition,) = site.round().conditions
    assert (condition.alarms, condition.why[-19:]) == ([], "within their limits")


def test_slowing_down_clears_no_alarm(site):
    run(site, [1.5] * 6 + [5] * 3)
    assert run(site, [2] * 6, 9, rpm=1000).state == "alarm"
    run(site, [5] * 3, 15)
    assert len(notices(site)) == 1


def test_a_machine_at_rest_that_hears_its_neighbour_has_not_recovered(tmp_path):
    site = Site(tmp_path, BEARING)
    log(site.inbox / "bad", [pump(s, outer=0.6 * (s > 2)) for s in range(6)])
    log(site.inbox / "sound", [pump(s) for s in range(6)])
    for asset in ("bad", "sound"):
        log(site.inbox / asset, [0.15 * pump(s) for s in range(6, 30)], 6)
    log(site.inbox / "sound", [pump(s) for s in range(30, 33)], 30)
    assert states(site) == {"bad": "alarm", "sound": "healthy"}


def test_a_repair_ends_a_bearings_alarm_and_late_files_from_before_it_raise_none(tmp_path):
    site = Site(tmp_path, f"{BEARING}repaired: 2024-03-01")
    log(site.inbox / "pump", [pump(s, outer=0.6) for s in range(3)], 10)
    assert states(site) == {"pump": "alarm"}
    log(site.inbox / "pump", [pump(3)], 30)
    assert states(site) == {"pump": "healthy"}
    log(site.inbox / "pump", [pump(s, outer=0.6) for s in range(4, 7)], 0)
    assert states(site) == {"pump": "healthy"}
    log(site.inbox / "pump", [pump(s, outer=0.6) for s in range(7, 10)], 31)
    assert (states(site), notices(site, "stands")) == ({"pump": "alarm"}, [(False,), (True,)])


def test_a_corrected_unit_is_no_rise(site):
    log(site.inbox / "fan", [fan(2, s) for s in range(5)])
    site.round(unit="m/s2")
    assert run(site, [2] * 4, 5).alarms == []


def test_a_long_rise_does_not_turn_the_first_readings_into_a_stop(site):
    assert run(site, [1] * 3 + [9] * 12).state == "alarm"
