from functools import partial

import numpy as np
import pytest

from bearingdx.diagnosis.bands import choose_bands
from bearingdx.diagnosis.combs import NOISE
from bearingdx.signal import envelopes
from bearingdx.signal.lines import at, covered, strengths
from bearingdx.signal.whitening import noise_floor

demodulate = partial(envelopes.demodulate, choose_bands=choose_bands)
FS = 12_000
TIME = np.arange(2 * FS) / FS
WHITE = np.random.default_rng(0).normal(size=TIME.size)


def test_the_floor_follows_a_slope_and_each_row_alone():
    slope = np.linspace(1, 10, 6000)
    power = np.random.default_rng(0).exponential(size=(2, 6000)) * [slope, slope[::-1]]
    floor = noise_floor(power, 500)
    np.testing.assert_allclose(floor[0, 500:-500], slope[500:-500], rtol=0.25)
    np.testing.assert_array_equal(floor[1], noise_floor(power[1], 500))


def test_noise_passes_the_line_threshold_as_seldom_as_theory_says():
    spectra = demodulate(WHITE, FS, 30, top_order=30)
    share = (strengths(spectra.envelopes, spectra) > NOISE).mean()
    assert np.exp(-1 - NOISE) / 2 < share < 3 * np.exp(-1 - NOISE)


def test_two_tones_beat_only_as_recorded_but_modulated_noise_shows_in_every_view():
    beat = np.cos(2 * np.pi * 2000.3 * TIME) + np.cos(2 * np.pi * 2099.3 * TIME)
    spectra = demodulate(
        WHITE * (1 + 0.4 * np.cos(2 * np.pi * 141 * TIME)) + beat, FS, 30, top_order=10
    )
    whole = [row for row, (_, low, high) in enumerate(spectra.bands) if high - low > 5990]
    beats, modulation = at(spectra.envelopes[whole], [3.3, 4.7], spectra).T
    assert beats[0] > 100 > 10 > beats[1:].max()
    assert modulation.min() > 50


def test_a_mode_finds_the_resonance():
    spectrum = np.fft.rfft(WHITE)
    ringing = np.fft.irfft(
        spectrum * (1 + 30 / (1 + ((np.arange(spectrum.size) - 8600) / 200) ** 2))
    )
    bands = demodulate(ringing, FS, 30, top_order=10).bands
    narrowest = min(bands, key=lambda band: band[2] - band[1])
    assert np.mean(narrowest[1:]) == pytest.approx(4300, abs=400)


def test_covered_bins_lie_around_their_lines():
    spectra = demodulate(WHITE, FS, 30, top_order=10)
    orders = spectra.orders[covered([2, 7, 99], spectra, drift=0.01)]
    assert set(np.rint(orders)) == {2, 7}
    assert np.abs(orders - 7)[orders > 5].max() == pytest.approx(0.07 + 1.5 / 60, abs=0.01)
