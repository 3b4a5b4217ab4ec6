import numpy as np
import pytest
from scipy.io import loadmat

from bearingdx.validation.duplicates import DuplicateFinder

SIGNAL = np.random.default_rng(0).normal(size=12_000)


@pytest.mark.parametrize(
    "copy",
    [
        SIGNAL,
        SIGNAL[4321:],
        (9.81 * SIGNAL + 2).astype(np.float32),
        np.r_[SIGNAL[::-1], SIGNAL[:6000]],
    ],
    ids=["same", "trimmed", "rescaled", "partly"],
)
def test_a_copy_is_found(copy):
    finder = DuplicateFinder()
    assert finder.add("first", SIGNAL) is None
    assert finder.add("second", copy) == "first"


@pytest.mark.parametrize("step", [1e-9, 0.05, 1.0])
def test_recordings_of_one_steady_machine_are_not_copies(step):
    finder, rng = DuplicateFinder(), np.random.default_rng(0)
    for name in range(30):
        signal = np.sin(np.arange(20_000) * 2 * np.pi / 400) + rng.normal(0, 0.02, 20_000)
        assert finder.add(str(name), np.rint(signal / step)) is None


def test_no_two_real_recordings_are_taken_for_copies(real_cwru):
    finder = DuplicateFinder()
    twins = [
        finder.add(name, values.ravel())
        for path in real_cwru.glob("*.mat")
        for name, values in loadmat(path).items()
        if name.endswith("DE_time")
    ]
    assert len(twins) >= 10
    assert not any(twins)
