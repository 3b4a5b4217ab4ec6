"""Which modes of a window to keep."""

import numpy as np

from bearingdx.indicators import Array, correlation, kurtosis


def sum_impulsive_modes(windows: Array, modes: Array, *, least_kurtosis: float = 3.0) -> Array:
    """Rebuild each window, ``(..., n)``, from the modes that pass the GJO paper's tests."""
    keep = choose_modes(
        kurtosis(modes), correlation(modes, windows[..., None, :]), least_kurtosis=least_kurtosis
    )
    return modes.sum(axis=-2, where=keep[..., None])


def choose_modes(kurtoses: Array, correlations: Array, *, least_kurtosis: float = 3.0) -> Array:
    """Flag the modes to keep, ``(..., n_modes)``, after section 2.4 of the GJO paper.

    The paper gives no threshold for the correlation. The mean over the modes picks the same two as
    its Table 2. If no mode passes both tests, the most correlated one is kept.
    """
    passed = (kurtoses > least_kurtosis) & (correlations >= correlations.mean(-1, keepdims=True))
    best = np.arange(correlations.shape[-1]) == correlations.argmax(axis=-1, keepdims=True)
    return np.where(passed.any(axis=-1, keepdims=True), passed, best)
