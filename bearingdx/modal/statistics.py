"""The statistics of the modal method: four families, none of which depends on the gain."""

import numpy as np
from scipy.fft import ifft, rfft

from bearingdx.features.statistics import Decomposed
from bearingdx.modal.order_margins import measure_margins
from bearingdx.signal import Array
from bearingdx.signal.indicators import ratio
from bearingdx.signal.whitening import taper

_BANDS, _MODULATION_BANDS = 256, 24
# Under a ten-thousandth of the mean power lies little but the anti-aliasing filter's skirt.
_QUIET = 1e-4


class Modal:
    """Measures a window together with all its modes. Each statistic is a row of numbers."""

    names = ("modes", "spectrum", "envelope", "orders")

    def reduce(self, decomposed: Decomposed) -> dict[str, Array]:
        """``(count, 1, 1, width)`` per name. No mode is left out, so nothing is selected."""
        windows, rates, decomposition, _ = decomposed
        centred = windows - windows.mean(axis=1, keepdims=True, dtype=np.float64)
        levels = centred.std(axis=1, keepdims=True)
        unit = ratio(centred, levels).astype(np.float32)
        modes, centres = unit[:, None], np.zeros((len(unit), 1))
        if decomposition:
            modes = ratio(decomposition.modes, levels[..., None].astype(np.float32))
            centres = decomposition.frequencies
        squares = (modes - modes.mean(axis=-1, keepdims=True)) ** 2
        variances = squares.mean(axis=-1)
        kurtoses = ratio((squares**2).mean(axis=-1), variances**2)
        spectrum = rfft(taper(unit.copy(), 0.1))
        power = _pool(np.abs(spectrum) ** 2, min(_BANDS, unit.shape[1] // 8)) / unit.shape[1]
        families = {
            "modes": np.hstack([centres, _log(variances), _log(kurtoses)]),
            "spectrum": _log(power),
            "envelope": _envelope(spectrum),
            "orders": measure_margins(spectrum, unit.shape[1], rates),
        }
        return {name: row[:, None, None].astype(np.float32) for name, row in families.items()}


def _envelope(spectrum: Array) -> Array:
    """How impulsive the whole band, its quarters and its eighths are, and at what rates."""
    count, bins = len(spectrum), spectrum.shape[1] - 1
    columns = []
    for bands in (1, 4, 8):
        width = bins // bands
        power = np.abs(ifft(spectrum[:, : bands * width].reshape(count, bands, width), 2 * width))
        power = ratio(power**2, (power**2).mean(axis=-1, keepdims=True))
        columns += [_log((power**2).mean(axis=-1)), np.sqrt(power).mean(axis=-1)]
        if bands == 4:
            modulation = np.abs(rfft(power)[..., 1 : 2 + bins // 11] / (2 * width)) ** 2
            pooled = _pool(modulation, min(_MODULATION_BANDS, modulation.shape[-1] - 1))
            columns.append(_log(10 * pooled).reshape(count, bands * pooled.shape[-1]))
    return np.hstack(columns)


def _pool(power: Array, count: int) -> Array:
    """The mean of ``(..., bins)`` in ``count`` equal bands that overlap by half."""
    edges = np.linspace(0, power.shape[-1], count + 2).astype(int)
    means = np.add.reduceat(power, edges[:-1], axis=-1) / np.diff(edges).astype(power.dtype)
    return (means[..., 1:] + means[..., :-1]) / 2


def _log(values: Array) -> Array:
    return np.log(values + _QUIET)
