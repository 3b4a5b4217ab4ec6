"""How far lines stand out of a spectrum, and which bins a known source accounts for."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.ndimage import uniform_filter1d

from bearingdx.signal import Array
from bearingdx.signal.envelopes import Spectra

# A sharp line grows with the length of the recording, until the faint modulation of every sound
# bearing looks like a fault. So nothing is resolved more finely than this many turns would.
_TURNS = 64
_WIDTHS = (3, 9, 18)
# Slip spreads a line over at most this share of its frequency.
_SPREAD = 0.04
MAINS_HZ = (50, 60)


def strengths(prominence: Array, spectra: Spectra) -> Array:
    """The excess over the floor around each bin, in standard deviations of the noise at 64 turns.

    Each bin is tried as the middle of a sharp line and of two broader humps.
    """
    bins = spectra.bins_per_order / min(_TURNS, spectra.turns)
    sharp = max(1, round(spectra.bins_per_order / _TURNS)) if spectra.turns > _TURNS else 1
    best = uniform_filter1d(prominence, sharp) - 1
    for width in _WIDTHS:
        start = int(width * bins / _SPREAD)
        hump = uniform_filter1d(prominence, round(width * bins))[..., start:]
        np.maximum(best[..., start:], (hump - 1) * width**0.5, out=best[..., start:])
    return best


def at(values: Array, orders: ArrayLike, spectra: Spectra) -> Array:
    """Look ``(..., bins)`` up at ``orders`` of any shape. Outside the spectrum there is nothing."""
    bins = np.rint(np.multiply(orders, spectra.bins_per_order)).astype(int)
    inside = (bins > 0) & (bins < values.shape[-1])
    return values[..., bins * inside] * inside


def covered(orders: ArrayLike, spectra: Spectra, *, drift: float) -> Array:
    """Flag the bins of lines at ``orders``, whose frequencies are uncertain by ``drift``."""
    lines = np.abs(np.ravel(orders))
    reach = 1.5 / spectra.turns + drift * lines
    starts, stops = np.searchsorted(spectra.orders, [lines - reach, lines + reach])
    size = spectra.vibration.size + 1
    return (
        np.cumsum(np.bincount(starts, minlength=size) - np.bincount(stops, minlength=size))[:-1] > 0
    )


def mains_orders(spectra: Spectra) -> list[Array]:
    """The harmonics of each mains frequency in use anywhere, as orders."""
    top, shaft_hz = spectra.orders[-1], spectra.shaft_hz
    return [np.arange(hertz / shaft_hz, top, hertz / shaft_hz) for hertz in MAINS_HZ]
