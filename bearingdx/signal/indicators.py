"""Scalar indicators of a signal. Time is the last axis; any leading axes are kept."""

from itertools import combinations
from math import factorial

import numpy as np
from scipy.fft import ifft, rfft
from scipy.special import entr

from bearingdx.signal import Array


def ratio(numerator: Array, denominator: Array) -> Array:
    """Divide, giving 0 where the denominator is 0, so that silence never yields NaN."""
    return numerator / np.where(denominator == 0, np.inf, denominator)


def envelope(x: Array) -> Array:
    """The magnitude of the analytic signal, ``(..., n)``.

    >>> envelope(2 * np.cos(2 * np.pi * np.arange(8) / 4)).round(6).tolist()[:2]
    [2.0, 2.0]
    """
    n = x.shape[-1]
    spectrum = rfft(x)
    spectrum[..., 1 : (n + 1) // 2] *= 2
    return np.abs(ifft(spectrum, n))


def envelope_entropy(x: Array) -> Array:
    """The entropy of the normalised envelope: ``ln n`` when flat, less when impulsive.

    Equation 23 of the CSADBO paper, but with the natural logarithm: its own value of 7.34 for 2048
    samples is impossible in base 10. Silence counts as flat.

    >>> round(float(envelope_entropy(np.cos(2 * np.pi * np.arange(2048) / 8))), 3)
    7.625
    """
    shares = envelope(x)
    np.maximum(shares, np.finfo(shares.dtype).tiny, out=shares)
    shares /= shares.sum(axis=-1, keepdims=True)
    return -(shares * np.log(shares)).sum(axis=-1)


def gise(x: Array) -> Array:
    """The Gini index of the squared envelope: 0 when flat, 0.5 for white noise, 1 for an impulse.

    Equation 23 of the CHBA paper, whose bracket is misplaced: the n-th smallest value weighs
    ``(N - n + 0.5) / N``. Silence counts as flat.

    >>> round(float(gise(np.cos(2 * np.pi * np.arange(64) / 8))), 6) + 0
    0.0
    """
    levels = envelope(x)
    levels.sort(axis=-1)
    powers = ratio(levels, levels[..., -1:]) ** 2  # Relative to the peak, so that none underflows.
    n = x.shape[-1]
    # 1 - 2 (N - n + 0.5) / N, for n from 1.
    weights = ((2 * np.arange(n) + 1 - n) / n).astype(powers.dtype)
    return ratio(_dot(powers, weights), powers.sum(axis=-1))


def permutation_entropy(x: Array, *, order: int = 3, delay: int = 1) -> Array:
    """The entropy of the orderings of ``order`` samples, ``delay`` apart: at most ``ln order!``.

    Equation 27 of the CSADBO paper. Of two equal samples, the earlier counts as the smaller.

    >>> round(float(permutation_entropy(np.array([4, 7, 9, 10, 6, 11, 3]))), 3)
    1.055
    """
    starts = max(0, x.shape[-1] - (order - 1) * delay)
    shifted = [x[..., k * delay :][..., :starts] for k in range(order)]
    # Lehmer's code numbers the orderings. Each signal gets its own range of numbers to count in.
    patterns, signals = factorial(order), np.prod(x.shape[:-1], dtype=int)
    codes = np.zeros(shifted[0].shape, np.int16)
    for first, second in combinations(range(order), 2):
        codes += (shifted[first] > shifted[second]) * np.int16(factorial(order - 1 - first))
    numbers = codes.reshape(signals, starts) + patterns * np.arange(signals)[:, None]
    counts = np.bincount(numbers.ravel(), minlength=signals * patterns)
    return entr(counts.reshape(*x.shape[:-1], patterns) / max(1, starts)).sum(axis=-1)


def skewness(x: Array) -> Array:
    """Equation 25 of the CSADBO paper: 0 for a symmetric signal, and for a constant.

    >>> round(float(skewness(np.array([0.0, 0, 0, 4]))), 4)
    1.1547
    """
    centred = _centred(x)
    squares = centred**2
    return ratio(_dot(squares, centred) / x.shape[-1], squares.mean(axis=-1) ** 1.5)


def kurtosis(x: Array) -> Array:
    """Pearson's kurtosis (equation 22 of the GJO paper): 3 for a Gaussian, 0 for a constant.

    >>> round(float(kurtosis(np.sin(2 * np.pi * np.arange(100) / 100))), 6)
    1.5
    """
    squares = _centred(x) ** 2
    return ratio(_dot(squares, squares) * x.shape[-1], squares.sum(axis=-1) ** 2)


def correlation(x: Array, y: Array) -> Array:
    """Pearson's correlation of signals whose leading axes broadcast; 0 if either is constant.

    >>> float(correlation(np.array([1.0, 2, 3]), np.array([6.0, 4, 2])))
    -1.0
    """
    x, y = _centred(x), _centred(y)
    return ratio(_dot(x, y), np.sqrt(_dot(x, x) * _dot(y, y)))


def _centred(x: Array) -> Array:
    # In float64, since the fourth power of a float32 signal in a small unit would underflow.
    centred = x.astype(np.float64)
    centred -= centred.mean(axis=-1, keepdims=True)
    return centred


def _dot(x: Array, y: Array) -> Array:
    # Not BLAS or einsum, whose rounding depends on the threads or on the size of the batch.
    return (x * y).sum(axis=-1)
