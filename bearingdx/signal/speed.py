"""Refine a stated shaft speed from the shaft's harmonics."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy.ndimage import binary_propagation

from bearingdx.signal.envelopes import Spectra
from bearingdx.signal.lines import at, covered, mains_orders
from bearingdx.signal.recording import SPEED_TOLERANCE

_HARMONICS = np.arange(1, 7)
# The prominence from which a line counts. Noise exceeds 8 in one bin of 3000; envelopes need more,
# because the best of several bands is taken.
_LINE, _ENVELOPE_LINE = 8, 12
# The comb scores from which the shaft counts as present, and as measured.
_SEEN, _FOUND = 1.0, 3.0


class Speed(NamedTuple):
    ratio: float
    """The shaft's speed over the stated one; 1 if it was not ``found``."""
    found: bool
    seen: bool
    """Whether there is any line of the shaft, if too little to measure its speed by."""


def refine_speed(spectra: Spectra, defect_orders: Iterable[float]) -> Speed:
    """Slide a comb over the vibration and the envelopes.

    Hum never counts as the shaft. A harmonic that could be a defect's line counts for little, or a
    fault at 3.08 orders would pass for a shaft that runs 3 % fast.
    """
    defects = np.outer([order for order in defect_orders if order > 1], [1, 2]).ravel()
    doubtful = (np.abs(defects / _HARMONICS[:, None] - 1) < 1.5 * SPEED_TOLERANCE).any(axis=1)
    weights = np.where(doubtful, 0.1, 1) / _HARMONICS**0.5
    hum = covered(np.concatenate(mains_orders(spectra)), spectra, drift=0.003)
    lines = np.log(np.maximum(spectra.vibration / _LINE, 1))
    lines += np.log(np.maximum(spectra.envelopes.max(axis=0) / _ENVELOPE_LINE, 1))
    # Each line of hum is widened to the raised bins beside it.
    hum = binary_propagation(hum, mask=hum | (lines > 0))
    ratios = 1 + np.linspace(-SPEED_TOLERANCE, SPEED_TOLERANCE, 401)
    scores = at(lines * ~hum, np.outer(ratios, _HARMONICS), spectra) @ weights
    if scores.max() < _FOUND:
        # Strong tones ripple the envelopes all over, so only the vibration can show a faint shaft.
        faint = np.log(np.maximum(spectra.vibration / _LINE, 1)) * ~hum
        scores = at(faint, np.outer(ratios, _HARMONICS), spectra) @ weights
        return Speed(1.0, found=False, seen=bool(scores.max() >= _SEEN))
    return Speed(float(np.median(ratios[scores == scores.max()])), found=True, seen=True)
