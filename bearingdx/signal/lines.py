"""The lines of envelope spectra: how high they stand, and what is left without a source's own."""

from copy import copy
from functools import reduce
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from bearingdx.signal import Array
from bearingdx.signal.envelopes import PADDING, Spectra

MAINS_HZ = (50, 60)
# Grids keep their frequency to 0.2 %.
_MAINS_WANDER = 0.002
# A line's height counts from this many standard deviations of the floor, so that noise has none.
_DOUBT = 2
# Slip spreads a line to either side by at most this share of its frequency.
SPREAD = 0.015
# A pair of sidebands may be this uneven in power, as the modulation is partly one of phase.
_UNEVEN_PAIR = 4
# And a source's neighbouring harmonics this uneven.
_UNEVEN_HARMONICS = 1.7


def is_mains(hertz: ArrayLike, resolution: float, *, multiple: int = 1) -> Array:
    """Whether each frequency is a harmonic of ``multiple`` times 50 or 60 Hz.

    >>> is_mains([50.05, 51, 360], 0.1).tolist()
    [True, False, True]
    """
    found, bases = np.asarray(hertz)[..., None], multiple * np.array(MAINS_HZ)
    nearest = bases * np.maximum(np.rint(found / bases), 1)
    return (np.abs(found - nearest) < resolution / 3 + _MAINS_WANDER * found).any(axis=-1)


def peaks(values: Array, least: float) -> Array:
    """The bins of ``(bins,)`` that are above ``least`` and above their neighbours."""
    middle = values[1:-1]
    return 1 + np.flatnonzero((middle > least) & (middle > values[:-2]) & (middle >= values[2:]))


class Lines:
    """What stands above the floor of each band. Heights are depths of modulation."""

    def __init__(self, spectra: Spectra) -> None:
        self.bins_per_order = spectra.bins_per_order
        self._scatter = spectra.noise / np.float32(spectra.segments**0.5)
        self._excess = spectra.envelopes - spectra.noise
        # The first bin holds the mean, and the last stands for all that lie beyond the spectrum.
        self._excess[:, [0, -1]] = 0
        self.heights = _clear_of_noise(self._excess, self._scatter)
        """``(bands, bins)``: of a sharp line at each bin."""

    def snapshot(self) -> Self:
        """A copy whose heights stay as they are now."""
        twin = copy(self)
        twin.heights = self.heights.copy()
        return twin

    def gather(self, orders: Array, reach: Array) -> tuple[Array, Array]:
        """The height and significance of the line at each order, as ``(bands, orders)``.

        A line that slip has spread is summed over the width, up to ``reach`` orders to either side,
        at which it stands out best. Its significance is in standard deviations of the floor.
        """
        halves = np.rint(reach * self.bins_per_order)[:, None]
        steps, centres = np.arange(int(halves.max()) + 1), self._bins(orders)[:, None]
        above, below = (self._excess.take(centres + s, 1, mode="clip") for s in (steps, -steps))
        pairs = np.where(steps, above + below, above) * (steps <= halves)
        cells = np.maximum((2 * steps + 1) / PADDING, 1)
        powers = pairs.cumsum(axis=-1) * cells / (2 * steps + 1)
        scatters = self._scatter[:, centres] * np.sqrt(cells)
        significances = np.maximum(powers / scatters, 0)
        best = significances.argmax(axis=-1)[..., None]
        heights = np.take_along_axis(_clear_of_noise(powers, scatters), best, axis=-1)
        return heights[..., 0], significances.max(axis=-1)

    def remove(self, order: float, depths: Array, *, drift: float, reach: float = np.inf) -> None:
        """Take away the harmonics of ``order``, and all that stands symmetrically about them.

        That is a line's skirt, and the sidebands of whatever modulates it, up to ``reach`` orders
        away. Within ``drift`` times its frequency, a line need not be symmetrical. The modulation
        also shows by itself below the first harmonic, at most as high as the source's ``depths``.
        """
        bands, bins = np.divmod(np.flatnonzero(self.heights > 0), self.heights.shape[1])
        step = order * self.bins_per_order
        numbers = np.rint(bins / step).astype(int)
        offsets = np.abs(bins - numbers * step)
        count = int(self.heights.shape[1] / step) + 3
        every = np.arange(len(self.heights))[:, None]
        levels = self._power_near(every, step * np.arange(count).clip(1), 2)
        if order < 1.5:
            # So slow a comb has a tooth near any defect's line. One that stands out is left over.
            neighbours = np.maximum(levels[:, :-2], levels[:, 2:])
            levels[:, 1:-1] = np.minimum(levels[:, 1:-1], neighbours)
        most = _UNEVEN_HARMONICS * levels[bands, numbers]
        paired = _UNEVEN_PAIR * self._power_near(bands, 2 * numbers * step - bins, 1)
        paired *= offsets <= reach * self.bins_per_order + drift * bins
        core = offsets <= np.minimum(1.2 * PADDING + drift * bins, step / 6)
        explained = np.where(core, most, np.minimum(paired, most))
        low = numbers == 0
        sides = self._power_near(bands[low], step + np.outer([-1, 1], bins[low]), 1).min(axis=0)
        explained[low] = np.minimum(_UNEVEN_PAIR * sides, depths[bands[low]] ** 2)
        self._excess[bands, bins] = left = np.maximum(self._excess[bands, bins] - explained, 0)
        self.heights[bands, bins] = _clear_of_noise(left, self._scatter[bands, bins])

    def _bins(self, orders: Array) -> Array:
        return np.rint(orders * self.bins_per_order).astype(int).clip(0, self.heights.shape[1] - 1)

    def _power_near(self, bands: Array, bins: Array, within: int) -> Array:
        """Of the highest line ``within`` so many bins of each place."""
        size = self.heights.shape[1]
        places = bands * size + np.rint(bins).astype(int).clip(within, size - 1 - within)
        near = [self.heights.take(places + step) for step in range(-within, within + 1)]
        height = reduce(np.maximum, near)
        return (height**2 + _DOUBT * self._scatter.take(places)) * (height > 0)


def _clear_of_noise(power: Array, scatter: Array) -> Array:
    return np.sqrt(np.maximum(power - _DOUBT * scatter, 0))
