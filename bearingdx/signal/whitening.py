"""The noise floor of a spectrum, and a spectrum without its tones."""

import numpy as np

from bearingdx.signal import Array

# Noise passes this in one bin of 160,000.
_TONE = 12


def noise_floor(power: Array, width: float) -> Array:
    """The mean power of the noise under each bin of ``(..., bins)``, whatever lines stand on it.

    Medians over blocks of ``width`` bins are joined by straight lines. A noise bin's power is
    exponential, so its mean is its median over ln 2.

    >>> power = np.random.default_rng(0).exponential(2, 9000)
    >>> power[::30] = 1000
    >>> round(float(noise_floor(power, 900).mean()))
    2
    """
    bins = power.shape[-1]
    size = int(np.clip(width, 1, bins))
    blocks = power[..., : bins // size * size].reshape(*power.shape[:-1], -1, size)
    medians = np.sort(blocks)[..., size // 2] / power.dtype.type(np.log(2))
    place = np.clip((np.arange(bins) + 0.5) / size - 0.5, 0, medians.shape[-1] - 1)
    left, share = place.astype(int), (place % 1).astype(power.dtype)
    steps = np.diff(medians, append=medians[..., -1:])
    return np.maximum(medians[..., left] + steps[..., left] * share, np.finfo(power.dtype).tiny)


def remove_tones(spectrum: Array, prominence: Array) -> Array:
    """Zero the bins whose ``prominence``, their power over the floor, marks them as tones.

    Shafts, gears and the mains make tones, and any two tones beat in the envelope. Rolling elements
    slip, so most of their impacts' energy lies between the tones.
    """
    return np.where(prominence > _TONE, 0, spectrum)


def taper(series: Array, share: float) -> Array:
    """Fade ``share`` of the samples in and out, in place. A cut end would be an impact."""
    if edge := int(share * series.shape[-1]):
        ramp = np.sin(np.linspace(0, np.pi / 2, edge, dtype=series.dtype)) ** 2
        series[..., :edge] *= ramp
        series[..., -edge:] *= ramp[::-1]
    return series
