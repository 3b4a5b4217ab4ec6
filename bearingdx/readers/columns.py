"""Tell a table's signals from its time, index, speed and label columns."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from bearingdx.errors import InputError
from bearingdx.readers.channel import Channel
from bearingdx.readers.facts import AGREEMENT, Facts, find_facts
from bearingdx.readers.headings import (
    HERTZ,
    SECONDS,
    Role,
    plain,
    role_of,
    signal_unit,
    split_unit,
    words,
)
from bearingdx.readers.timing import UnevenError, climbs_by, clock_rate, is_ramp, probe, unwrapped
from bearingdx.signal import Array
from bearingdx.signal.units import known_unit, spell_unit

# A time column that names no unit is in seconds if it gives a rate in this range: in milliseconds
# it would be a megahertz or more. Slower ones could be either.
_ONLY_SECONDS = (1e3, 5e5)
# These head signals too, so their values decide.
_COUNTER = re.compile(r"samples?|n|no|nr|i|k|count(er)?|cnt|seq(uence)?|points?|packet")
_SPECTRAL = re.compile(r"(?<![a-z])(fft|psd|spectrum|spektrum)(?![a-z])", re.I)


class SpectrumError(InputError):
    """The table holds a spectrum in place of a waveform."""


@dataclass(frozen=True, eq=False)
class Column:
    """Numbers or time stamps, ``(n,)``, under the name and unit that the file gives them."""

    name: str | None
    values: Array = field(repr=False)
    unit: str | None = None
    problem: str | None = None
    """As :attr:`Channel.problem`."""


def _row(index: int) -> str:
    return f"row {index + 1}"


def channels_from_columns(
    path: Path, columns: Iterable[Column], facts: Facts, *, locate: Callable[[int], str] = _row
) -> list[Channel]:
    """The signals among ``columns``, at least one, each timed by a time column of its length.

    ``locate`` words the place of a value for messages, given its index.
    """
    signals: list[tuple[Column, float | None]] = []
    rates: dict[int, list[float]] = {}
    axes: list[tuple[Column, Role]] = []
    said: list[tuple[str, object]] = []
    for column in (_with_unit_apart(column) for column in columns if len(column.values)):
        role, length = _role(column), len(column.values)
        heading = f"{column.name} [{column.unit}]" if column.unit else column.name or ""
        if role in (Role.TIME, Role.INDEX, Role.FREQUENCY):
            axes.append((column, role))
            if role is not Role.FREQUENCY and (rate := _rate(path, column, role, facts, locate)):
                rates.setdefault(length, []).append(rate)
        elif role is Role.SPEED:
            said.append((heading, np.median(probe(column.values))))
        elif role is Role.OTHER:
            stated = [(heading, column.values[0])]
            if find_facts(path, stated).fs and _is_constant(column.values):
                said += stated
            else:
                signals.append((column, rates.get(length, [None])[-1]))
    if not signals:
        raise InputError(f"{path}: holds no signal, only a time, index, speed or label column")

    from_columns = find_facts(path, said)
    _check_rates_agree(path, facts.fs, from_columns.fs, "rate column")
    timed = {len(column.values) for column, _ in axes if _names_time(column)}
    spectra = _spectrum_axes(axes, timed)
    timed |= set(rates)
    reasons = [spectra.get(len(c.values)) or _named_spectrum(c, timed) for c, _ in signals]
    if all(reasons):
        raise SpectrumError(f"{path}: {reasons[0]}")
    doubtful = {len(column.values) for column, _ in axes} - timed - set(spectra)
    if all(len(c.values) in doubtful and _are_magnitudes(c.values) for c, _ in signals):
        raise InputError(
            f"{path}: may be a spectrum, not a waveform: its values are magnitudes over an axis "
            "that is not known to be time; if it is, head it with its unit, as in 'time [ms]', "
            "or delete it"
        )
    names = _distinct([column.name or str(i) for i, (column, _) in enumerate(signals, 1)])
    return [
        Channel(
            name,
            column.values,
            fs=facts.fs or from_columns.fs or rate or rates.get(len(column.values), [None])[0],
            rpm=from_columns.rpm or facts.rpm,
            unit=spell_unit(column.unit) or facts.unit,
            problem=column.problem or reason or _why_no_vibration(column.values),
        )
        for name, (column, rate), reason in zip(names, signals, reasons, strict=True)
    ]


def is_axis(column: Column) -> bool:
    """Whether a column is a time or an index, and so would show a missing row."""
    return _role(_with_unit_apart(column)) in (Role.TIME, Role.INDEX)


def _with_unit_apart(column: Column) -> Column:
    name, unit = split_unit(column.name or "")
    given = (column.unit or "").strip(" []()")
    apart = replace(column, name=name or None, unit=signal_unit(given) or given or unit)
    # No signal is measured in seconds: "Motor_S" is a place.
    if unit and plain(unit) in SECONDS and _role(apart) is Role.OTHER:
        return replace(apart, name=(column.name or "").strip(), unit=given or None)
    return apart


def _names_time(column: Column) -> bool:
    name = column.name or ""
    return (
        column.values.dtype.kind in "mM"
        or role_of(name) is Role.TIME
        or words(name) == "t"
        or plain(column.unit or name) in SECONDS
    )


def _role(column: Column) -> Role:
    if column.values.dtype.kind in "mM":
        return Role.TIME
    if column.values.dtype.kind == "b":
        return Role.LABEL
    role, unit = role_of(column.name or ""), plain(column.unit or "")
    if known_unit(unit):
        return Role.OTHER  # Such as "speed [mm/s]".
    if role in (Role.TIME, Role.INDEX, Role.SPEED, Role.LABEL):
        return role
    name = words(column.name or "")
    if role is Role.FREQUENCY and is_ramp(column.values):
        return role
    # An axis that restarts is no ramp, and only its name tells it from a saw-toothed signal.
    if _COUNTER.fullmatch(name) and climbs_by(column.values) == 1:
        return Role.INDEX
    if _names_time(column) and climbs_by(column.values):
        return Role.TIME
    if not is_ramp(column.values):
        if role is Role.FREQUENCY and name != "f" and _never_falls(column.values):
            return role  # Octave bands.
        return Role.SPEED if unit == "rpm" else Role.OTHER
    if unit in HERTZ or unit in ("cpm", "order", "orders") or name in ("hz", "khz", "cpm"):
        return Role.FREQUENCY
    return Role.SPEED if unit == "rpm" else Role.TIME


def _rate(
    path: Path, column: Column, role: Role, facts: Facts, locate: Callable[[int], str]
) -> float | None:
    """Check that a time or index column is steady, and return the rate if it gives one."""
    title = f"column {column.name!r}" if column.name else "the time or index column"
    if column.problem:
        raise InputError(f"{path}: {title} {column.problem}")
    scale = SECONDS.get(plain(column.unit or column.name or ""))
    counts = role is Role.INDEX
    try:
        rate = clock_rate(
            unwrapped(column.values) if counts else column.values, scale or 1.0, locate
        )
    except UnevenError as error:
        raise InputError(f"{path}: {title} {error}") from None
    if rate is None or counts:
        return None
    in_seconds = not column.unit and _ONLY_SECONDS[0] <= rate <= _ONLY_SECONDS[1]
    if not (scale or in_seconds or column.values.dtype.kind in "mM"):
        return None
    _check_rates_agree(path, facts.fs, rate, "time column")
    return rate


def _check_rates_agree(path: Path, stated: float | None, found: float | None, source: str) -> None:
    if stated and found and not math.isclose(stated, found, rel_tol=AGREEMENT):
        raise InputError(
            f"{path}: states a sampling rate of {stated:g} Hz, but its {source} gives "
            f"{found:g} Hz; correct one"
        )


def _spectrum_axes(axes: list[tuple[Column, Role]], timed: set[int]) -> dict[int, str]:
    """Why columns of each length are no waveform. Beside a clock, a frequency is a run-up's."""
    return {
        len(column.values): f"is a spectrum over {column.name or column.unit!r}, not a waveform; "
        "export the time signal"
        for column, role in axes
        if role is Role.FREQUENCY and len(column.values) not in timed
    }


