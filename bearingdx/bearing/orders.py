"""Defect orders from a bearing as users name it: by designation, geometry or orders."""

import math
import re
from collections.abc import Mapping
from numbers import Real

from bearingdx.bearing.designations import look_up
from bearingdx.bearing.geometry import COMPONENTS, Geometry
from bearingdx.errors import InputError, suggest

Orders = dict[str, float]
"""Impacts per shaft turn, by component. A component that is left out is not looked for."""
Bearing = str | int | Geometry | Mapping[str, float]

_ABBREVIATIONS = {"bpfi": "inner", "bpfo": "outer", "ftf": "cage", "roller": "ball"}
_HIGHEST_ORDER = 200


def defect_orders(bearing: Bearing, where: str = "bearing") -> Orders:
    """Text is a designation, ``N,d,D,ANGLE``, or ``inner=..,outer=..``.

    >>> defect_orders("skf 6205-2RS") == defect_orders("9, 0.3126, 1.537")
    True
    >>> defect_orders("BPFO = 3,58; Inner = 5,42")
    {'inner': 5.42, 'outer': 3.58}
    """
    if isinstance(bearing, Mapping):
        return _check_orders(list(bearing.items()), where)
    if isinstance(bearing, Geometry):
        return _check_orders(list(bearing.orders().items()), where)
    text = str(bearing)
    if re.search("[=:]", text):
        return parse_orders(text, where)
    if len(re.findall(r"[\d.]+", text)) >= 2 and not re.search("[A-Za-z]", text):
        return Geometry.parse(text, where).orders()
    return look_up(text, where).orders()


def choose_orders(given: Mapping[str, Bearing | None]) -> Orders | None:
    """The orders from the one entry of ``given`` that is set; more than one is an error."""
    named = {where: value for where, value in given.items() if value is not None}
    if len(named) > 1:
        raise InputError(f"give only one of {' and '.join(named)}")
    return next((defect_orders(value, where) for where, value in named.items()), None)


def parse_orders(text: str, where: str) -> Orders:
    pair = r"([A-Za-z]+)\s*[=:]\s*(\d*[.,]?\d+)"
    if re.sub(pair, "", text).strip(",; \t"):
        raise InputError(
            f"{where}: orders must be written as inner=5.42,outer=3.58,ball=4.71,cage=0.4; "
            f"got {text!r}"
        )
    pairs = [(name, float(value.replace(",", "."))) for name, value in re.findall(pair, text)]
    return _check_orders(pairs, where)


def _check_orders(pairs: list[tuple[str, float]], where: str) -> Orders:
    orders: Orders = {}
    for name, value in pairs:
        component = _ABBREVIATIONS.get(str(name).lower(), str(name).lower())
        if component == "bsf":
            raise InputError(
                f"{where}: makers mean two things by BSF; give ball, twice the spin order"
            )
        if component not in COMPONENTS:
            raise InputError(f"{where}: {name!r} is no component; {suggest(name, COMPONENTS)}")
        if component in orders:
            raise InputError(f"{where}: gives the {component} order twice")
        least, most = (0.1, 1) if component == "cage" else (1, _HIGHEST_ORDER)
        if not isinstance(value, Real) or not least < float(value) < most:
            raise InputError(
                f"{where}: the {component} order must be between {least} and {most} times the "
                f"shaft's speed, not in Hz; got {value!r}"
            )
        orders[component] = float(value)
    if not orders:
        raise InputError(f"{where}: needs the order of at least one of {', '.join(COMPONENTS)}")
    if orders.get("outer", 0) >= orders.get("inner", math.inf):
        raise InputError(f"{where}: the inner order is always above the outer; are they swapped?")
    return {component: orders[component] for component in COMPONENTS if component in orders}
