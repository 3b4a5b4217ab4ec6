"""The margin of each component's comb of harmonics over every other comb in a window's envelopes.

A comb's height differs from bearing to bearing, and a fault in a nearby bearing raises it too. Its
margin over the other combs carries over to bearings that were never seen.
"""

import warnings

import numpy as np
from scipy.fft import ifft

from bearingdx.signal import Array
from bearingdx.signal.combs import teeth
from bearingdx.signal.envelopes import padded_power
from bearingdx.signal.indicators import ratio
from bearingdx.signal.whitening import noise_floor, remove_tones

WIDTH = 11
EVIDENCE = ([1, 2], [3, 4], [5, 6, 7, 8, 9, 10], [7, 8])
"""Each component's columns. A ball fault also modulates at the cage's rate, and comes in bursts."""

# In fewer turns of the shaft, the defect orders are not resolved.
_LEAST_TURNS = 4
_HARMONICS = 4
# As shares of an order: how far a comb may lie from its nominal place, and how far a rival must lie
# from that order and from any harmonic of the shaft.
_OWN, _APART, _SHAFT = 0.012, 0.02, 0.006
_FLOOR_BINS = 50
# Bands a quarter of the spectrum wide, an eighth apart.
_QUARTERS = np.arange(7)


def measure_margins(spectrum: Array, n: int, rates: Array) -> Array:
    """``(count, WIDTH)``, from the spectra of windows of ``n`` samples; zeros without all rates.

    The first column is 1 if the rates are known; then each component's margin in the best band and
    on average; then two measures of how impulsive the envelope is.
    """
    margins = np.zeros((len(spectrum), WIDTH), np.float32)
    known = (rates[:, 0] * n >= _LEAST_TURNS) & np.isfinite(rates).all(axis=1)
    given = np.isfinite(rates)
    if (given[:, 0] & given[:, 1:].any(axis=1) & ~given.all(axis=1)).any():
        warnings.warn(
            "modal uses a bearing only if it has all four orders: inner, outer, ball and cage",
            stacklevel=1,
        )
    if known.any():
        envelopes = _envelopes(spectrum[known], n)
        whole = envelopes[:, -1] ** 2
        whole = ratio(whole, whole.mean(axis=-1, keepdims=True))
        margins[known, 0] = 1
        margins[known, 1:-2] = _margins(envelopes, rates[known] * n).reshape(known.sum(), -1)
        margins[known, -2] = np.log1p((whole**2).mean(axis=-1))
        margins[known, -1] = np.sqrt(whole).mean(axis=-1)
    return margins


def _envelopes(spectrum: Array, n: int) -> Array:
    """``(count, bands, n / 4)``, without the tones. The last band is the whole spectrum."""
    power = np.abs(spectrum) ** 2
    random = remove_tones(spectrum, power / noise_floor(power, _FLOOR_BINS))
    quarters = random[:, _QUARTERS[:, None] * (n // 16) + np.arange(n // 8)]
    whole = np.abs(ifft(random, n // 4 * 4))
    whole = whole[:, 0::4] + whole[:, 1::4] + whole[:, 2::4] + whole[:, 3::4]
    return np.concatenate([np.abs(ifft(quarters, n // 4)), whole[:, None]], axis=1)


def _margins(envelopes: Array, cycles: Array) -> Array:
    """``(count, components, 2)``, from the envelopes and each rate in cycles per window."""
    length = envelopes.shape[-1]
    power = padded_power(envelopes - envelopes.mean(axis=-1, keepdims=True), 2)
    lines = np.log1p(power / noise_floor(power, 2 * _FLOOR_BINS))
    lines[..., -1] = np.log(2)  # Harmonics beyond the spectrum count as noise.

    shaft, defects = cycles[:, :1], cycles[:, 1:]
    highest = 1.5 * np.maximum(defects.max(axis=1, keepdims=True), 5 * shaft)
    steps = np.linspace(0, 1, min(1100, 100 + length // 3))
    others = 1.5 * shaft * (highest / (1.5 * shaft)) ** steps
    own = defects[..., None] * np.linspace(1 - _OWN, 1 + _OWN, 17)
    turns = others / shaft
    counted = (np.abs(turns - np.rint(turns)) > _SHAFT * turns)[:, None] & (
        np.abs(others[:, None] / defects[..., None] - 1) > _APART
    )
    rivals = (_combs(lines, others)[:, :, None] * counted).max(axis=-1)
    combs = _combs(lines, own.reshape(len(own), -1)).reshape(2, *own.shape).max(axis=-1)
    return np.moveaxis(combs - rivals, 0, -1)


def _combs(lines: Array, cycles: Array) -> Array:
    """``(2, count, candidates)``: the sum over harmonics, in the best band and on average."""
    pairs = zip(lines, 2 * cycles, strict=True)
    sums = np.stack([teeth(own, steps, _HARMONICS).sum(axis=-1) for own, steps in pairs])
    return np.stack([sums.max(axis=1), sums.mean(axis=1)])
