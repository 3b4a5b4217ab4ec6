"""Units of vibration: their spellings, the factors between them, and one unit for a data set."""

import re
import unicodedata
from collections.abc import Mapping

from bearingdx.errors import InputError

_G = 9.80665
# By quantity, each unit's size in SI units.
_QUANTITIES = {
    "acceleration": {"g": _G, "mg": _G / 1000, "m/s2": 1.0, "cm/s2": 0.01, "mm/s2": 0.001}
    | {"in/s2": 0.0254, "ft/s2": 0.3048},
    "velocity": {"m/s": 1.0, "mm/s": 0.001, "in/s": 0.0254},
    "displacement": {"m": 1.0, "mm": 0.001, "um": 1e-6, "mil": 25.4e-6},
    "voltage": {"V": 1.0, "mV": 0.001},
}
_SIZES = {unit: (kind, size) for kind, own in _QUANTITIES.items() for unit, size in own.items()}
_SPELLINGS = {name.lower(): name for name in _SIZES} | {"volt": "V", "volts": "V"}
_SPELLINGS |= {"gs": "g", "g's": "g", "gn": "g", "ips": "in/s", "mils": "mil"}


def known_unit(text: str) -> str | None:
    """The one spelling of a unit of vibration, or None for any other text.

    >>> [known_unit(text) for text in ("[m/s²]", "M/SEC^2", "m s-2", "G", "Hz")]
    ['m/s2', 'm/s2', 'm/s2', 'g', None]
    """
    plain = unicodedata.normalize("NFKC", text).lower().replace("\u03bc", "u")
    plain = re.sub(r"[\s^*·()\[\]]", "", plain.replace("\u2212", "-")).replace("sec", "s")
    return _SPELLINGS.get(re.sub(r"(s-2|/s/s|/ss)$", "/s2", plain).replace("s-1", "/s"))


def spell_unit(text: str | None) -> str | None:
    """As :func:`known_unit`, but any other unit stays as it was written."""
    return known_unit(text) or text.strip() or None if text else None


def unit_factor(source: str, target: str) -> float | None:
    """What to multiply by to get from one unit to another; None if they measure different things.

    >>> unit_factor("g", "m/s²"), unit_factor("g", "mm/s"), unit_factor("counts", "Counts")
    (9.80665, None, 1.0)
    """
    (kind, size), (other_kind, other_size) = (
        _SIZES.get(known_unit(unit) or "", (unit.strip().lower(), 1.0)) for unit in (source, target)
    )
    return size / other_size if kind == other_kind else None


def is_motion(unit: str | None) -> bool:
    """Whether it is a unit of acceleration, velocity or displacement.

    >>> is_motion("m/s²"), is_motion("V"), is_motion(None)
    (True, False, False)
    """
    known = known_unit(unit or "")
    return known is not None and _SIZES[known][0] != "voltage"


def common_unit(units: Mapping[str, str | None]) -> tuple[str | None, dict[str, float]]:
    """Pick one of the recordings' ``units``, and give each recording's factor to it.

    A recording without a unit is taken to share the others', but only if they have just one.

    >>> common_unit({"a": "m/s2", "b": "mg"})
    ('m/s2', {'a': 1.0, 'b': 0.00980665})
    """
    examples = {unit: name for name, unit in units.items() if unit}
    if not examples:
        return None, dict.fromkeys(units, 1.0)
    common, factors = min(examples), {}
    for unit, name in examples.items():
        if (factor := unit_factor(unit, common)) is None:
            raise InputError(
                f"{name} is in {unit}, which cannot be converted to the {common} of "
                f"{examples[common]}; leave one kind out"
            )
        factors[unit] = factor
    for name, stated in units.items():
        if not stated and set(factors.values()) != {1}:
            raise InputError(
                f"{name} states no unit, and the others are in {' and '.join(examples)}; set "
                "dataset.unit, or its unit in the manifest"
            )
    return common, {name: factors[unit] if unit else 1.0 for name, unit in units.items()}
