import numpy as np
import pytest

from bearingdx.signal.noise import add_noise

WINDOWS = (np.sin(np.arange(40_000)) * [[1e-3], [1], [50]] + [[0], [9.81], [0]]).astype(np.float32)


@pytest.mark.parametrize("snr_db", [-4, 0, 4])
def test_each_window_gets_noise_at_its_own_power_whatever_its_offset(snr_db):
    noise = add_noise(WINDOWS, snr_db, [1, 2, 3]) - WINDOWS
    np.testing.assert_allclose(
        10 * np.log10(WINDOWS.var(axis=1) / noise.var(axis=1)), snr_db, atol=0.1
    )
    assert np.abs(np.corrcoef(noise)[np.triu_indices(3, 1)]).max() < 0.02


def test_a_windows_noise_does_not_depend_on_its_batch():
    np.testing.assert_array_equal(
        add_noise(WINDOWS, 2, [1, 2, 3])[1:2], add_noise(WINDOWS[1:2], 2, [2])
    )
