"""Combs: the harmonics of one rhythm in an envelope spectrum, and the depth that they show.

The comb is the harmonic product spectrum of Schroeder, "Period histogram and product spectrum".
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from bearingdx.signal import Array
from bearingdx.signal.lines import SPREAD, Lines, peaks

HARMONICS = np.arange(1, 9)
# Impacts fill three harmonics at least, and reach three orders. Smooth modulation, which every
# bearing has at the rates of its shaft and cage, fills one or two.
LEAST_HARMONICS, _LEAST_ORDERS = 3, 3.2
# The lines of a train of impacts fall with frequency. What rises further over the first is foreign.
_RISE = 1.5
# About the noise of one line. Added to each, it lets a comb do without one faint tooth.
_SOFTNESS = 0.02
# A sharp line has over half of its power in one bin.
_SHARP = 0.7
# Noise passes this significance in both lines of a pair once in 100,000 times.
_CLEAR_PAIR = 5
# Any strong line has a skirt, in which a pair reaches this share of its power by chance.
_FAINT_PAIR = 0.02
# Only so many of the highest lines are tried as a first harmonic.
_MOST_TRIED = 40
# Fractions of a bin. Of equal fits, the first and so the smallest is taken.
_SHIFTS = np.array(sorted(np.linspace(-1, 1, 25), key=abs))


@dataclass(frozen=True)
class Comb:
    order: float
    """In multiples of the stated speed."""
    depths: Array
    """In each band: the geometric mean of its first harmonics' heights."""
    significances: Array
    """``(bands, harmonics)``: how far each line stands out, in standard deviations of the floor."""
    sidebands: Array
    """The same for the weaker line of the better of two pairs around each harmonic."""
    spread: bool
    """Whether its lines are humps, as those of a rhythm that slips or comes and goes."""

    @property
    def band(self) -> int:
        return int(self.depths.argmax())

    @property
    def depth(self) -> float:
        return float(self.depths.max())

    @property
    def has_sidebands(self) -> bool:
        least = max(_CLEAR_PAIR, _FAINT_PAIR * self.significances[self.band, 0])
        return bool(self.sidebands[self.band, 0] > least)

    @property
    def significance(self) -> float:
        """Typical of the harmonics that count, in the deepest band."""
        return float(np.expm1(np.log1p(self.significances[self.band]) @ _weights(self.order)))


def teeth(spectra: Array, steps: ArrayLike, count: int) -> Array:
    """``(..., *steps.shape, count)``: the first harmonics of combs whose teeth are ``steps`` apart.

    ``spectra`` is ``(..., bins)``. Its last bin stands in for any tooth beyond it.

    >>> teeth(np.arange(10), [2, 4.4], 3).tolist()
    [[2, 4, 6], [4, 9, 9]]
    """
    bins = np.rint(np.multiply.outer(steps, np.arange(1, count + 1))).astype(int)
    return spectra.take(bins, axis=-1, mode="clip")


def sharp_depths(lines: Lines, orders: ArrayLike, *, first_only: bool = False) -> Array:
    """``(bands, orders)``, from one bin for each harmonic: quick, but too low for a spread line.

    ``first_only`` counts the first three harmonics of even a slow rhythm.
    """
    orders = np.asarray(orders)
    heights = teeth(lines.heights, orders * lines.bins_per_order, HARMONICS.size)
    return _depths(heights, _weights(np.full(orders.shape, np.inf) if first_only else orders))


def deepest(lines: Lines, low: float, high: float) -> tuple[float, int, float]:
    """The order, band and sharp depth of the deepest comb between two orders."""
    start, stop = int(low * lines.bins_per_order), int(high * lines.bins_per_order)
    highest = lines.heights[:, start : stop + 2].max(axis=0)
    found = peaks(highest, 0)
    tried = start + found[np.argsort(-highest[found])[:_MOST_TRIED]]
    orders = (tried[:, None] + np.linspace(-1, 1, 9)).ravel() / lines.bins_per_order
    orders = np.append((low + high) / 2, orders.clip(low, high))
    depths = sharp_depths(lines, orders)
    band, best = np.unravel_index(depths.argmax(), depths.shape)
    return sharpen(lines, orders[best], int(band)), int(band), float(depths[band, best])


def sharpen(lines: Lines, order: float, band: int) -> float:
    """Move ``order`` by up to a bin, so that ever more of its harmonics fall on lines."""
    heights, step = lines.heights[band], order * lines.bins_per_order
    count = HARMONICS.size
    shifts = _SHIFTS
    while True:
        places = np.outer(step + shifts, np.arange(1, count + 1))
        step += shifts[heights.take(np.rint(places).astype(int), mode="clip").sum(axis=1).argmax()]
        if count * step >= heights.size:
            return float(step / lines.bins_per_order)
        shifts, count = shifts / 4, count * 4


def measure(lines: Lines, order: float, *, spacing: float | None = None, add: bool = False) -> Comb:
    """The comb at ``order``, with sidebands ``spacing`` orders from each harmonic.

    ``add`` counts the power of the first two pairs of sidebands as their harmonic's.
    """
    places = order * HARMONICS
    heights, significances = lines.gather(places, np.minimum(SPREAD * places, order / 4))
    plain, sidebands = _depths(heights, _weights(order)), np.zeros_like(significances)
    spread = bool(sharp_depths(lines, order).max() < _SHARP * plain.max())
    if spacing:
        around = (places + spacing * np.array([-1, -2, 1, 2])[:, None]).ravel()
        found = lines.gather(around, np.minimum(SPREAD * np.abs(around), spacing / 2))
        pairs, clear = (each.reshape(len(heights), 2, 2, -1).min(axis=1) for each in found)
        sidebands = clear.max(axis=1)
        if add:
            heights = np.sqrt(heights**2 + 2 * (np.minimum(pairs, heights[:, None]) ** 2).sum(1))
    return Comb(order, _depths(heights, _weights(order)), significances, sidebands, spread)


def _weights(orders: ArrayLike) -> Array:
    count = np.maximum(LEAST_HARMONICS, _LEAST_ORDERS / np.asarray(orders))
    counted = (count[..., None] >= HARMONICS).astype(np.float32)
    return counted / counted.sum(axis=-1, keepdims=True)


def _depths(heights: Array, weights: Array) -> Array:
    softened = heights + _SOFTNESS
    logs = np.log(np.minimum(softened, _RISE * softened[..., :1]))
    return np.maximum(np.exp((logs * weights).sum(axis=-1)) - _SOFTNESS, 0)
