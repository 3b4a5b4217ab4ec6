from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.signal import iirpeak, lfilter

from bearingdx import InputError, Recording, diagnose
from tests.machines import BEARING, ORDERS, machine

TIME = np.arange(48_000) / 16_000


def plus(recording, signal):
    return replace(recording, signal=recording.signal + signal)


@pytest.mark.parametrize(
    "parts", ["inner", "outer", "ball", "cage", "inner+outer", "outer+ball", "inner+cage"]
)
def test_names_each_faulty_part_and_no_other(parts):
    found = diagnose(machine(*parts.split("+")))
    assert (found.verdict, set(found.faults)) == ("fault", set(parts.split("+")))
    for part in found.faults:
        assert found.evidence[part].found_hz == pytest.approx(ORDERS[part] * 1480 / 60, rel=0.005)


@settings(max_examples=15)
@given(st.floats(0.965, 1.035), st.floats(0, 0.02), st.sampled_from(["inner", "outer"]))
def test_the_speed_may_be_off_and_the_elements_may_slip(error, slip, part):
    found = diagnose(machine(part, orders=BEARING.orders(slip=slip)), rpm=1480 * error)
    if found.faults != [part]:  # Slip can put the outer order on the fifth shaft harmonic.
        assert abs(BEARING.orders(slip=slip)[part] - 5) < 0.03
        assert found.verdict == "inconclusive"
    assert found.rpm_refined
    assert found.rpm == pytest.approx(1480, rel=0.004)


def test_a_defect_that_does_not_slip_at_all_is_found_too():
    assert diagnose(machine("outer", jitter=0, rpm=60 * 16_000 / 130 / ORDERS["outer"])).faults == [
        "outer"
    ]


def test_three_times_outer_is_not_taken_for_twice_inner():
    orders = {"inner": 5.4152, "outer": 3.5848, "ball": 4.7135, "cage": 0.39828}
    for part in ("inner", "outer"):
        assert diagnose(machine(part, orders=orders), "6205").faults == [part]


@pytest.mark.parametrize("gain", [1e-12, -3, 1e9])
def test_gain_and_offset_change_nothing(gain):
    plain = machine("inner")
    found = diagnose(replace(plain, signal=gain * (plain.signal + 500)))
    assert found.faults == ["inner"]
    assert found.evidence["inner"].harmonics == pytest.approx(
        diagnose(plain).evidence["inner"].harmonics, rel=0.01
    )


def test_a_long_recording_is_taken_in_pieces():
    found = diagnose(machine("ball", seconds=50, fs=8000))
    assert found.faults == ["ball"]
    assert found.spectra.turns < 512


@settings(max_examples=25)
@given(st.integers(0, 10**6), st.floats(600, 2900), st.floats(0, 3), st.floats(0, 0.9))
def test_a_sound_machine_is_never_called_faulty(seed, rpm, shaft, rub):
    sound = machine(rpm=rpm, seed=seed, shaft=shaft)
    rubbing = sound.signal * (1 + rub * np.cos(np.pi * rpm / 60 * TIME) ** 40)
    assert diagnose(replace(sound, signal=rubbing)).faults == []


def test_a_sound_machine_is_healthy():
    assert {diagnose(machine(seed=seed)).verdict for seed in range(5)} == {"healthy"}


def test_pulses_of_the_mains_at_a_defects_rate_are_not_a_fault_and_not_health():
    rpm = 6000 / ORDERS["outer"]
    sound = machine(rpm=rpm)
    pulsed = sound.signal * (1 + 3 * np.cos(np.pi * 100 * TIME) ** 60)
    found = diagnose(replace(sound, signal=pulsed))
    assert (found.verdict, "mains" in found.reason) == ("inconclusive", True)


def test_impacts_of_another_bearing_are_not_health():
    found = diagnose(machine("outer", orders={"outer": 3.7}))
    assert (found.verdict, "at 91." in found.reason) == ("inconclusive", True)


NOISE = np.random.default_rng(0).normal(size=TIME.size)
HUM = sum(3 / k * np.sin(2 * np.pi * 49.95 * k * TIME) for k in range(1, 8))


@pytest.mark.parametrize(
    ("signal", "options", "words"),
    [
        (NOISE, {}, "may have stopped"),
        (lfilter([1], [1, -0.9], NOISE) + HUM, {}, "may have stopped"),
        (NOISE + HUM, {"rpm": 2990}, "mains"),
        (lfilter(*iirpeak(0.4, 5), NOISE) + NOISE / 50, {}, "may have stopped"),
        (
            NOISE / 9 + lfilter(*iirpeak(0.4, 5), 99 * np.diff(TIME * 100.03 // 1, prepend=0)),
            {},
            "mains",
        ),
        (machine(fs=3000).signal, {"fs": 3000}, "misses most impacts"),
        (np.full(TIME.size, 2.5), {}, "constant"),
        (np.rint(machine("outer").signal / 9), {}, "takes only"),
        (machine().signal * (np.abs(TIME - 1.5) > 0.4), {}, "drops out"),
        (machine("outer").signal[:8000], {}, "too short"),
        (np.empty(0), {}, "too short"),
        (machine().signal, {"rpm": 0}, "stopped"),
        (machine().signal, {"rpm": 30_000}, "cannot hold"),
        (machine().signal + 40 * (np.random.default_rng(1).random(TIME.size) < 5e-4), {}, "rhythm"),
    ],
)
def test_what_cannot_be_judged_is_inconclusive(signal, options, words):
    found = diagnose(Recording(signal, **{"fs": 16_000, "rpm": 1480, **options}), BEARING)
    assert (found.verdict, found.faults) == ("inconclusive", [])
    assert words in found.reason


def test_a_part_without_an_order_does_not_pass_for_one_with():
    found = diagnose(machine("outer", orders={"outer": 3.5848}), {"inner": 5.4152})
    assert (found.verdict, found.faults) == ("inconclusive", [])


def test_two_parts_of_nearly_one_order_are_one_fault():
    found = diagnose(machine("outer", orders={"outer": 8.42}), {"outer": 8.42, "ball": 8.52})
    assert (found.faults, "ball order is too close" in found.reason) == (["outer"], True)


def test_a_fault_under_a_changing_speed_is_not_healthy():
    steady = machine("inner", seconds=8)
    ramp = np.cumsum(np.linspace(0.97, 1.03, steady.signal.size))
    drifting = steady.signal[ramp.astype(int).clip(max=ramp.size - 1)]
    assert diagnose(replace(steady, signal=drifting)).verdict != "healthy"


def test_only_the_parts_with_an_order_are_looked_for():
    found = diagnose(machine(), {"outer": ORDERS["outer"]})
    assert (list(found.evidence), found.reason[-7:]) == (["outer"], ": outer")


@pytest.mark.parametrize(
    ("recording", "words"),
    [
        (replace(machine(), rpm=None), "no speed"),
        (replace(machine(), orders=None), "needs a bearing"),
        (plus(machine(), np.nan), "NaN"),
        (NOISE, "expected a Recording"),
        ([], "at least one"),
    ],
)
def test_bad_input_is_named(recording, words):
    with pytest.raises(InputError, match=words):
        diagnose(recording)
