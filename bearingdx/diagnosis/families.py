"""Find each family of lines at whatever order, the deepest first, and only then ask whose it is."""

from dataclasses import dataclass, field, replace

import numpy as np

from bearingdx.diagnosis.sources import LOOSENESS, SYNCHRONOUS, UNKNOWN, Sources
from bearingdx.signal.combs import (
    LEAST_HARMONICS,
    Comb,
    deepest,
    measure,
    sharp_depths,
    sharpen,
    teeth,
)
from bearingdx.signal.envelopes import Spectra
from bearingdx.signal.lines import SPREAD, Lines

_RACES, _SHAFTS = ("inner", "outer"), (SYNCHRONOUS, LOOSENESS)
# Slower rhythms have under two cycles in the shortest recording.
_LOWEST_ORDER = 0.1
# The search ends after so many families, or at a comb too shallow to matter.
_MOST_FAMILIES, _NOISE_DEPTH = 5, 0.08
# A rhythm is only a harmonic of a slower one whose comb has this share of its depth. The sidebands
# of a defect, which also fill in between its harmonics, reach 0.7.
_FILLED_IN = 0.85
# A defect's own comb may have as little as this share of the depth of its sidebands, or of its even
# harmonics: an element strikes on entering a long spall, and again on leaving it.
_CARRIER = 0.3
# Harmonics this many times their neighbours have a source of their own.
_STANDS_OUT = 1.3
# A machine that knocks once a turn has sidebands this near, in orders. Farther off, a line that
# mirrors another about a harmonic of the shaft is more often a defect's.
_SHAFT_SKIRT = 0.1
# And a ball has them this near: two of the cage's orders.
_BALL_SKIRT = 1
# The share by which a locked source's lines spread, as the speed wanders.
_WANDER = 0.001


@dataclass(frozen=True)
class Family:
    comb: Comb
    source: str
    """A component, a declared name, or one of the kinds in ``sources``."""


def find_families(spectra: Spectra, sources: Sources) -> list[Family]:
    """The deepest first. There is at least one for each component, however faint."""
    lines = Lines(spectra)
    search = _Search(lines.snapshot(), lines, sources)
    if sources.speed.found:
        search.take_shaft()
    for _ in range(_MOST_FAMILIES):
        if not search.take_deepest(spectra.orders[-1] / LEAST_HARMONICS):
            break
    missing = sources.orders.keys() - {family.source for family in search.found}
    faint = [search.look_for(component) for component in sources.orders if component in missing]
    return sorted(search.found + faint, key=lambda family: -family.comb.depth)


