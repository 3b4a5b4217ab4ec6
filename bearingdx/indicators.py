"""Scalar indicators of a signal. Time is the last axis; any leading axes are kept."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.fft import ifft, rfft

Array = NDArray[Any]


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
