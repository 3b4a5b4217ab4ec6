from dataclasses import replace

import numpy as np
import pytest

from bearingdx import Geometry, InputError, Recording, diagnose
from bearingdx.signal.levels import velocity_rms
from tests.machines import machine

SIGNAL = np.zeros(10)
OF_6205 = {"inner": 5.4152, "outer": 3.5848, "ball": 4.7135, "cage": 0.39828}


@pytest.mark.parametrize(
    ("bearing", "orders"),
    [
        (Geometry(9, 0.3126, 1.537), OF_6205),
        ("6205", OF_6205),
        (6205, OF_6205),
        ("SKF 6205", OF_6205),
        ({"BPFO": 3.58, "FTF": 0.4}, {"outer": 3.58, "cage": 0.4}),
    ],
)
def test_any_way_to_name_a_bearing_is_kept_as_orders(bearing, orders):
    assert Recording(SIGNAL, 1000, orders=bearing).orders == pytest.approx(orders, rel=1e-4)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"orders": "6309"}, "not in the catalogue"),
        ({"orders": {"outter": 3.58}}, "did you mean outer"),
        ({"orders": {}}, "at least one"),
        *(({"rpm": rpm}, "rpm must be") for rpm in (-5, np.nan, 1e7, "1800", True, [1, 2])),
    ],
)
def test_a_bad_bearing_or_speed_is_refused_at_construction(given, message):
    with pytest.raises(InputError, match=f"pump: .*{message}"):
        Recording(SIGNAL, 1000, "pump", **given)


def test_a_rate_and_a_speed_may_come_as_loadmat_gives_them():
    recording = Recording(SIGNAL, np.array(1000.0), rpm=np.array([[1797]], np.uint16))
    assert repr((recording.fs, recording.rpm)) == "(1000.0, 1797)"


def test_a_bad_speed_is_refused_as_an_argument_too():
    with pytest.raises(InputError, match="rpm must be"):
        diagnose(machine(), rpm=-5)


def test_a_rate_just_under_a_limit_counts_as_that_limit():
    at_5_khz = machine(fs=5000, rpm=1800)
    assert diagnose(replace(at_5_khz, fs=4999.99)).verdict == "healthy"
    assert diagnose(replace(at_5_khz, fs=4950)).verdict == "inconclusive"
    shake = np.sin(2 * np.pi * 50 * np.arange(4000) / 2000)
    assert velocity_rms(Recording(shake, 1999.99, unit="g")) == pytest.approx(22.07, abs=0.05)
