"""Whose a rhythm is: a component's, the shaft's, the mains', or one that the user has declared."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from bearingdx.bearing.orders import Orders
from bearingdx.signal.lines import is_mains
from bearingdx.signal.recording import SPEED_TOLERANCE
from bearingdx.signal.speed import MISTAKE, Speed

SYNCHRONOUS, LOOSENESS, MAINS, UNKNOWN = "synchronous", "looseness", "mains", "unknown"

# How far slip and a changed contact angle move the cage's speed, and with it the other orders.
_SLIP = 0.03
# How exactly a user knows a declared order, and how far a belt creeps.
_DECLARED = 0.01
# Two sources whose orders differ by less than this share cannot be told apart.
_SAME_ORDER = 0.015
# No race or rolling element of any bearing strikes less often in a turn.
_LOWEST_DEFECT = 1.5
# And no cage turns faster than this, even with the outer race turning.
_FASTEST_CAGE = 0.6


@dataclass(frozen=True)
class Sources:
    """Orders go in and come out as multiples of the stated speed, as the spectra have them."""

    orders: Orders
    declared: dict[str, float]
    speed: Speed
    shaft_hz: float
    turns: float

    def expected(self, component: str) -> float:
        return self.orders[component] * self.speed.ratio

    def reach(self, component: str) -> float:
        """The share by which a component's rhythm may lie off its expected order."""
        if not self.speed.found:
            return SPEED_TOLERANCE + _SLIP / 2
        # The inner order is the number of elements less the outer one, so it moves less.
        return _SLIP * (2 / 3 if component == "inner" else 1)

    def error(self, component: str, order: float) -> float:
        return abs(order / self.expected(component) - 1)

    def component_at(self, order: float, among: Iterable[str] | None = None) -> str | None:
        """The nearest of the components whose rhythm this can be."""
        known = [each for each in self.orders if among is None or each in among]
        fitting = [each for each in known if self.error(each, order) < self.reach(each)]
        return min(fitting, key=lambda each: self.error(each, order), default=None)

    def twins(self, order: float) -> list[str]:
        """The components whose expected order cannot be told from this one."""
        return [each for each in self.orders if self.error(each, order) < _SAME_ORDER]

    def foreign(self, order: float) -> str | None:
        """The source other than the bearing that has exactly this rhythm, if one is known."""
        reach = _DECLARED if self.speed.found else _DECLARED + SPEED_TOLERANCE
        own = order / self.speed.ratio
        # A belt or a vane often shows more at twice its rate.
        errors = {
            name: min(abs(own / (k * each) - 1) for k in (1, 2))
            for name, each in self.declared.items()
        }
        if errors and errors[nearest := min(errors, key=errors.__getitem__)] < reach:
            return nearest
        if abs(own - 1) < (self.precision(order) if self.speed.found else SPEED_TOLERANCE):
            return SYNCHRONOUS
        if self.speed.found:
            if any(abs(own * n - 1) < self.precision(order) for n in (2, 3)):
                return LOOSENESS
            if own > 1 and abs(own - round(2 * own) / 2) < self.precision(order):
                return SYNCHRONOUS
        # Magnetic forces pulse at twice the mains frequency. An idle sensor picks up plain hum.
        multiple = 2 if self.speed.seen or self.speed.found else 1
        hertz, resolution = order * self.shaft_hz, self.shaft_hz / self.turns
        return MAINS if is_mains(hertz, resolution, multiple=multiple) else None

    def precision(self, order: float) -> float:
        """How well an order is measured: to a third of the resolution, and the speed's wander."""
        return 1 / (3 * self.turns) + 0.001 * order

    def is_sideband(self, order: float, carrier: float) -> bool:
        """Whether a rhythm lies whole orders of the shaft from ``carrier``, or from twice that."""
        apart = (order - carrier * np.array([1, 2])) / self.speed.ratio
        slack = self.precision(order) + _SLIP / 8 * order
        # The shaft modulates no rhythm that is as slow as itself.
        whole = np.rint(apart) if carrier > _LOWEST_DEFECT else 0
        return bool((np.abs(apart - whole) < slack).any())

    def could_be_a_defect(self, order: float) -> bool:
        """Whether it could be, if the user had mistaken the speed, the rate or the bearing."""
        near = (1 / MISTAKE < order / each < MISTAKE for each in self.orders.values())
        cage = "cage" not in self.orders and order < _FASTEST_CAGE
        return order > _LOWEST_DEFECT or any(near) or cage
