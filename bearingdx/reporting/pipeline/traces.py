"""Curves as SVG paths, for the figures that come once per class and method.

There can be over a hundred. From Matplotlib they would take ten times the bytes and most of the
report's time, and their lettering would shrink with the screen.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from bearingdx.reporting.drawing import amplitude_spectra, thin
from bearingdx.signal import Array

ROW = 24
"""The height that a curve is given, in the path's units. Each point takes one unit of width."""


@dataclass(frozen=True)
class Stack:
    """Curves under one another, on one axis that starts at 0."""

    axis: str
    ticks: dict[str, float]
    """Each one's place, in per cent of the width."""
    width: int
    paths: list[str]


def mode_stacks(example: Array, fs: float) -> Sequence[Stack]:
    """The rows of ``example``, a window and its modes, and their spectra."""
    return (
        _stack("Time (ms)", 1000 * example.shape[1] / fs, example, points=360),
        _stack("Frequency (kHz)", fs / 2000, amplitude_spectra(example), points=240),
    )


def trace(values: ArrayLike, *, row: int = 0) -> str:
    """A curve that is scaled to fill its row, in steps from point to point.

    >>> trace([0, 2, 1])
    'M0 22l1-20 1 10'
    """
    curve = np.asarray(values, np.float64)
    shares = (curve - curve.min()) / (np.ptp(curve) or 1)
    heights = np.rint(ROW * (row + 1) - 2 - (ROW - 4) * shares).astype(int)
    steps = " ".join(f"1{step: d}" for step in np.diff(heights).tolist())
    return f"M0 {heights[0]}l{steps or '0 0'}"


def _stack(axis: str, end: float, curves: Array, *, points: int) -> Stack:
    _, thinned = thin(np.arange(curves.shape[1]), curves, points=points)
    marks = MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(0, end)
    ticks = {f"{mark:g}": round(100 * mark / end, 2) for mark in marks if mark <= end}
    paths = [trace(curve, row=row) for row, curve in enumerate(thinned)]
    return Stack(axis, ticks, thinned.shape[1] - 1, paths)
