"""Unbalance, misalignment and looseness, from the velocity at the shaft's first harmonics."""

from typing import NamedTuple

import numpy as np

from bearingdx.diagnosis.sources import LOOSENESS
from bearingdx.signal.levels import velocity_spectrum
from bearingdx.signal.lines import is_mains
from bearingdx.signal.recording import Recording
from bearingdx.signal.units import is_motion
from bearingdx.signal.zones import ZONES

_ORDERS = np.arange(1, 17) / 2
# A pattern must hold this share of the velocity's mean square. Every rotor has some unbalance, so
# without a scale by which to judge its size, it must hold nearly all.
_MOST, _NEARLY_ALL = 2 / 3, 0.96
# The power at twice the speed, over that at the speed, from which a coupling counts as misaligned.
# The field's usual quarter is too low, since heavy unbalance has a second harmonic too.
_MISALIGNED = 0.5
# A loose part rattles: at least so many further lines reach a fifth of the highest one's amplitude.
_RATTLE_LINES, _RATTLE_POWER = 4, 0.04


class LowOrderFault(NamedTuple):
    kind: str
    order: float
    velocity: float
    """In mm/s, if the recording has a unit of motion."""


def low_order_fault(
    recording: Recording, shaft_hz: float, machine: str | None
) -> LowOrderFault | None:
    """The pattern that dominates the velocity, if it is large enough to be a fault."""
    hertz, squares = velocity_spectrum(recording)
    if not hertz.size:
        return None
    # A Hann window's line is four bins wide.
    reach = np.minimum(2 * hertz[0] + 0.005 * shaft_hz * _ORDERS, shaft_hz / 4)
    near = (np.abs(hertz[:, None] - shaft_hz * _ORDERS) <= reach).T
    _, once, _, twice, *_ = lines = near @ squares
    # A motor hums at twice the speed, or close to it, and so does a bad cable.
    if twice and is_mains(near[3] @ (squares * hertz) / twice, hertz[0]):
        twice = 0
    further = np.count_nonzero(np.delete(lines, [1, 3]) > _RATTLE_POWER * lines.max())
    if further >= _RATTLE_LINES:
        kind, order, power = LOOSENESS, 0.5 if lines[0] > _RATTLE_POWER * once else 1, lines.sum()
    elif twice > _MISALIGNED * once:
        kind, order, power = "misalignment", 2, once + twice
    else:
        kind, order, power = "unbalance", 1, once
    # Below the shaft's speed, the sensor's own noise swamps the velocity.
    total = max(power, squares[hertz >= 0.75 * shaft_hz].sum())
    if is_motion(recording.unit):
        _, limit, _ = ZONES[machine] if machine else min(ZONES.values())
        shows = power > max(_MOST * total, limit**2)
    else:
        shows = power > _NEARLY_ALL * total
    return LowOrderFault(kind, order, float(np.sqrt(power))) if shows else None