def _named_spectrum(column: Column, timed: set[int]) -> str | None:
    """What swings about zero beside a clock is a waveform, though an FFT analyser recorded it."""
    if not _SPECTRAL.search(column.name or ""):
        return None
    if len(column.values) in timed and probe(column.values).min() < 0:
        return None
    return f"is a spectrum ({column.name!r}), not a waveform; export the time signal"


def _are_magnitudes(values: Array) -> bool:
    """Magnitudes come close to zero and never cross it.

    A waveform with an offset may do so too, but it swings as far above its middle as below.
    """
    some = probe(values)
    if some.min() < 0:
        return False
    low, middle, high = float(values.min()), float(np.median(some)), float(values.max())
    return 0 <= low < 0.1 * middle and not 2 / 3 < (high - middle) / (middle - low) < 3 / 2


def _is_constant(values: Array) -> bool:
    return all(np.all(part == values[0]) for part in (values[:64], values))


def _never_falls(values: Array) -> bool:
    return all(np.all(part[1:] >= part[:-1]) for part in (values[:64], values))


def _why_no_vibration(values: Array) -> str | None:
    if _is_constant(values):
        return f"is constant at {values[0]:g}, so it holds no vibration"
    # Class numbers stand still for long runs, where even a coarse signal keeps changing.
    if len(values) >= 64 and all(
        np.count_nonzero(part[1:] != part[:-1]) <= len(values) // 50
        for part in (values[: len(values) // 25], values)
    ):
        levels = np.unique(probe(values))
        if len(levels) <= 64 and np.all(levels == np.round(levels)) and levels[0] >= 0:
            return "holds a few whole numbers in long runs, like a label, and no vibration"
    return None


def _distinct(names: list[str]) -> list[str]:
    """Number the namesakes, so that each can be chosen."""
    counts = Counter(name.casefold() for name in names)
    return [
        f"{name} {position}" if counts[name.casefold()] > 1 else name
        for position, name in enumerate(names, 1)
    ]
