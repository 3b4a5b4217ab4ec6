"""The sampling rate, speed and unit among a file's named scalars."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real
from pathlib import Path

import numpy as np

from bearingdx.errors import InputError
from bearingdx.readers.headings import (
    HERTZ,
    RPM,
    SECONDS,
    Role,
    plain,
    role_of,
    signal_unit,
    split_unit,
    words,
)
from bearingdx.signal.recording import MAX_RPM
from bearingdx.signal.units import spell_unit

_RATE = re.compile(
    r"fs|sr|srate|fsamp|fsample|sfreq|samp(le|ling)?(rate|freq|frequency)|samplespersecond"
    r"|scanrate|abtast(rate|frequenz)|frequencedechantillonnage|frecuenciademuestreo"
    r"|采样频?率|サンプリング周波数"
)
_STEP = re.compile(
    r"dt|deltat|δt|deltatime|time(step|increment)|sampl(e|ing)(interval|period)|abtastintervall"
)
_UNIT = re.compile(r"(y|yaxis|vertical|engineering|signal)?units?(string|label)?|eu|einheit|单位")
_MAYBE_A_MACHINE = ("unit", "units", "einheit", "单位")
_QUANTITY = re.compile(r"([+-]?(?:\d[\d.,'\s]*|[.,]\d+)(?:e[+-]?\d+)?)(.*)", re.I | re.S)
GROUPED = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
# Below this many Hz, a number without a unit is as likely to mean kHz, or a step in ms.
_SLOWEST_BARE_RATE = 100
# A rate and a step that were each rounded for printing still agree this well.
AGREEMENT = 0.005


@dataclass(frozen=True)
class Facts:
    """What a file says about all of its channels."""

    fs: float | None = None
    rpm: float | None = None
    unit: str | None = None


def find_facts(path: Path, pairs: Iterable[tuple[str, object]]) -> Facts:
    """Read the names that have one meaning, and ignore the rest.

    Rates or speeds that contradict each other are an error. Differing units belong to different
    channels, so none of them is the file's.

    >>> find_facts(Path("a.txt"), [("Sampling frequency", "25.6 kHz"), ("Fmax", 10_000)])
    Facts(fs=25600.0, rpm=None, unit=None)
    """
    scalars = [(name, one) for name, value in pairs if (one := _scalar(value)) is not None]
    beside_sr = any(words(name) == "sr" for name, _ in scalars)
    rates: dict[str, float] = {}
    steps: dict[str, float] = {}
    speeds: dict[str, float] = {}
    units = set()
    for heading, value in scalars:
        name, unit = split_unit(heading)
        key, said = words(name), f"{heading.strip()} = {value}"
        if _UNIT.fullmatch(key) and isinstance(value, str):
            units.add(_stated_unit(key, value))
        elif _RATE.fullmatch(key):
            rate, stated = _measure(path, said, value, unit, HERTZ)
            if rate and (stated or rate >= _SLOWEST_BARE_RATE):
                rates[said] = rate
        elif _STEP.fullmatch(key):
            step, stated = _measure(path, said, value, unit, SECONDS)
            if step and (stated or step <= 1 / _SLOWEST_BARE_RATE):
                steps[said] = _rate_of_step(step)
        elif role_of(name) is Role.SPEED or (key == "rate" and beside_sr):
            implied = "rpm" if "rpm" in key else "hz" if re.search("^rate|freq", key) else None
            speed, stated = _measure(path, said, value, unit or implied, RPM)
            if speed and stated and speed <= MAX_RPM:
                speeds[said] = speed
    units.discard(None)
    return Facts(
        fs=_agreed(path, "sampling rates", rates | steps, AGREEMENT),
        rpm=_agreed(path, "shaft speeds", speeds, 0.02),
        unit=units.pop() if len(units) == 1 else None,
    )


def _stated_unit(key: str, text: str) -> str | None:
    """Not the time axis's unit, a machine or a system: "Unit: B", "Units: Metric"."""
    if unit := signal_unit(text):
        return spell_unit(unit)
    if key in _MAYBE_A_MACHINE or plain(text) in (*SECONDS, "metric", "imperial", "english", "si"):
        return None
    return text if re.fullmatch(r"[^\d\s]{1,8}", text) else None


def _scalar(value: object) -> str | float | None:
    if isinstance(value, np.ndarray | np.generic):
        value = value.item() if value.size == 1 else None
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    if isinstance(value, str):
        return value.strip()[:200]
    return float(value) if isinstance(value, Real) and not isinstance(value, bool) else None


def _measure(
    path: Path, said: str, value: str | float, unit: str | None, sizes: dict[str, float]
) -> tuple[float | None, bool]:
    """A positive quantity in the base unit of ``sizes``, and whether a unit was given."""
    if isinstance(value, str):
        match = _QUANTITY.fullmatch(value)
        if not match:
            return None, False
        digits = re.sub(r"['\s]", "", match[1]).rstrip(".,")
        # A remark may follow the unit: "25.6 kHz (per channel)".
        rest = match[2].strip(" .,;")
        unit = (rest if plain(rest) in sizes else rest.split()[0]) if rest else unit
    size = sizes.get(plain(unit)) if unit else 1.0
    if size is None:
        return None, False
    if isinstance(value, str):
        # Nobody means thousands of kHz, thousands of turns a second or thousands of seconds.
        if GROUPED.fullmatch(digits) and size == 1 and sizes is not SECONDS:
            if sizes is RPM and not unit:
                return None, False
            whole = re.sub("[.,]", "", digits)
            raise InputError(
                f"{path}: {said} could mean {whole} or {_number(digits):g}; "
                "write it without a thousands separator or with another number of decimals"
            )
        value = _number(digits)
    quantity = float(f"{value * size:.15g}")
    return (quantity if 1e-12 < quantity < 1e12 else None), bool(unit)


def _number(digits: str) -> float:
    """The last point or comma is the decimal mark, unless it comes more than once."""
    marks = re.findall("[.,]", digits)
    if marks and marks.count(marks[-1]) == 1:
        whole, _, fraction = digits.rpartition(marks[-1])
        digits = f"{re.sub('[.,]', '', whole)}.{fraction}"
    elif marks and not re.fullmatch(r"\d{1,3}([.,]\d{3})+", digits):
        return math.nan
    elif marks:
        digits = re.sub("[.,]", "", digits)
    try:
        return float(digits)
    except ValueError:
        return math.nan


def _rate_of_step(step: float) -> float:
    """The roundest rate whose step prints as this one does: 8.3333e-05 s is 12 kHz."""
    digits = next(n for n in range(3, 18) if float(f"{step:.{n}g}") == step)
    for n in range(1, 8):
        rate = float(f"{1 / step:.{n}g}")
        if float(f"{1 / rate:.{min(digits, 7)}g}") == float(f"{step:.7g}"):
            return rate
    return 1 / step


def _agreed(path: Path, what: str, values: dict[str, float], tolerance: float) -> float | None:
    first = next(iter(values), None)
    if first is None:
        return None
    for said, value in values.items():
        if not math.isclose(value, values[first], rel_tol=tolerance):
            raise InputError(f"{path}: states two {what}, {first} and {said}; correct one")
    return values[first]
