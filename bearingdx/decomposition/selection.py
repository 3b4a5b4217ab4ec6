"""Which modes of a window to keep."""

import numpy as np

from bearingdx.signal import Array
from bearingdx.signal.indicators import correlation, envelope_entropy, gise, kurtosis


def keep_least_entropy(windows: Array, modes: Array) -> Array:
    """The mode of least envelope entropy, ``(..., n)``: section 3.2.2 of the CSADBO paper."""
    chosen = envelope_entropy(modes).argmin(axis=-1)
    return np.take_along_axis(modes, chosen[..., None, None], axis=-2)[..., 0, :]


def keep_greatest_gise(windows: Array, modes: Array, *, count: int) -> Array:
    """The modes of greatest GISE, ``(..., count, n)``: section 3.4 of the CHBA paper."""
    return np.take_along_axis(modes, choose_greatest(gise(modes), count)[..., None], axis=-2)


def choose_greatest(values: Array, count: int) -> Array:
    """The places of the ``count`` greatest values, in rising order of place.

    Modes therefore stay in order of frequency, and two of nearly equal merit do not swap columns
    from one window to the next.

    >>> choose_greatest(np.array([0.5, 0.2, 0.9, 0.6]), 3).tolist()
    [0, 2, 3]
    """
    return np.sort(np.argsort(-values, axis=-1, kind="stable")[..., :count], axis=-1)


def sum_impulsive_modes(windows: Array, modes: Array, *, least_kurtosis: float) -> Array:
    """Rebuild each window, ``(..., n)``, from the modes that pass the GJO paper's tests."""
    keep = choose_modes(
        kurtosis(modes), correlation(modes, windows[..., None, :]), least_kurtosis=least_kurtosis
    )
    return modes.sum(axis=-2, where=keep[..., None])


def choose_modes(kurtoses: Array, correlations: Array, *, least_kurtosis: float) -> Array:
    """Flag the modes to keep, ``(..., n_modes)``, after section 2.4 of the GJO paper.

    The paper gives no threshold for the correlation. The mean over the modes picks the same two as
    its Table 2. If no mode passes both tests, the most correlated one is kept.
    """
    passed = (kurtoses > least_kurtosis) & (correlations >= correlations.mean(-1, keepdims=True))
    best = np.arange(correlations.shape[-1]) == correlations.argmax(axis=-1, keepdims=True)
    return np.where(passed.any(axis=-1, keepdims=True), passed, best)
