"""Weigh the evidence for a fault on each component, giving each line to one source only."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from bearingdx.diagnosis.combs import FAULT, NOISE, PATTERNS, RACE, Comb, fit_comb
from bearingdx.signal import Array
from bearingdx.signal.envelopes import AS_RECORDED, Spectra
from bearingdx.signal.lines import at, covered, mains_orders, strengths
from bearingdx.signal.recording import SPEED_TOLERANCE
from bearingdx.signal.speed import Speed

# How far slip and a changed contact angle move the cage's speed, and with it the other orders.
_SLIP = 0.03
# Candidate orders lie this far apart, as a share of the order.
_STEP = 0.0005
# A further fault's comb must reach this share of the level of each comb already named. A strong
# fault leaves stray lines of about that size.
_SECOND_FAULT_LEVEL = 0.003
# Two combs whose orders differ by less than this share are one and the same.
_SAME_ORDER = 0.015
# A second harmonic this many times the first and the third belongs to another source.
_EVEN_OVER_ODD = 20


@dataclass(frozen=True)
class Evidence:
    faults: list[str]
    """The strongest first."""
    components: dict[str, Comb]
    unexplained: Comb
    """The best comb at any order, among the lines that nothing accounts for."""
    confounded: list[str]
    """The components that would pass if the lines of the shaft and the mains were not set aside."""
    twins: list[str]
    """The components whose order lies too near a named one's to be told from it."""


def weigh(spectra: Spectra, orders: Mapping[str, float], speed: Speed) -> Evidence:
    """Search the envelopes without tones. Failing that, keep them: a defect may not slip."""
    with_tones = np.array([view == AS_RECORDED for view, _, _ in spectra.bands])
    first = _CombSearch(spectra.only(~with_tones), orders, speed).run()
    if first.faults:
        return first
    second = _CombSearch(spectra.only(with_tones), orders, speed).run()
    if second.faults:
        return second
    unexplained = max(first.unexplained, second.unexplained, key=lambda comb: comb.score)
    confounded = list(dict.fromkeys(first.confounded + second.confounded))
    return replace(first, unexplained=unexplained, confounded=confounded)


