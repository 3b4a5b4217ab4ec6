"""How a method decomposes its windows: the same way in the search, in training and in use."""

from typing import TYPE_CHECKING

import numpy as np

from bearingdx.decomposition.bank import Setting
from bearingdx.decomposition.vmd import Decomposition, vmd
from bearingdx.signal import Array

if TYPE_CHECKING:
    from bearingdx.decomposition.options import VmdOptions


def decompose_windows(windows: Array, setting: Setting, options: VmdOptions) -> Decomposition:
    """Give ``(..., n)`` windows one offset, then decompose them on one thread."""
    return vmd(
        replace_offset(windows, options.offset),
        *setting,
        **options.model_dump(exclude={"offset"}),
        workers=1,
    )


def replace_offset(windows: Array, offset: float | None) -> Array:
    """Set each window's mean to ``offset`` times its standard deviation, unless that is None.

    A recording's offset comes from its sensor, not its bearing. Left in, it tells the classifier
    which file a window is from, and the model fails once the offset drifts or is removed. With none
    at all, the mean of the modes would be rounding error. With the same relative offset in every
    window, that mean shows how much of the lowest frequencies the kept modes let through.
    """
    if offset is None:
        return windows
    centred = windows - windows.mean(axis=-1, keepdims=True, dtype=np.float64)
    return (centred + offset * centred.std(axis=-1, keepdims=True)).astype(windows.dtype)
