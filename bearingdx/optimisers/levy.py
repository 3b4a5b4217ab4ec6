"""Heavy-tailed steps by Mantegna's method: equations 10 and 11 of the GJO paper."""

from math import gamma, pi, sin

import numpy as np

from bearingdx.signal import Array

_BETA = 1.5
_SIGMA = (
    gamma(1 + _BETA)
    * sin(pi * _BETA / 2)
    / (gamma((1 + _BETA) / 2) * _BETA * 2 ** ((_BETA - 1) / 2))
) ** (1 / _BETA)


def levy_steps(shape: tuple[int, ...], rng: np.random.Generator) -> Array:
    """The method needs normal draws, although the GJO paper prints uniform ones."""
    return mantegna(rng.standard_normal(shape), rng.standard_normal(shape))


def mantegna(u: Array, v: Array) -> Array:
    return _SIGMA * u / np.abs(v) ** (1 / _BETA)
