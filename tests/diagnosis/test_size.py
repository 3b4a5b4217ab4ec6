"""Depth, severity and levels: how large a defect is, beside whether its lines exist."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.signal import fftconvolve, resample_poly

from bearingdx import InputError, Recording, diagnose
from bearingdx.diagnosis.evidence import FAULT, SIGNIFICANT
from tests.machines import ORDERS, machine

OUTER_HZ = ORDERS["outer"] * 1480 / 60


def modulated(depth, seconds=3):
    """Noise whose power has three harmonics of the outer order, each of this depth."""
    noise, sound = machine(shaft=0, seconds=seconds), machine(seconds=seconds)
    phases = 2 * np.pi * OUTER_HZ * np.arange(noise.signal.size) / noise.fs
    power = 1 + depth * sum(np.cos(k * phases) for k in (1, 2, 3))
    return replace(sound, signal=sound.signal + noise.signal * (np.sqrt(power) - 1))


@pytest.mark.parametrize("depth", [0.15, 0.35, 0.7])
@pytest.mark.parametrize("seconds", [3, 20])
def test_depth_is_that_of_the_modulation_however_long_the_recording(depth, seconds):
    found = diagnose(modulated(depth, seconds))
    assert found.evidence["outer"].depth == pytest.approx(depth, rel=0.15)


def test_faint_lines_are_healthy_and_stay_in_the_evidence():
    found = diagnose(modulated(0.15, 20))
    outer = found.evidence["outer"]
    assert (found.verdict, found.severity, outer.score < FAULT) == ("healthy", None, True)
    assert (outer.significance > 5 * SIGNIFICANT, "clear lines" in outer.note) == (True, True)
    assert outer.found_hz == pytest.approx(OUTER_HZ, rel=0.001)


def test_severity_rises_with_depth_and_with_what_the_defect_shakes():
    slight = modulated(0.35)
    fault, sound = machine("outer"), machine()
    moderate = replace(fault, signal=sound.signal + 0.5 * (fault.signal - sound.signal))
    phases = 2 * np.pi * OUTER_HZ * np.arange(slight.signal.size) / slight.fs
    shaking = replace(
        slight, signal=slight.signal + sum(np.cos(k * phases) / 3 for k in range(1, 5))
    )
    found = [diagnose(each) for each in (slight, moderate, shaking)]
    assert [each.severity for each in found] == ["slight", "moderate", "severe"]
    assert len({each.action for each in found}) == 3


def test_severity_does_not_depend_on_the_sampling_rate():
    fault, sound = machine("outer"), machine()
    signal = sound.signal + 0.8 * (fault.signal - sound.signal)
    hiss = np.random.default_rng(1).normal(size=8 * signal.size)
    fast = replace(sound, signal=resample_poly(signal, 8, 1) + hiss, fs=8 * sound.fs)
    assert diagnose(fast).severity == diagnose(replace(sound, signal=signal)).severity == "moderate"


def test_plain_impacts_on_a_slow_shaft_are_not_health():
    found = diagnose(machine("outer", rpm=30, seconds=60, fs=16_000, jitter=0.001))
    assert (found.verdict, "so slow a shaft" in found.reason) == ("inconclusive", True)
    assert diagnose(machine(rpm=30, seconds=60, fs=4000)).verdict == "healthy"


def test_a_sound_bearing_on_a_shaking_machine_gets_one_next_step():
    action = diagnose(replace(machine(), unit="g"), machine="medium-rigid").action
    assert ("find the cause now" in action, "usual interval" in action) == (True, False)


def test_a_machine_in_zone_d_makes_any_fault_severe():
    shaking = replace(modulated(0.35), unit="g")
    found = diagnose(shaking, machine="Medium Rigid")
    assert (found.levels.zone, found.severity) == ("D", "severe")
    assert (diagnose(shaking).levels.zone, diagnose(shaking).severity) == (None, "slight")
    with pytest.raises(InputError, match="medium-rigid"):
        diagnose(shaking, machine="medium")


@pytest.mark.parametrize(("rpm", "velocity", "zone"), [(1500, 2, "B"), (300, 5**0.5 * 2, "C")])
def test_even_an_inconclusive_result_has_its_levels(rpm, velocity, zone):
    time = np.arange(3 * 8000) / 8000
    signal = 7 + 2**0.5 * (2 * np.sin(2 * np.pi * 50 * time) + 4 * np.sin(2 * np.pi * 5 * time))
    found = diagnose(
        Recording(signal, 8000, rpm=rpm, unit="mm/s"), {"outer": 99}, machine="medium-rigid"
    )
    assert (found.verdict, found.levels.zone) == ("inconclusive", zone)
    measured = (found.levels.rms, found.levels.peak, found.levels.velocity_rms)
    assert measured == pytest.approx((20**0.5, 6 * 2**0.5, velocity), rel=0.01)


@pytest.mark.parametrize(("order", "faults"), [(ORDERS["ball"], ["ball"]), (9.1, [])])
def test_bursts_of_impacts_are_a_ball_only_at_its_rate(order, faults):
    sound, rng = machine(seconds=8), np.random.default_rng(0)
    gap = sound.fs * 60 / 1480 / order
    at = rng.uniform(0, sound.signal.size - 4 * gap, (90, 1)) + gap * np.arange(3)
    strikes = np.bincount(at.astype(int).ravel(), rng.lognormal(3, 0.3, at.size), sound.signal.size)
    ring = np.exp(-np.arange(200) / 12) * np.sin(0.5 * np.pi * np.arange(200))
    found = diagnose(
        replace(sound, signal=sound.signal + fftconvolve(strikes, ring)[: strikes.size])
    )
    assert (found.faults, "in bursts" in found.reason) == (faults, bool(faults))
    assert found.verdict != "healthy"
