"""Gears, belts, vanes, drives and the shaft compete with the bearing for each family of lines."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from bearingdx import InputError, diagnose
from bearingdx.bearing.other import other_orders
from bearingdx.datasets.other_sources import SOURCES, add_source
from tests.machines import ORDERS, machine

SHAFT_HZ = 1480 / 60


def knocking(kind, order, *parts, level=1, seed=0, **options):
    rng = np.random.default_rng(seed)
    return add_source(machine(*parts, **options), kind, order * SHAFT_HZ, level=level, rng=rng)


def shaken(amplitudes, unit="g"):
    """A quiet machine, and a velocity in mm/s RMS at each order."""
    sound = machine(shaft=0.2)
    time = np.arange(sound.signal.size) / sound.fs
    signal = sound.signal / 50
    for order, velocity in amplitudes.items():
        turning = 2 * np.pi * order * SHAFT_HZ
        signal = signal + 2**0.5 * velocity * turning / 9806.65 * np.cos(turning * time + order)
    return replace(sound, signal=signal, unit=unit)


@settings(max_examples=30)
@given(st.sampled_from(list(SOURCES)), st.floats(0.2, 11), st.floats(0.3, 3), st.integers(0, 99))
def test_a_knock_at_no_components_rate_names_none(kind, order, level, seed):
    # A belt also knocks at twice its rate.
    rates = [order, 2 * order] if kind == "belt" else [order]
    assume(all(abs(rate / own - 1) > 0.04 for own in ORDERS.values() for rate in rates))
    assert diagnose(knocking(kind, order, level=level, seed=seed)).faults == []


@pytest.mark.parametrize("share", [1 / 3, 1 / 2, 2])
@pytest.mark.parametrize("part", ["inner", "outer"])
def test_a_knock_that_shares_harmonics_with_a_component_is_still_its_own(part, share):
    found = diagnose(knocking("gear", share * ORDERS[part]))
    assert (found.verdict, found.other[0].kind) == ("inconclusive", "unknown")
    assert found.other[0].hz == pytest.approx(share * ORDERS[part] * SHAFT_HZ, rel=0.002)


@pytest.mark.parametrize(
    ("kind", "order", "reported"),
    [
        ("looseness", 0.5, "looseness"),
        ("gear", 1, "synchronous"),
        ("vanes", 9, "synchronous"),
        ("drive", 100 / SHAFT_HZ, "mains"),
    ],
)
def test_a_rhythm_that_no_bearing_has_is_reported_and_leaves_it_healthy(kind, order, reported):
    found = diagnose(knocking(kind, order))
    (rhythm,) = (each for each in found.other if each.depth)
    assert (found.verdict, rhythm.kind) == ("healthy", reported)
    assert rhythm.order == pytest.approx(order, rel=0.002)


def test_an_unknown_rhythm_is_harmless_only_at_a_measured_speed():
    assert diagnose(knocking("gear", 1.2)).verdict == "healthy"
    assert "fits no component" in diagnose(knocking("gear", 1.2, shaft=0)).reason


def test_declaring_a_source_turns_doubt_into_health():
    belt = knocking("belt", 0.31)
    assert (diagnose(belt).verdict, "declare" in diagnose(belt).reason) == ("inconclusive", True)
    found = diagnose(belt, other="fan belt=0.312")
    assert (found.verdict, [each.kind for each in found.other]) == ("healthy", ["fan belt"])


def test_a_declared_source_at_a_components_rate_is_neither_fault_nor_health():
    gear = knocking("gear", 5.09)
    assert diagnose(gear).faults == ["outer"]
    found = diagnose(gear, other={"pinion": 5.09})
    assert (found.verdict, "pinion" in found.reason) == ("inconclusive", True)


@pytest.mark.parametrize("part", ["inner", "outer", "ball"])
def test_a_fault_is_found_beside_a_knock_as_strong_as_the_whole_signal(part):
    found = diagnose(knocking("gear", 1.37, part, seed=1))
    assert (found.faults, found.other[0].order) == ([part], pytest.approx(1.37, rel=0.002))


def test_a_fault_under_far_stronger_pulses_in_its_band_is_not_health():
    sound = machine()
    pulses = machine("vanes", orders={"vanes": 3}, jitter=0.002).signal - sound.signal
    impacts = machine("outer").signal - sound.signal
    alone = replace(sound, signal=sound.signal + 0.5 * impacts)
    assert diagnose(alone).faults == ["outer"]
    found = diagnose(replace(alone, signal=alone.signal + 1.8 * pulses))
    assert (found.verdict, "hides their size" in found.reason) == ("inconclusive", True)


@pytest.mark.parametrize("seconds", [1, 3, 10])
def test_a_drives_sidebands_at_a_defects_spacing_are_no_fault_at_any_length(seconds):
    sound, spacing = machine(seconds=seconds, fs=25_600), 3.1 * SHAFT_HZ
    time = np.arange(sound.signal.size) / sound.fs
    tones = sum(
        np.sin(2 * np.pi * (4000 + k * spacing) * time + k) / (1 + abs(k)) for k in range(-3, 4)
    )
    found = diagnose(replace(sound, signal=sound.signal + tones), {"outer": 3.1, "inner": 4.9})
    assert found.faults == []


def test_a_faint_rhythm_does_not_explain_hard_impacts():
    rubbing = knocking("gear", 1, level=0.4)
    hits = 40 * (np.random.default_rng(1).random(rubbing.signal.size) < 5e-4)
    assert "kurtosis" in diagnose(replace(rubbing, signal=rubbing.signal + hits)).reason


def test_steady_knocks_at_a_balls_rate_are_no_ball():
    found = diagnose(knocking("drive", ORDERS["ball"]))
    assert (found.verdict, "sidebands" in found.evidence["ball"].note) == ("inconclusive", True)


@pytest.mark.parametrize(
    ("velocities", "options", "kinds"),
    [
        ({1: 6}, {}, ["unbalance"]),
        ({1: 2}, {}, []),
        ({1: 6}, {"machine": "large-flexible"}, []),
        ({1: 3, 2: 4}, {}, ["misalignment"]),
        ({1: 4, 2: 2, 3: 2, 4: 1.5, 5: 1.5, 6: 1}, {}, ["looseness"]),
        ({1: 3, 2.7: 9}, {}, []),
        ({1: 1, 50 / SHAFT_HZ: 6}, {}, []),
    ],
)
def test_the_low_orders_name_what_shakes_the_machine(velocities, options, kinds):
    found = diagnose(shaken(velocities), **options)
    assert (found.verdict, [each.kind for each in found.other]) == ("healthy", kinds)
    assert all(kind in found.action for kind in kinds)


def test_without_a_unit_unbalance_must_be_nearly_all_of_the_velocity():
    assert [each.kind for each in diagnose(shaken({1: 6}, None)).other] == ["unbalance"]
    assert diagnose(shaken({1: 6, 3: 2}, None)).other == []


@pytest.mark.parametrize(
    "text", ["belt=0.37,vanes=7", " belt : 0,37 ; vanes = 7x, ", "belt=.37 vanes=7"]
)
def test_orders_may_be_typed_in_any_usual_way(text):
    assert other_orders(text) == {"belt": 0.37, "vanes": 7}


@pytest.mark.parametrize(
    ("other", "words"),
    [
        ("belt", "such as belt=0.37"),
        ("belt=9.3Hz", "not in Hz"),
        ("belt=9.3 Hz", "not in Hz"),
        ("belt=0", "above 0"),
        ("a=1,a=2", "twice"),
        ("Outer=3", "is a component"),
        ({"belt": float("nan")}, "above 0"),
        ([0.37], "such as belt=0.37"),
    ],
)
def test_bad_orders_are_named(other, words):
    with pytest.raises(InputError, match=words):
        diagnose(machine(), other=other)
