import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import signal, stats
from scipy.io import loadmat

from bearingdx import vmd
from bearingdx.indicators import correlation, envelope, envelope_entropy, kurtosis


@pytest.mark.parametrize("n", [200, 201])
def test_agree_with_scipy_row_by_row(n):
    batch = np.random.default_rng(0).standard_t(4, (2, 3, n)) + 1
    envelopes = np.abs(signal.hilbert(batch))
    assert_allclose(envelope(batch), envelopes)
    assert_allclose(envelope_entropy(batch), stats.entropy(envelopes, axis=-1))
    assert_allclose(kurtosis(batch), stats.kurtosis(batch, axis=-1, fisher=False))
    assert_allclose(correlation(batch[0], batch[1]), stats.pearsonr(*batch, axis=-1).statistic)


def test_silence_has_defined_values():
    silence = np.zeros(64, np.float32)
    assert envelope_entropy(silence) == pytest.approx(np.log(64))
    assert kurtosis(silence) == correlation(silence, np.arange(64.0)) == 0


def test_a_tiny_unit_changes_nothing():
    x = np.random.default_rng(0).normal(size=500).astype(np.float32)
    for indicator in (kurtosis, envelope_entropy):
        assert indicator(x * np.float32(1e-20)) == pytest.approx(indicator(x), rel=1e-5)


def test_the_csadbo_papers_setting_gives_its_entropy(real_cwru):
    window = loadmat(real_cwru / "105.mat")["X105_DE_time"][:2048, 0]
    assert envelope_entropy(vmd(window, 5, 1583).modes).min() == pytest.approx(7.3411, abs=0.025)