@dataclass
class _Search:
    everything: Lines
    left: Lines
    """The lines that no family has taken yet."""
    sources: Sources
    found: list[Family] = field(default_factory=list)

    def take_shaft(self) -> None:
        """Its order is known more exactly than its comb would tell."""
        ratio = self.sources.speed.ratio
        depths = sharp_depths(self.left, ratio / np.arange(1, 4)).max(axis=0)
        # A loose part knocks in every second or third turn, and so has the shaft's harmonics too.
        loose = np.flatnonzero(depths[1:] > max(_NOISE_DEPTH, _FILLED_IN * depths[0]))
        order, source = (ratio / (2 + loose[0]), LOOSENESS) if loose.size else (ratio, SYNCHRONOUS)
        comb = measure(self.left, order)
        self.left.remove(order, 0 * comb.depths, drift=_WANDER, reach=_SHAFT_SKIRT)
        self.found.append(Family(comb, source))

    def take_deepest(self, top: float) -> bool:
        order, band, depth = deepest(self.left, _LOWEST_ORDER, top)
        if depth < _NOISE_DEPTH:
            return False
        order = first = self._fundamental(order, band)
        if not self.sources.foreign(order):
            order = self._defect_behind(order, band, depth)
        foreign = self.sources.foreign(order)
        source = foreign or self.sources.component_at(order) or UNKNOWN
        comb = self._measure(order, source)
        if round(2 * order / first, 1) in (1, 4):  # Both are one train of uneven impacts.
            comb = replace(comb, depths=np.maximum(comb.depths, measure(self.left, first).depths))
        if foreign or not self._is_sideband(order):
            self.found.append(Family(comb, source))
        if source == "ball":  # It strikes one race harder than the other, so twice in a cycle.
            for each in (order, order / 2):
                self.left.remove(each, comb.depths, drift=SPREAD / 2, reach=_BALL_SKIRT)
        else:
            self.left.remove(order, comb.depths, drift=_WANDER if foreign else SPREAD / 2)
        return True

    def look_for(self, component: str) -> Family:
        """The best that is left near a component's order."""
        expected, reach = self.sources.expected(component), self.sources.reach(component)
        order, _, _ = deepest(self.left, expected * (1 - reach), expected * (1 + reach))
        comb = self._measure(order, component)
        sources = self.sources
        if (
            sources.foreign(order)
            or self._is_sideband(order)
            or sources.component_at(order) != component
        ):
            comb = replace(comb, depths=0 * comb.depths)
        return Family(comb, component)

    def _measure(self, order: float, source: str) -> Comb:
        """Sidebands lie at the rate at which a defect passes through the load zone."""
        orders = self.sources.orders
        if source == "ball" and "cage" in orders:
            # A ball rests outside that zone, which moves much of its power into the sidebands.
            spacing = order * orders["cage"] / orders["ball"]
            return measure(self.left, order, spacing=spacing, add=True)
        spacing = self.sources.speed.ratio if source == "inner" else 0
        return measure(self.left, order, spacing=spacing)

    def _is_sideband(self, order: float) -> bool:
        carriers = (each.comb.order for each in self.found if each.source not in _SHAFTS)
        return any(self.sources.is_sideband(order, carrier) for carrier in carriers)

    def _fundamental(self, order: float, band: int) -> float:
        """The slowest rhythm of which ``order`` is a harmonic like the others."""
        slower = order / np.arange(1, max(1, int(order / _LOWEST_ORDER)) + 1)
        depths = sharp_depths(self.everything, slower, first_only=True)[band]
        # Nothing modulates the cage, so a slow rhythm has no sidebands to allow for.
        least = (_FILLED_IN if order > 1 else _CARRIER) * depths[0]
        for place in np.flatnonzero(depths >= least)[:0:-1]:
            candidate = slower[place]
            if _rise(self.everything, candidate, int(place) + 1, band) > 1 / _CARRIER:
                continue
            near = max(1 / self.sources.turns, SPREAD * candidate)
            # What a family has left of its harmonics stands out of them.
            if any(abs(each.comb.order - candidate) < near for each in self.found):
                continue
            # The cage modulates any defect, so only its whole comb counts.
            whole = sharp_depths(self.everything, candidate)[band] >= least
            if whole or not self.sources.component_at(candidate):
                return self._fundamental(sharpen(self.everything, candidate, band), band)
        return order

    def _defect_behind(self, order: float, band: int, depth: float) -> float:
        """The defect of which ``order`` is a sideband, a fraction or the double; else itself.

        That defect's own lines must be there too, exactly in their places.
        """
        sources = self.sources
        # What gives a defect sidebands shows at the shaft's own order too.
        modulated = sources.speed.found and self.found[0].comb.depths[band] > _CARRIER * depth
        shifts = np.arange(-4, 5) * sources.speed.ratio if modulated else np.zeros(1)
        fitting = {each: sources.component_at(each, _RACES) for each in order + shifts}
        # Every so many harmonics of the cage, or of a ball's spin, lies one of these two.
        for every in range(2, 6):
            if _rise(self.left, order, every, band) > _STANDS_OUT:
                fitting[order * every] = sources.component_at(order * every, ("outer", "ball"))
        if not sources.component_at(order):
            fitting[order / 2] = sources.component_at(order / 2)
        errors = {
            each: sources.error(component, each)
            for each, component in fitting.items()
            if component and sharp_depths(self.left, each)[band] > _CARRIER * depth
        }
        best = min(errors, key=errors.__getitem__, default=order)
        return order if best == order else sharpen(self.left, best, band)


def _rise(lines: Lines, order: float, every: int, band: int) -> float:
    """How many times their neighbours a comb's harmonics ``every`` and twice that are."""
    heights = teeth(lines.heights[band], order * lines.bins_per_order, 2 * every + 1)
    before, own, after = heights[every - 2 : every + 1] + heights[-3:]
    return float(own / (np.sqrt(before * after) + 1e-9))
