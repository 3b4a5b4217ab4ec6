"""The rhythm within bursts of impacts, which leaves no line.

A damaged ball strikes only while its spall is in the track, and each burst starts at a phase of its
own. So the envelope spectrum has broad humps at the ball's harmonics: its floor ripples.
"""

from typing import NamedTuple

import numpy as np
from scipy.ndimage import uniform_filter1d

from bearingdx.signal.combs import LEAST_HARMONICS
from bearingdx.signal.envelopes import PADDING, Spectra
from bearingdx.signal.whitening import block_floors

# The floor is taken over blocks this many orders wide: about the spacing of the cage's sidebands.
_BLOCK = 0.38
# Slower ripples have under five blocks in a period.
_LOWEST_ORDER = 1.8
# The floor must follow a cosine this closely. Under random impacts it reaches 0.7.
_LEAST_CORRELATION = 0.75
PRECISION = 0.05
"""The share to which a ripple gives its order."""


class Bursts(NamedTuple):
    order: float
    band: int
    depth: float
    """Of a sharp comb that has the power of the humps."""


def find_bursts(spectra: Spectra, near: float) -> Bursts | None:
    """The deepest clear ripple at any order. Slopes broader than the order ``near`` are ignored."""
    size = max(1, int(_BLOCK * spectra.bins_per_order))
    floors = block_floors(spectra.envelopes, size, averaged=spectra.segments)
    places = (np.arange(floors.shape[-1])[:, None] + 0.5) * size / spectra.bins_per_order
    orders = np.geomspace(_LOWEST_ORDER, spectra.orders[-1] / LEAST_HARMONICS, 400)
    counted = (places > orders / 2) & (places < orders * (LEAST_HARMONICS + 0.5))
    cosines = np.cos(2 * np.pi * places / orders) * counted
    slope = uniform_filter1d(floors, max(1, int(near / _BLOCK)), mode="nearest")
    ripple = floors / slope - 1
    correlations = ripple @ cosines / np.sqrt(ripple**2 @ counted * counted.sum(axis=0) / 2 + 1e-30)
    powers = (floors - slope) @ cosines * 2 * size / PADDING / LEAST_HARMONICS
    powers *= correlations > _LEAST_CORRELATION
    band, best = np.unravel_index(powers.argmax(), powers.shape)
    if powers[band, best] <= 0:
        return None
    return Bursts(float(orders[best]), int(band), float(np.sqrt(powers[band, best])))
