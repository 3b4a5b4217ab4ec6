"""Whether samples can have come from a working sensor on a running machine, at any gain."""

import numpy as np

from bearingdx.signal import Array

DEAD_LEVEL = 1e-4
"""A window this far below its recording's loudest holds no signal."""

_LEAST_LEVELS = 8
_EXCERPT = 1 << 16
_STRETCHES = 16
# For a sixteenth of a recording, a running machine's level does not fall to this share.
_DROPOUT = 0.03


def sensor_trouble(signal: Array, windows: Array | None = None) -> str | None:
    """Why the samples cannot be a running machine's vibration, if they cannot.

    None of the ``windows``, ``(count, n)``, that a model is to label may be dead either.
    """
    if signal.min() == signal.max():
        return "the signal is constant; the sensor may be dead"
    stretches = signal[: signal.size // _STRETCHES * _STRETCHES].reshape(_STRETCHES, -1)
    if not stretches.size:
        return None
    levels = np.array([stretch.std(dtype=np.float64) for stretch in stretches])
    own = np.ones(1) if windows is None else windows.std(axis=1, dtype=np.float64)
    dead_window = own.min() <= DEAD_LEVEL * own.max()
    if levels.min() < _DROPOUT * np.quantile(levels, 0.75) or not levels.min() or dead_window:
        return "the signal drops out for a while; cut that stretch out, or check the cable"
    # A few glitches must not pass for a signal, so only the bulk of the samples counts.
    ordered = np.sort(signal[:: signal.size // _EXCERPT + 1])
    bulk = ordered[ordered.size // 500 : ordered.size - ordered.size // 500]
    if (count := np.count_nonzero(np.diff(bulk)) + 1) < _LEAST_LEVELS:
        return (
            f"the signal takes only {count} values; the machine may have stopped, or the sensor "
            "may be dead or overloaded"
        )
    return None
