import numpy as np
import pytest

from bearingdx.signal.levels import velocity_rms
from bearingdx.signal.recording import Recording

TIME = np.arange(24_000) / 12_000


def tone(hertz):
    return np.sqrt(2) * np.sin(2 * np.pi * hertz * TIME)


@pytest.mark.parametrize("hertz", [24.7, 333.3])
def test_the_same_motion_has_one_velocity_in_any_unit(hertz):
    turn = 2 * np.pi * hertz
    for unit, size in {"mm/s": 1, "in/s": 1 / 25.4, "g": turn / 9806.65, "um": 1e3 / turn}.items():
        found = velocity_rms(Recording(4.5 * size * tone(hertz), 12_000, unit=unit))
        assert found == pytest.approx(4.5, rel=0.01)


def test_bias_drift_and_ringing_lie_outside_the_band():
    signal = tone(50) + 30 + 5 * TIME + 5 * tone(3.3) + 20 * tone(3000)
    expected = 1000 / (2 * np.pi * 50)
    assert velocity_rms(Recording(signal, 12_000, unit="m/s2")) == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize(
    ("samples", "fs", "unit"),
    [(24_000, 12_000, None), (24_000, 12_000, "V"), (24_000, 1500, "g"), (2048, 12_000, "g")],
)
def test_there_is_none_without_the_unit_or_the_band(samples, fs, unit):
    assert velocity_rms(Recording(tone(50)[:samples], fs, unit=unit)) is None
