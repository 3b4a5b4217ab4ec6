import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import welch

from bearingdx import InputError
from bearingdx.segmentation.band import Band

CWRU = Band(12_000, 4000)


def test_auto_cuts_off_only_mixed_rates():
    assert Band.choose([12_000, 48_000], "auto", "auto") == CWRU
    assert Band.choose([25_600, 25_600], "auto", "auto") == Band(25_600, None)


@pytest.mark.parametrize(
    ("fs", "cutoff", "message"), [("auto", 6000, "below 6000 Hz"), (1, None, "segment.fs")]
)
def test_an_impossible_band_is_refused(fs, cutoff, message):
    with pytest.raises(InputError, match=message):
        Band.choose([12_000], fs, cutoff)


@pytest.mark.parametrize("fs", [12_000, 25_600, 48_000, 97_656])
def test_a_tone_keeps_its_level_and_timing_while_one_above_the_band_goes(fs):
    time = np.arange(fs) / fs
    result = CWRU.apply(np.sin(2 * np.pi * 3700 * time) + np.sin(2 * np.pi * 0.4 * fs * time), fs)
    expected = np.sin(2 * np.pi * 3700 * np.arange(12_000) / 12_000)
    np.testing.assert_allclose(result[200:-200], expected[200:-200], atol=1e-3)


def test_the_spectrum_does_not_tell_the_original_rate():
    rng = np.random.default_rng(0)
    slow, fast = (
        welch(CWRU.apply(rng.normal(0, np.sqrt(fs), 30 * fs), fs), 12_000, nperseg=256)[1]
        for fs in (12_000, 48_000)
    )
    np.testing.assert_allclose(fast[2:88], slow[2:88], rtol=0.1)
    assert max(fast[96:].max(), slow[96:].max()) < 1e-7 * slow.max()


@given(
    st.sampled_from([CWRU, Band(12_000, None)]),
    st.sampled_from([8000, 12_000, 20_480, 48_000]),
    st.floats(0, 1),
    st.integers(1, 3000),
)
def test_a_sample_has_no_effect_beyond_the_reach(band, fs, where, samples):
    signal, index = np.zeros(samples), round(where * (samples - 1))
    signal[index] = 1e20
    result = band.apply(signal, fs)
    assert result.size == band.length(samples, fs)
    assert np.abs(np.flatnonzero(result) - index * band.fs / fs).max() <= band.reach(fs)


def test_rates_that_differ_only_by_the_clock_are_one_rate():
    band = Band.choose([25_600, 25_600.5, 25_610], "auto", "auto")
    signal = np.random.default_rng(0).normal(size=1000).astype(np.float32)
    assert band == Band(25_600, None)
    np.testing.assert_array_equal(band.apply(signal, 25_610), signal)
    assert Band.choose([25_600, 25_700], "auto", "auto").cutoff_hz == 25_600 / 3
