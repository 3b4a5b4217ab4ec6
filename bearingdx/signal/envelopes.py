"""Squared envelope spectra of a recording, band by band, in units of the band's mean power.

The steps are those of Randall and Antoni, "Rolling element bearing diagnostics: a tutorial". A
line's height is then an indicator of second-order cyclostationarity, as in Raad, Antoni and
Sidahmed, "Indicators of cyclostationarity".
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.fft import ifft, irfft, next_fast_len, prev_fast_len, rfft

from bearingdx.signal import Array
from bearingdx.signal.indicators import kurtosis
from bearingdx.signal.whitening import cap_tones, limit_spikes, noise_floor, taper

_, WHITENED = VIEWS = ("without tones", "whitened")

# Longer recordings are averaged over segments, so that their length changes no line's height. Few
# shafts hold their speed well enough to gain from more.
_MOST_TURNS = 128
# Bins per resolved line. With fewer, a line that falls between two bins loses over 5 %.
PADDING = 3
# The transforms of several segments run side by side in a processor's vectors.
_BATCH = 4
# The share of a segment that is faded in and out. A strong tone that is cut off leaves an impact.
_FADE = 0.04
# Below this order lie the shaft's strongest harmonics, which would only beat, and no resonance.
LOWEST_CARRIER = 8.5


@dataclass(frozen=True)
class Spectra:
    """Against multiples of the stated shaft speed."""

    envelopes: Array
    """``(bands, bins)``: the squared depth of modulation."""
    noise: Array
    """``(bands, bins)``: the floor under ``envelopes``."""
    vibration: Array
    """``(bins,)``: the power of the signal itself, over its local floor."""
    bands: list[tuple[str, float, float]]
    """Each envelope's view, and its lowest and highest frequency in Hz."""
    shaft_hz: float
    turns: float
    """Of the shaft in one segment. Lines closer than ``1 / turns`` orders are not resolved."""
    segments: int
    floor: Array
    """Of the signal's own spectrum, from 0 Hz to half the sampling rate."""
    kurtosis: float
    """Of the signal without its tones and spikes, in the most impulsive segment."""

    @property
    def bins_per_order(self) -> float:
        return PADDING * self.turns

    @property
    def resolution_hz(self) -> float:
        return self.shaft_hz / self.turns

    @property
    def orders(self) -> Array:
        return np.arange(self.vibration.size) / self.bins_per_order


def demodulate(
    signal: Array,
    fs: float,
    shaft_hz: float,
    *,
    top_order: float,
    choose_bands: Callable[[Array, float, int, int], list[tuple[int, int]]],
) -> Spectra:
    """Take ``(n,)`` samples to their envelope spectra up to ``top_order``, in any unit or gain.

    ``choose_bands`` gets the first segment without its tones, its rate, the number of bins in its
    spectrum, and the least in a band.
    """
    count = int(np.ceil(signal.size / fs * shaft_hz / _MOST_TURNS))
    n = prev_fast_len(signal.size // count, real=True)
    turns = n / fs * shaft_hz
    top = next_fast_len(min(int(top_order * turns), n // 2), real=True)
    vibration, floors = np.zeros(top * PADDING, np.float32), np.zeros(n // 2 + 1, np.float32)
    bands: list[tuple[int, int]] = []
    peakedness = 0.0
    segments = signal[: count * n].reshape(count, n)
    for start in range(0, count, _BATCH):
        centred = limit_spikes(segments[start : start + _BATCH], int(turns))
        spectra = rfft(taper(centred, _FADE))
        power = np.abs(spectra) ** 2
        floor = noise_floor(power, max(32, 2 * turns))
        capped = cap_tones(spectra, power / floor, turns)
        capped[:, : int(LOWEST_CARRIER * turns)] = 0
        remainders = irfft(capped, n)[:, int(_FADE * n) : -int(_FADE * n)]
        if not bands:
            # So wide a band holds a defect's first harmonics even at twice the stated speed.
            bands = choose_bands(remainders[0], fs, n // 2, min(int(0.7 * top), n // 2))
            envelopes = np.zeros((len(VIEWS), len(bands), vibration.size), np.float32)
        peakedness = max(peakedness, float(kurtosis(remainders).max()))
        views = np.stack([capped, capped / np.sqrt(floor)], axis=1)
        modulations = np.stack([_modulation(views[..., low:high], top) for low, high in bands], -2)
        envelopes += _low_power(modulations, top, 0.1).sum(axis=0)
        vibration += _low_power(spectra[:, :top] / n, top, 0.5).sum(axis=0)
        floors += floor.sum(axis=0)
    width = PADDING * max(48, 2 * turns)
    means = envelopes.reshape(-1, vibration.size) / count
    return Spectra(
        means,
        noise_floor(means, width, averaged=count),
        vibration / noise_floor(vibration, width, averaged=count),
        [(view, low / n * fs, high / n * fs) for view, (low, high) in product(VIEWS, bands)],
        shaft_hz,
        turns,
        count,
        floors,
        peakedness,
    )


def _modulation(band: Array, top: int) -> Array:
    """The first ``top`` Fourier coefficients of a band's squared envelope, over its mean."""
    # At this length, the aliases of the square stay above those.
    length = next_fast_len(max(band.shape[-1], top) + top, real=True)
    coefficients = rfft(np.abs(ifft(band, length)) ** 2)[..., :top]
    # The faded ends lack five eighths of their power.
    coefficients /= coefficients[..., :1].real / (1 - 1.25 * _FADE) + 1e-30
    coefficients[..., 0] = 0
    return coefficients


def _low_power(coefficients: Array, top: int, fade: float) -> Array:
    """Padding costs far less on a series that holds nothing above the ``top`` bin."""
    series = irfft(coefficients, 2 * top, norm="forward")
    return padded_power(series, PADDING, fade=fade)[..., :-1]


def padded_power(series: Array, padding: int, *, fade: float = 0.1) -> Array:
    """The squared amplitude of a cosine at each bin, for ``(..., n)`` with a mean of 0.

    The share ``fade`` of ``series`` is faded in and out, in place.

    >>> round(float(padded_power(0.5 * np.cos(np.pi / 4 * np.arange(800)), 2)[200]), 2)
    0.25
    """
    size = series.shape[-1]
    return np.abs(rfft(taper(series, fade), padding * size)) ** 2 * (2 / (1 - fade) / size) ** 2