def _passes(comb: Comb, named: Iterable[Comb]) -> bool:
    first, second, third = comb.harmonics[:3]
    if comb.score < FAULT or second > _EVEN_OVER_ODD * max(first, third):
        return False
    # A drive's sidebands beat into a few harmonics. Impacts fill them all.
    weakest = np.sort(comb.harmonics)[comb.harmonics.size // 8]
    if comb.band[0] == AS_RECORDED and weakest < 4 * NOISE:
        return False
    # A second fault must show its first harmonic, be strong enough, and lie at another order.
    return all(
        first > NOISE
        and comb.level >= _SECOND_FAULT_LEVEL * other.level
        and not _coincide(comb, other)
        for other in named
    )


def _coincide(one: Comb, other: Comb) -> bool:
    return abs(one.order / other.order - 1) < _SAME_ORDER


@dataclass(frozen=True)
class _CombSearch:
    spectra: Spectra
    orders: Mapping[str, float]
    speed: Speed

    def run(self) -> Evidence:
        """Name the strongest component, remove its lines, and repeat until none passes."""
        everything = strengths(self.spectra.envelopes, self.spectra)
        strongest = everything.max(axis=0)
        taken = self._shaft_and_mains(strongest)
        # Sidebands at the cage's rate could be a cage fault, so they stay in the cage's spectrum.
        beside = np.zeros_like(taken)
        named: dict[str, Comb] = {}
        twins = []
        while True:
            lines = self._without(taken | beside)
            for_cage = self._without(taken) if beside.any() else lines
            combs = {
                component: self._fit(component, for_cage if component == "cage" else lines)
                for component in self.orders
                if component not in named
            }
            passed = [name for name, comb in combs.items() if _passes(comb, named.values())]
            if not passed:
                break
            leader = combs[max(passed, key=lambda each: combs[each].level)]
            rivals = [component for component in passed if _coincide(combs[component], leader)]
            found = leader.order / self.speed.ratio
            component, *others = sorted(rivals, key=lambda each: abs(self.orders[each] - found))
            twins += others
            named[component] = combs[component]
            own, at_cage_rate = self._family(component, combs[component].order, strongest)
            taken, beside = taken | own, beside | at_cage_rate

        top = np.log(max(1.5, self.spectra.orders[-1] / 4))
        anywhere = np.exp(np.arange(np.log(1.1), top, 2 * _STEP))
        return Evidence(
            list(named),
            named | combs,
            fit_comb(lines, self.spectra, anywhere, RACE, None),
            [name for name in combs if not named and self._fit(name, everything).score >= FAULT],
            twins,
        )

    def _without(self, taken: Array) -> Array:
        return strengths(np.where(taken, 1, self.spectra.envelopes), self.spectra)

    def _fit(self, component: str, lines: Array) -> Comb:
        # The inner order is the number of elements less the outer one, so it moves less.
        slip = _SLIP * (2 / 3 if component == "inner" else 1)
        reach = slip if self.speed.found else SPEED_TOLERANCE + slip / 3
        candidates = (
            self.orders[component] * self.speed.ratio * np.arange(1 - reach, 1 + reach, _STEP)
        )
        # Sidebands lie at the rate at which the defect passes through the load zone.
        passes = {"inner": 1, "ball": self.orders.get("cage")}.get(component)
        spacing = passes and passes * self.speed.ratio
        return fit_comb(lines, self.spectra, candidates, PATTERNS[component], spacing)

    def _shaft_and_mains(self, lines: Array) -> Array:
        spectra, speed = self.spectra, self.speed
        shaft = self._harmonics(speed.ratio) if speed.found else np.empty(0)
        taken = covered(shaft, spectra, drift=0.0015)
        for harmonics in mains_orders(spectra):
            # Magnetic forces pulse at twice the mains frequency, and the rotor modulates them.
            pulses = harmonics[1::2]
            if (at(lines, pulses[:6], spectra) > 3 * NOISE).sum() >= 2:
                taken |= covered(harmonics, spectra, drift=0.001)
                taken |= self._sidebands(pulses, speed.ratio, lines, drift=0.001)
        return taken

    def _family(self, component: str, order: float, lines: Array) -> tuple[Array, Array]:
        """The bins that a fault accounts for, and those of its sidebands at the cage's rate."""
        spectra, carriers = self.spectra, self._harmonics(order)
        if component == "cage":
            # Each outer-race harmonic is one of the cage's, and is its own only if it stands out.
            found = at(lines, carriers, spectra)
            level = found < 4 * np.maximum(np.roll(found, 1), np.roll(found, -1))
            return (covered(carriers[level], spectra, drift=0.003),) * 2
        smear = self._smear(order, lines)
        own = covered(carriers, spectra, drift=max(0.003, smear))
        own |= self._sidebands(carriers, self.speed.ratio, lines, drift=max(0.002, smear))
        if component == "ball":  # It may strike one race harder than the other.
            own |= covered(carriers - order / 2, spectra, drift=max(0.003, smear))
        cage = self.orders.get("cage", 0) * order / self.orders[component]
        return own, self._sidebands(carriers, cage, lines, drift=max(0.002, smear))

    def _smear(self, order: float, lines: Array) -> float:
        """How far a changing speed spreads a comb's first line, beyond what is resolved."""
        offsets = np.arange(-0.03, 0.03, _STEP)
        line = at(lines, order * (1 + offsets), self.spectra)
        reach = np.abs(offsets[line >= line.max() / 2]).max()
        return max(0.0, 1.5 * (reach - 1 / (order * min(64, self.spectra.turns))))

    def _sidebands(self, carriers: Array, spacing: float, lines: Array, *, drift: float) -> Array:
        """Sidebands come in pairs. An unpaired line is left for another source."""
        offsets = spacing * np.arange(1, 6)
        pairs = carriers[:, None] + np.array([offsets, -offsets])[:, None]
        found = at(lines, np.abs(pairs), self.spectra)
        paired = found[::-1] > np.maximum(NOISE, found / 10)
        return covered(pairs[paired], self.spectra, drift=drift)

    def _harmonics(self, order: float) -> Array:
        return np.arange(order, self.spectra.orders[-1], order)
