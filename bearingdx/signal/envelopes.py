"""Envelope spectra of a recording, band by band, with and without pre-whitening."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import compress, product
from typing import Self

import numpy as np
from scipy.fft import ifft, irfft, next_fast_len, prev_fast_len, rfft

from bearingdx.signal import Array
from bearingdx.signal.indicators import kurtosis
from bearingdx.signal.whitening import noise_floor, remove_tones, taper

AS_RECORDED, WITHOUT_TONES, WHITENED = VIEWS = ("as recorded", "without tones", "whitened")

# Longer recordings are averaged over segments: no speed holds steady enough to gain from more.
_MOST_TURNS = 512
# Short recordings are zero-padded, so that no line falls between two bins.
_LEAST_BINS = 128


@dataclass(frozen=True)
class Spectra:
    """Power over the local noise floor, against multiples of the stated shaft speed."""

    envelopes: Array
    """``(bands, bins)``."""
    vibration: Array
    """``(bins,)``: of the signal itself."""
    bands: list[tuple[str, float, float]]
    """Each envelope's view, and its lowest and highest frequency in Hz."""
    shaft_hz: float
    bins_per_order: float
    turns: float
    """Of the shaft in one segment. Lines closer than ``1 / turns`` orders are not resolved."""
    floor: Array
    """Of the signal's own spectrum, from 0 Hz to half the sampling rate."""
    kurtosis: float
    """Of the signal without its tones, in the most impulsive segment."""

    @property
    def orders(self) -> Array:
        return np.arange(self.vibration.size) / self.bins_per_order

    def only(self, wanted: Array) -> Self:
        """Keep the bands that are flagged."""
        bands = list(compress(self.bands, wanted))
        return replace(self, envelopes=self.envelopes[wanted], bands=bands)


def demodulate(
    signal: Array,
    fs: float,
    shaft_hz: float,
    *,
    top_order: float,
    choose_bands: Callable[[Array, int], list[tuple[int, int]]],
) -> Spectra:
    """Take ``(n,)`` samples to their envelope spectra up to ``top_order``, in any unit or gain.

    ``choose_bands`` gets the first segment without its tones, and the least width of a band in
    bins.
    """
    count = int(np.ceil(signal.size / fs * shaft_hz / _MOST_TURNS))
    n = prev_fast_len(signal.size // count, real=True)
    turns = n / fs * shaft_hz
    padding = int(np.ceil(_LEAST_BINS / turns))
    top = min(int(top_order * turns), n // 2)
    vibration, floors = np.zeros(top * padding, np.float32), np.zeros(n // 2 + 1, np.float32)
    bands: list[tuple[int, int]] = []
    peakedness = 0.0
    for segment in signal[: count * n].reshape(count, n):
        centred = segment - segment.mean(dtype=np.float64)
        tapered = taper((centred / (np.abs(centred).max() or 1)).astype(np.float32), 0.025)
        spectrum = rfft(tapered)
        power = np.abs(spectrum) ** 2
        floor = noise_floor(power, max(32, 2 * turns))
        random = remove_tones(spectrum, power / floor)
        remainder = irfft(random, n)
        if not bands:
            bands = choose_bands(remainder, top)
            envelopes = np.zeros((len(VIEWS) * len(bands), vibration.size), np.float32)
        peakedness = max(peakedness, float(kurtosis(remainder)))
        views = (spectrum, random, random / np.sqrt(floor))
        for row, (view, (low, high)) in zip(envelopes, product(views, bands), strict=True):
            length = next_fast_len(max(int(1.3 * (high - low)), 2 * top), real=True)
            envelope = np.abs(ifft(view[low:high], length))
            row += _prominence(taper(envelope - envelope.mean(), 0.1), top, padding, turns)
        vibration += _prominence(taper(tapered, 0.5), top, padding, turns)
        floors += floor
    named = [(view, low / n * fs, high / n * fs) for view, (low, high) in product(VIEWS, bands)]
    means = (envelopes / count, vibration / count)
    return Spectra(*means, named, shaft_hz, turns * padding, turns, floors, peakedness)


def _prominence(series: Array, top: int, padding: int, turns: float) -> Array:
    power = np.abs(rfft(series, padding * series.size)[: top * padding]) ** 2
    return power / noise_floor(power, padding * max(48, 2 * turns))
