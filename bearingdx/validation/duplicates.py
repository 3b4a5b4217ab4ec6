"""Find recordings that hold the same samples, even if one copy was trimmed or rescaled."""

import hashlib
from collections import Counter

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import maximum_filter1d

from bearingdx.signal import Array

_NEIGHBOURHOOD = 513
_SNIPPET = 32
_LEVELS = 2000
# Coarsely quantised snippets, and the repeats of a pure tone, can agree by chance.
_LEAST_LEVELS = 12
_LEAST_MATCHES = 3


class DuplicateFinder:
    """Remembers landmarks: the shapes that follow a signal's local peaks.

    A peak lies at the same place in the waveform wherever the file starts, and a shape scaled to
    its own range ignores gain and offset. A copy that was filtered or resampled is not found.
    """

    def __init__(self) -> None:
        self._owners: dict[bytes, str] = {}

    def add(self, name: str, signal: Array) -> str | None:
        """Return the name of an earlier recording that this one repeats, if any."""
        values = np.nan_to_num(signal.astype(np.float64), posinf=0, neginf=0)
        whole = hashlib.sha256(values.tobytes()).digest()
        landmarks = _landmarks(values)
        matches = Counter(self._owners[mark] for mark in landmarks if mark in self._owners)
        twin = self._owners.get(whole) or next(
            (other for other, count in matches.most_common(1) if count >= _LEAST_MATCHES), None
        )
        for mark in (whole, *landmarks):
            self._owners.setdefault(mark, name)
        return twin


def _landmarks(values: NDArray[np.float64]) -> list[bytes]:
    is_peak = values == maximum_filter1d(values, _NEIGHBOURHOOD)
    peaks = np.flatnonzero((is_peak & (np.diff(values, append=0) < 0))[:-_SNIPPET])
    # Dense peaks are ties in a flat or periodic stretch, which say nothing and could fill memory.
    peaks = peaks[np.diff(peaks, prepend=-_NEIGHBOURHOOD) > _NEIGHBOURHOOD // 2]
    snippets = values[peaks[:, None] + np.arange(_SNIPPET)]
    shapes = (snippets[:, :1] - snippets) / np.ptp(snippets, axis=1, keepdims=True)
    shapes = np.rint(shapes * _LEVELS).astype(np.int16)
    return sorted(
        {shape.tobytes() for shape in shapes if len(set(shape.tolist())) >= _LEAST_LEVELS}
    )
