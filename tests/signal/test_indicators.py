import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import signal, stats
from scipy.io import loadmat

from bearingdx import vmd
from bearingdx.signal.indicators import (
    correlation,
    envelope,
    envelope_entropy,
    gise,
    kurtosis,
    permutation_entropy,
    skewness,
)
from tests import naive


@pytest.mark.parametrize("n", [200, 201])
def test_agree_with_scipy_row_by_row(n):
    batch = np.random.default_rng(0).standard_t(4, (2, 3, n)) + 1
    envelopes = np.abs(signal.hilbert(batch))
    assert_allclose(envelope(batch), envelopes)
    assert_allclose(envelope_entropy(batch), stats.entropy(envelopes, axis=-1))
    assert_allclose(kurtosis(batch), stats.kurtosis(batch, axis=-1, fisher=False))
    assert_allclose(skewness(batch), stats.skew(batch, axis=-1))
    assert_allclose(gise(batch), np.apply_along_axis(naive.gise, -1, batch))
    assert_allclose(correlation(batch[0], batch[1]), stats.pearsonr(*batch, axis=-1).statistic)


def test_gise_runs_from_a_flat_envelope_through_noise_to_one_burst():
    time = np.arange(20_000)
    tone = np.cos(2 * np.pi * time / 8)
    assert gise(tone) == pytest.approx(0, abs=1e-9)
    assert gise(np.random.default_rng(0).normal(size=time.size)) == pytest.approx(0.5, abs=0.01)
    # On for a tenth of the time, so nine tenths of the samples have none of the power.
    assert gise(tone * (time < 2000)) == pytest.approx(0.9, abs=0.005)


def test_permutation_entropy_of_known_signals():
    # Five triples: two rise, two rise and then fall below their start, and one dips.
    expected = -(0.8 * np.log(0.4) + 0.2 * np.log(0.2))
    assert permutation_entropy(np.array([4, 7, 9, 10, 6, 11, 3])) == pytest.approx(expected)
    assert permutation_entropy(np.arange(50.0)) == 0
    noise = np.random.default_rng(0).normal(size=50_000)
    assert permutation_entropy(noise, order=4) == pytest.approx(np.log(24), abs=2e-3)


@given(st.integers(2, 7), st.integers(1, 3), st.integers(1, 60), st.integers(0, 99))
def test_permutation_entropy_matches_a_plain_count_with_ties(order, delay, n, seed):
    batch = np.random.default_rng(seed).integers(0, 6, (2, 2, n))
    assert_allclose(
        permutation_entropy(batch, order=order, delay=delay),
        np.apply_along_axis(naive.permutation_entropy, -1, batch, order, delay),
        atol=1e-12,
    )


def test_silence_has_defined_values():
    silence = np.zeros(64, np.float32)
    assert envelope_entropy(silence) == pytest.approx(np.log(64))
    assert kurtosis(silence) == correlation(silence, np.arange(64.0)) == 0
    assert gise(silence) == skewness(silence) == permutation_entropy(silence) == 0


def test_a_tiny_unit_changes_nothing():
    x = np.random.default_rng(0).normal(size=500).astype(np.float32)
    for indicator in (kurtosis, envelope_entropy, gise, skewness, permutation_entropy):
        assert indicator(x * np.float32(1e-20)) == pytest.approx(indicator(x), rel=1e-5)


def test_the_csadbo_papers_setting_gives_its_entropy(real_cwru):
    window = loadmat(real_cwru / "105.mat")["X105_DE_time"][:2048, 0]
    assert envelope_entropy(vmd(window, 5, 1583).modes).min() == pytest.approx(7.3411, abs=0.025)
