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
# Three gaps make a rhythm. A run counts as one if sound samples have it once in so many recordings.
_LEAST_GAPS, _CHANCE = 3, 1e-3
_GAP_EXCERPT = 1 << 22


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
    if gaps := _count_gaps(signal[:_GAP_EXCERPT]):
        return (
            f"samples are missing: zeros or a held value fill {gaps} gaps or more; check the "
            "recorder and its link"
        )
    return None


def clipped_share(signal: Array) -> float:
    """The share of the samples that repeat the highest or the lowest value."""
    return (np.count_nonzero((signal == signal.max()) | (signal == signal.min())) - 2) / signal.size


def _count_gaps(signal: Array) -> int:
    """Runs of one value that are too long for chance, and that start and end with a jump.

    A coarse converter also repeats values, but it reaches them by a step or two.
    """
    changes = np.flatnonzero(signal[1:] != signal[:-1])
    if changes.size in (0, signal.size - 1):
        return 0
    repeating = 1 - changes.size / (signal.size - 1)
    longest = 1 + np.log(_CHANCE / signal.size) / np.log(repeating)
    runs = np.flatnonzero(np.diff(changes) > longest)
    runs = runs[~np.isin(signal[changes[runs + 1]], [signal.min(), signal.max()])]
    if runs.size < _LEAST_GAPS:
        return 0
    steps = np.abs(np.diff(signal.astype(np.float64)))
    jumps = np.minimum(steps[changes[runs]], steps[changes[runs + 1]])
    return runs.size if np.median(jumps) > 2.5 * steps[changes].min() else 0
