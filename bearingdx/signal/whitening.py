"""The noise floor of a spectrum, and a spectrum without its tones."""

import numpy as np
from scipy.special import gammaincinv

from bearingdx.signal import Array

# Noise passes this in one bin of 160,000.
_TONE = 12
# Tones are cut to this many times the floor for each turn in a segment, which leaves them the same
# share of the power at any length. Then a drive's few tones beat only faintly, while a defect that
# does not slip keeps its depth. From 0.4 the public recordings get nearly the same verdicts.
_CAP = 0.6
# No impact of a rhythm is this many times the peak that nine turns in ten stay under.
_SPIKE = 3


def noise_floor(power: Array, width: float, *, averaged: int = 1) -> Array:
    """The mean power of the noise under each bin of ``(..., bins)``, whatever lines stand on it.

    The floors of blocks of ``width`` bins are joined by straight lines.

    >>> power = np.random.default_rng(0).exponential(2, 9000)
    >>> power[::30] = 1000
    >>> round(float(noise_floor(power, 900).mean()))
    2
    """
    bins = power.shape[-1]
    size = int(np.clip(width, 1, bins))
    medians = block_floors(power, size, averaged=averaged)
    place = np.clip((np.arange(bins) + 0.5) / size - 0.5, 0, medians.shape[-1] - 1)
    left, share = place.astype(int), (place % 1).astype(power.dtype)
    steps = np.diff(medians, append=medians[..., -1:])
    return np.maximum(medians[..., left] + steps[..., left] * share, np.finfo(power.dtype).tiny)


def block_floors(power: Array, size: int, *, averaged: int = 1) -> Array:
    """The mean power of the noise in each block of ``size`` bins, from the block's median.

    A noise bin's power, in the mean of so many ``averaged`` spectra, has a gamma distribution.
    """
    blocks = power[..., : power.shape[-1] // size * size].reshape(*power.shape[:-1], -1, size)
    return np.sort(blocks)[..., size // 2] / power.dtype.type(gammaincinv(averaged, 0.5) / averaged)


def remove_tones(spectrum: Array, prominence: Array) -> Array:
    """Zero the bins whose ``prominence``, their power over the floor, marks them as tones.

    Shafts, gears and the mains make tones, and any two tones beat in the envelope. Rolling elements
    slip, so most of their impacts' energy lies between the tones.
    """
    return np.where(prominence > _TONE, 0, spectrum)


def cap_tones(spectrum: Array, prominence: Array, turns: float) -> Array:
    """Turn tones down, but leave their phase: a defect that does not slip is all tones."""
    return spectrum / np.sqrt(np.maximum(prominence / (_CAP * turns), 1))


def limit_spikes(segments: Array, turns: int) -> Array:
    """Centre and scale ``(count, n)``, and cut off glitches that tower over nearly every turn."""
    each = segments[:, : segments.shape[1] // turns * turns].reshape(len(segments), turns, -1)
    centres = np.median(each.mean(axis=-1, dtype=np.float64), axis=-1, keepdims=True)
    peaks = np.maximum(each.max(axis=-1) - centres, centres - each.min(axis=-1))
    limits = _SPIKE * np.quantile(peaks, 0.9, axis=-1, keepdims=True)
    return ((segments - centres) / np.where(limits, limits, 1)).clip(-1, 1).astype(np.float32)


def taper(series: Array, share: float) -> Array:
    """Fade ``share`` of the samples in and out, in place. A cut end would be an impact."""
    if edge := int(share * series.shape[-1]):
        ramp = np.sin(np.linspace(0, np.pi / 2, edge, dtype=series.dtype)) ** 2
        series[..., :edge] *= ramp
        series[..., -edge:] *= ramp[::-1]
    return series
