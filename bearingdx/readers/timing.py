"""Whether a column counts steadily, and at what rate, allowing for the rounding of its digits."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from bearingdx.signal import Array

_PROBES = 4096
_BLOCK = 1 << 16
_JITTER = 0.02
_MICROSECONDS = 1e6


class UnevenError(ValueError):
    """The column skips, stalls or runs backwards; the message follows the column's name."""


def probe(values: Array) -> Array:
    """A few thousand values from all over a column."""
    return values[:: max(1, len(values) // _PROBES) | 1]


def is_ramp(values: Array) -> bool:
    """Whether the values climb steadily, apart from a few jumps."""
    # The head as well as the whole, since evenly spaced probes of a tone can alias into a ramp.
    head, spread = (np.asarray(part, float) for part in (values[:_PROBES], probe(values)))
    head, spread = head[np.isfinite(head)], spread[np.isfinite(spread)]
    if min(len(head), len(spread)) < 3:
        return False
    with np.errstate(over="ignore", invalid="ignore"):
        if max(np.count_nonzero(np.diff(part) < 0) for part in (head, spread)) > min(
            len(head) // 16, 3
        ):
            return False
        return _even_step(np.diff(spread[:: max(1, len(spread) // 32)])) is not None


def climbs_by(values: Array) -> float | None:
    """The step between most of the first values, if they climb evenly between any restarts."""
    with np.errstate(over="ignore", invalid="ignore"):
        steps = np.diff(np.asarray(values[:_PROBES], float))
        return _even_step(steps) if len(steps) >= 2 else None


def _even_step(steps: Array) -> float | None:
    usual = float(np.median(steps))
    return usual if usual > 0 and np.mean(np.abs(steps - usual) <= 0.25 * usual) >= 0.75 else None


def unwrapped(counts: Array) -> Array:
    """Let a counter of 8 or 16 bits run on. An index that restarts elsewhere starts a new block."""
    period = float(counts.max()) + 1
    if period not in (1 << 8, 1 << 16):
        return counts
    return np.unwrap(counts.astype(float), period=period)


def clock_rate(values: Array, scale: float, locate: Callable[[int], str]) -> float | None:
    """As :func:`steady_rate`, for a column that may count only the microseconds of each second."""
    if values.dtype.kind in "mM" or not 0.99 * _MICROSECONDS < values.max() <= _MICROSECONDS:
        return steady_rate(values, scale, locate)
    steps, usual = np.diff(values.astype(float)), climbs_by(values) or 0
    restarts = 1 + np.flatnonzero(np.abs(steps + _MICROSECONDS - usual) < usual / 2)
    # Each second is checked alone, since the large counts before a restart have fewer digits.
    rates = {
        len(part): steady_rate(part, scale, partial(_after, locate, start))
        for start, part in zip([0, *restarts.tolist()], np.split(values, restarts), strict=True)
    }
    return rates[max(rates)]


def _after(locate: Callable[[int], str], start: int, row: int) -> str:
    return locate(start + row)


def steady_rate(values: Array, scale: float, locate: Callable[[int], str]) -> float | None:
    """Rows per second, where a value of 1 is ``scale`` seconds (time stamps have their own).

    None if the digits are too few to tell, as with stamps in whole seconds.
    """
    times = _as_floats(values)
    if values.dtype.kind in "mM":
        scale = 1.0
    if len(times) < 2:
        return None
    low, high = _extreme_steps(times)
    if not np.isfinite(high - low):
        row = int(np.argmax(~(np.abs(times) < 1e300)))
        raise UnevenError(f"has no usable value at {locate(row)}")
    span = float(times[-1] - times[0])
    if low == high == 0:
        return None
    step = span / (len(times) - 1)
    precision = np.finfo(values.dtype if values.dtype.kind == "f" else float).eps
    noise = 2 * float(precision) * max(abs(float(times[0])), abs(float(times[-1])))
    rounding = noise if high - low <= noise else noise + _rounding(times, step, noise)
    rows = np.append(probe(np.arange(0, len(times), max(1, len(times) >> 14) | 1)), len(times) - 1)
    elapsed = times[rows] - times[0]
    drift = np.abs(elapsed - rows * step)
    if low < 0 or high - low > 2 * rounding + 2 * _JITTER * step or _skips(high, step, rounding):
        raise UnevenError(_first_fault(times, rounding, locate))
    if drift.max() > 1.01 * rounding + step / 4:
        raise UnevenError(
            f"has uneven steps: its pace changes near {locate(int(rows[drift.argmax()]))}"
        )
    if rounding > span / 100 or not 1e-30 < step < 1e30:
        return None
    return _roundest_rate(rows, elapsed * scale, rounding * scale)


def _skips(longest: float, step: float, rounding: float) -> bool:
    return longest > 1.01 * rounding + (1 + 2 * _JITTER) * step


def _as_floats(values: Array) -> NDArray[np.float64]:
    if values.dtype.kind in "mM":
        return (values - values[0]) / np.timedelta64(1, "s")
    if values.dtype.kind in "iu":
        # Nanoseconds since 1970 have more digits than a float.
        return (values.astype(np.int64, copy=False) - values[:1].astype(np.int64)).astype(float)
    return np.asarray(values, float)


def _extreme_steps(times: NDArray[np.float64]) -> tuple[float, float]:
    """In blocks that stay in the cache."""
    with np.errstate(over="ignore", invalid="ignore"):
        blocks = (np.diff(times[i : i + _BLOCK + 1]) for i in range(0, len(times) - 1, _BLOCK))
        extremes = np.array([(steps.min(), steps.max()) for steps in blocks])
    return float(extremes.min()), float(extremes.max())


def _rounding(times: NDArray[np.float64], step: float, noise: float) -> float:
    """The last printed digit of the largest values, which have the fewest decimals."""
    ends = np.abs(times[-64:] if abs(times[-1]) >= abs(times[0]) else times[:64])
    # Stamps may stand still for many rows, so the last few alone would look too round.
    spread = np.abs(probe(times))
    ends = np.append(ends, spread[spread >= ends.max() / 1.5])
    if not 1e-30 < ends.max() < 1e30:
        return 0.0

    def divides(digit: float, values: NDArray[np.float64]) -> bool:
        return bool(np.all(np.abs(values - np.round(values / digit) * digit) <= noise))

    decade = 10.0 ** np.floor(np.log10(ends.max()))
    digit = next((d for d in decade / 10.0 ** np.arange(16) if divides(d, ends)), 0.0)
    if digit and ends.min() < decade and divides(10 * digit, ends[ends >= decade]):
        digit *= 10  # A fixed number of significant digits loses a decimal at each power of ten.
    if digit > step / 2:
        # Rounding this coarse would hide a missing row, but it would also vary many steps.
        steps = np.diff(times)
        usual = np.median(probe(steps))
        if usual > 0 and np.count_nonzero(np.abs(steps - usual) > 2 * noise) <= max(
            2, len(steps) // 100
        ):
            return 0.0
    return float(digit)


def _first_fault(times: NDArray[np.float64], rounding: float, locate: Callable[[int], str]) -> str:
    steps = np.diff(times)
    usual = float(np.median(probe(steps)))
    off = np.abs(steps - usual)
    faulty = (steps < 0) | (off > 1.01 * rounding + 2 * _JITTER * abs(usual))
    row = int(faulty.argmax() if faulty.any() else off.argmax())
    where, step = locate(row + 1), steps[row]
    if step < 0:
        return f"runs backwards at {where}"
    if step == 0:
        return f"repeats a value at {where}"
    kind = "a gap" if step > 1.5 * usual and faulty.mean() <= 0.2 else "uneven steps"
    return f"has {kind} at {where}: a step of {step:.6g} where the usual one is {usual:.6g}"


def _roundest_rate(rows: Array, seconds: Array, rounding: float) -> float:
    """The rate with the fewest digits that would have printed these times."""
    centred = rows - rows.mean()
    fitted = float(centred @ centred / (centred @ seconds))
    allowed = 1.01 * max(rounding, float(np.ptp(seconds - rows / fitted)), 1e-9 * seconds[-1])
    candidates = (float(f"{fitted:.{digits}g}") for digits in range(1, 12))
    return next((fs for fs in candidates if np.ptp(seconds - rows / fs) <= allowed), fitted)
