"""Augmented windows: training windows as another speed, mounting or noise would have given them."""

from collections.abc import Sequence
from enum import IntEnum
from typing import TYPE_CHECKING

import numpy as np
from scipy.fft import dct, idct, next_fast_len

from bearingdx.signal import Array
from bearingdx.signal.noise import add_noise

if TYPE_CHECKING:
    from bearingdx.features.options import AugmentOptions

_RIPPLE_POINTS = 100
_QUIET_DB, _DROWNED_DB = 40, -60


class Kind(IntEnum):
    ORIGINAL = 0
    VARIED = 1
    """At another speed, through another mounting, and with little noise."""
    NOISY = 2
    DROWNED = 3
    """Nothing but noise is left, so its label means nothing."""


def kinds_of(options: AugmentOptions | None) -> list[Kind]:
    """What each window becomes, in order."""
    if options is None:
        return [Kind.ORIGINAL]
    noisy = [Kind.NOISY] * options.noisy + [Kind.DROWNED] * bool(options.noisy)
    return [Kind.ORIGINAL, *[Kind.VARIED] * options.varied, *noisy]


def augment(
    windows: Array, rates: Array, seeds: Sequence[int], options: AugmentOptions | None
) -> tuple[Array, Array]:
    """Follow each of ``(count, n)`` windows by its augmented ones, which depend on its seed.

    The rates are scaled to each augmented window's speed.
    """
    kinds = kinds_of(options)
    augmented, speeds = windows.repeat(len(kinds), axis=0), rates.repeat(len(kinds), axis=0)
    for row, seed in enumerate(seeds if options else ()):
        assert options is not None
        rng, (lowest, highest) = np.random.default_rng(seed), options.snr_db
        for place, kind in enumerate(kinds[1:], start=row * len(kinds) + 1):
            if kind is Kind.VARIED:
                augmented[place], faster = _vary(windows[row], options, rng)
                speeds[place] *= faster
            snr_db = {
                Kind.VARIED: rng.uniform(highest, max(highest, _QUIET_DB)),
                Kind.NOISY: rng.uniform(lowest, highest),
                Kind.DROWNED: _DROWNED_DB,
            }[kind]
            augmented[place] = add_noise(augmented[place, None], snr_db, [rng])[0]
    return augmented, speeds


def _vary(window: Array, options: AugmentOptions, rng: np.random.Generator) -> tuple[Array, float]:
    """Ripple the spectrum, and stretch time. A window that shrinks is filled by its reflection."""
    n = window.size
    ripple = rng.normal(0, options.ripple_db, _RIPPLE_POINTS)
    gains = 10 ** (
        np.interp(np.linspace(0, ripple.size - 1, n), np.arange(ripple.size), ripple) / 20
    )
    length = next_fast_len(round(n * (1 + rng.uniform(-options.speed, options.speed))))
    length = length if options.speed else n
    stretched = idct(dct(window - window.mean(dtype=np.float64)) * gains, n=length)
    return np.concatenate([stretched, stretched[::-1]])[:n], n / length
