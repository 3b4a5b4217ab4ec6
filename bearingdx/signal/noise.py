"""Random draws that depend on what an item is, never on the worker or chunk that it falls to."""

import hashlib
import json
from collections.abc import Iterable
from typing import Any

import numpy as np

from bearingdx.signal import Array


def derive_seed(seed: int, *identity: str | int) -> int:
    """Combine the run's seed with an item's identity into a 32-bit seed.

    >>> derive_seed(0, "noise", "105.mat", 2048) == derive_seed(0, "noise", "105.mat", 4096)
    False
    """
    return int.from_bytes(hashlib.sha256(json.dumps([seed, *identity]).encode()).digest()[:4])


def window_seeds(seed: int, purpose: str, windows: Any) -> list[int]:
    """A seed for each row of a table of windows."""
    places = zip(windows.recording, windows.start.tolist(), strict=True)
    return [derive_seed(seed, purpose, *place) for place in places]


def add_noise(windows: Array, snr_db: float, seeds: Iterable[int | np.random.Generator]) -> Array:
    """Add Gaussian noise at each window's own power over ``10^(snr_db / 10)``.

    Equation 23 of the GJO paper. Power is taken about the window's mean, so that a sensor's offset
    does not count as signal. ``windows`` is ``(count, n)``, with a seed per row: a window gets the
    same noise in any batch.

    >>> x = np.sin(np.arange(10_000.0))[None]
    >>> round(float((add_noise(x, 0, [1]) - x).var() / x.var()), 1)
    1.0
    """
    noise = [np.random.default_rng(seed).standard_normal(windows.shape[-1]) for seed in seeds]
    level = windows.std(axis=-1, keepdims=True, dtype=np.float64) * 10 ** (-snr_db / 20)
    return (windows + level * noise).astype(windows.dtype)
