"""The rhythms that a user knows to come from elsewhere: a gear, a belt, vanes or a drive."""

import math
import re
from collections.abc import Mapping
from numbers import Real

from bearingdx.bearing.geometry import COMPONENTS
from bearingdx.errors import InputError

Other = str | Mapping[str, float]
_MOST = 100
_PAIR = re.compile(r"[,;\s]*([^\W\d][^=:,;]*?)\s*[=:]\s*(\d*[.,]?\d+)(?:\s*[xX]\b)?(?![^,;\s])")


def other_orders(other: Other | None, where: str = "other") -> dict[str, float]:
    """Each source's order, in multiples of the shaft's speed.

    >>> other_orders("belt = 0,37; pump vanes: 7x")
    {'belt': 0.37, 'pump vanes': 7.0}
    """
    orders: dict[str, float] = {}
    pairs = other.items() if isinstance(other, Mapping) else _pairs(str(other or ""), where)
    for given, order in pairs:
        if (name := str(given)).lower() in COMPONENTS:
            raise InputError(f"{where}: {name!r} is a component of the bearing; use another name")
        if name in orders:
            raise InputError(f"{where}: gives {name!r} twice")
        if not isinstance(order, Real) or not 0 < float(order) < math.inf:
            raise InputError(f"{where}: the order of {name!r} must be above 0, got {order!r}")
        orders[name] = float(order)
    return orders


def _pairs(text: str, where: str) -> list[tuple[str, float]]:
    pairs, end = list[tuple[str, float]](), 0
    while len(pairs) < _MOST and (match := _PAIR.match(text, end)):
        pairs.append((match[1], float(match[2].replace(",", "."))))
        end = match.end()
    if text[end:].strip(",; \t"):
        raise InputError(
            f"{where}: must be up to {_MOST} names with their orders, in multiples of the shaft's "
            f"speed and not in Hz, such as belt=0.37,vanes=7; got {text[:200]!r}"
        )
    return pairs
