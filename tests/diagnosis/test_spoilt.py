"""A spoilt recording gets the right verdict or none, and then the true reason."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.signal import iirpeak, lfilter

from bearingdx import diagnose
from bearingdx.signal.sensor import sensor_trouble
from bearingdx.studies.known_cases import find_cases
from bearingdx.studies.made_cases import SPOILT
from tests.machines import machine


def reason_or_right(recording, truth):
    found = diagnose(recording)
    assert found.verdict == "inconclusive" or (found.faults or [found.verdict]) == [truth]
    return found.reason if found.verdict == "inconclusive" else "right"


@settings(max_examples=25)
@given(st.floats(0.5, 2), st.sampled_from(["inner", "outer", "ball", "cage"]))
def test_no_wrong_speed_gives_a_wrong_verdict(factor, part):
    reason = reason_or_right(replace(machine(part), rpm=1480 * factor), part)
    assert reason == "right" or "speed" in reason


def test_the_reason_gives_the_speed_that_the_lines_fit():
    assert "fit 1480 rpm better than the 1235" in diagnose(machine(), rpm=1235).reason


@pytest.mark.parametrize(
    ("way", "words"),
    [("61 %", "61 % of the samples are clipped"), ("8 zeros", "samples are missing")],
)
def test_lost_samples_are_never_healthy(way, words):
    (spoil,) = (SPOILT[each] for each in SPOILT if each.startswith(way))
    assert words in diagnose(spoil(machine())).reason


def test_a_held_value_is_a_gap_too():
    signal = machine().signal.reshape(-1, 1000).copy()
    signal[:, 1:9] = signal[:, :1]
    assert "samples are missing" in sensor_trouble(signal.ravel())


@settings(max_examples=20)
@given(st.floats(1.5, 30), st.integers(1, 4), st.floats(0, 40))
def test_a_coarse_converter_leaves_no_gaps(gain, repeats, shaft):
    signal = np.rint(gain * machine("outer", shaft=shaft).signal).repeat(repeats)
    assert sensor_trouble(signal) is None


@pytest.mark.parametrize("rpm", [1480, 1500, 3000])
@pytest.mark.parametrize("error", [0.97, 1, 1.03])
def test_a_dominant_first_harmonic_gives_the_speed_even_at_the_mains_frequency(rpm, error):
    fault = machine("outer", rpm=rpm, shaft=0)
    tone = 30 * np.sin(2 * np.pi * rpm / 60 * np.arange(fault.signal.size) / fault.fs)
    found = diagnose(replace(fault, signal=fault.signal + tone), rpm=rpm * error)
    assert (found.faults, found.rpm) == (["outer"], pytest.approx(rpm, rel=0.0005))


def test_a_machine_that_vibrates_is_not_said_to_have_stopped():
    noise = machine(shaft=0)
    assert (
        "may have stopped" in diagnose(replace(noise, signal=noise.signal / 100, unit="g")).reason
    )
    assert "it vibrates" in diagnose(replace(noise, signal=0.43 * noise.signal, unit="g")).reason


@pytest.mark.parametrize("gain", [1, 3, 10, 30])
def test_a_strong_defect_is_not_taken_for_a_shaft_at_half_its_rate(gain):
    sound = machine(shaft=0.05)
    fault = machine("outer", shaft=0.05, jitter=0.001, orders={"outer": 3.585})
    signal = sound.signal + gain * (fault.signal - sound.signal)
    assert diagnose(replace(sound, signal=signal), "6205").faults == ["outer"]


def test_a_two_pole_motor_is_not_mistaken_for_hum():
    assert diagnose(machine("outer", rpm=3006, orders={"outer": 3.585}), "6205").faults == ["outer"]
    sound = machine(rpm=2998)
    ringing = sound.signal + 5 * lfilter(*iirpeak(0.4, 5), machine(seed=1, shaft=0).signal)
    assert diagnose(replace(sound, signal=ringing, unit="g")).verdict == "healthy"
    assert "cannot be told from hum" in diagnose(replace(sound, signal=ringing)).reason


def test_the_silence_between_impacts_is_no_gap():
    fault, sound = machine("outer", rpm=300, seconds=6), machine(rpm=300, seconds=6)
    assert sensor_trouble(np.rint(9 * (fault.signal - sound.signal) + 0.1 * sound.signal)) is None


def test_a_fast_shaft_needs_a_band_as_wide_as_its_harmonics():
    assert "below 6635 Hz" in diagnose(machine(rpm=5500, fs=6000)).reason


def test_one_race_does_not_pass_for_the_other_at_the_wrong_number_of_poles(real_cwru):
    for case in find_cases(real_cwru.parent):
        if case.group == "hit_sm" and case.truth != "healthy":
            factor = 1.5 if case.truth == "inner" else 2 / 3
            reason_or_right(replace(*case.read(), rpm=case.rpm * factor), case.truth)


def test_spoilt_public_recordings(real_cwru):
    names = {"97.mat", "105.mat", "130.mat", "209.mat", "222.mat", "OuterRaceFault_vload_1.mat"}
    cases = [case for case in find_cases(real_cwru.parent) if case.name in names]
    assert len(cases) == len(names)
    for case in cases:
        (recording,) = case.read()
        for way, spoil in SPOILT.items():
            reason = reason_or_right(spoil(recording), case.truth)
            assert "stopped" not in reason, (case.name, way)
            if way.startswith(("Speed stated 3", "One spike")):
                assert reason == "right", (case.name, way)
