from functools import partial

import numpy as np
import pytest
from scipy.stats import gamma

from bearingdx.diagnosis.bands import choose_bands
from bearingdx.signal import envelopes
from bearingdx.signal.combs import deepest, measure, teeth
from bearingdx.signal.lines import Lines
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


@pytest.mark.parametrize("seconds", [2, 16])
def test_noise_passes_its_floor_as_seldom_as_theory_says(seconds):
    spectra = demodulate(np.random.default_rng(0).normal(size=seconds * FS), FS, 30, top_order=30)
    count = spectra.segments
    limit = gamma(count, scale=1 / count).isf(np.exp(-5))
    assert np.exp(-5) / 2 < (spectra.envelopes > limit * spectra.noise).mean() < 3 * np.exp(-5)


def test_two_tones_hardly_beat_but_modulated_noise_shows_its_depth_in_every_view():
    beat = np.cos(2 * np.pi * 2000.3 * TIME) + np.cos(2 * np.pi * 2099.3 * TIME)
    swelling = WHITE * np.sqrt(1 + 0.8 * np.cos(2 * np.pi * 141 * TIME))
    spectra = demodulate(swelling + beat, FS, 30, top_order=10)
    whole = [row for row, (_, low, high) in enumerate(spectra.bands) if high - low > 5990]
    steps = np.array([3.3, 4.7]) * spectra.bins_per_order
    beats, depths = np.sqrt(teeth(spectra.envelopes[whole], steps, 1))[..., 0].T
    assert len(whole) == 2
    assert beats.max() < 0.1  # It would be 0.5 with the tones left as they are.
    np.testing.assert_allclose(depths, 0.8, rtol=0.15)  # What is left of the tones dilutes it.


def test_a_mode_finds_the_resonance():
    spectrum = np.fft.rfft(WHITE)
    ringing = np.fft.irfft(
        spectrum * (1 + 30 / (1 + ((np.arange(spectrum.size) - 8600) / 200) ** 2))
    )
    bands = demodulate(ringing, FS, 30, top_order=10).bands
    narrowest = min(bands, key=lambda band: band[2] - band[1])
    assert np.mean(narrowest[1:]) == pytest.approx(4300, abs=400)


def test_a_removed_family_takes_its_sidebands_and_leaves_another():
    def pulses(order):
        return np.cos(np.pi * order * 30 * TIME) ** 20

    power = 0.3 + pulses(5.42) * (1 + np.cos(2 * np.pi * 30 * TIME)) + 0.6 * pulses(3.11)
    lines = Lines(demodulate(WHITE * np.sqrt(power), FS, 30, top_order=30))
    order, _, _ = deepest(lines, 2, 10)
    before = {each: measure(lines, each).depth for each in (5.42, 4.42, 3.11)}
    lines.remove(order, measure(lines, order).depths, drift=0.001)
    left = {each: measure(lines, each).depth / depth for each, depth in before.items()}
    assert order == pytest.approx(5.42, abs=0.002)
    assert left == pytest.approx({5.42: 0, 4.42: 0, 3.11: 1}, abs=0.15)
