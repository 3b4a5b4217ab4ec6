"""The frequency bands in which to look for impacts, from the modes that VMD finds."""

from itertools import pairwise

import numpy as np

from bearingdx.decomposition.vmd import vmd
from bearingdx.signal import Array

_MODES, _ALPHA, _EXCERPT = 5, 500, 1 << 14
# Severity is read from the lowest band, so at any sampling rate it ends under the usual resonances.
_LOW_BAND_HZ = 2500


def choose_bands(signal: Array, fs: float, bins: int, least_width: int) -> list[tuple[int, int]]:
    """The whole spectrum, the share of it nearest to each mode, and each two neighbouring shares.

    A band narrower than ``least_width`` bins could not hold the harmonics, and is widened.
    """
    excerpt = signal[max(0, (signal.size - _EXCERPT) // 2) :][:_EXCERPT]
    centres = vmd(excerpt, _MODES, _ALPHA, tol=1e-5, max_iter=60, workers=1).frequencies
    edges = [0, *(int((low + high) * bins) for low, high in pairwise(centres)), bins]
    edges[1] = min(edges[1], int(2 * _LOW_BAND_HZ / fs * bins))
    bands = []
    for low, high in [(0, bins), *pairwise(edges), *zip(edges, edges[2:], strict=False)]:
        width = max(high - low, least_width)
        start = int(np.clip((low + high - width) // 2, 0, bins - width))
        bands.append((start, start + width))
    return bands
