"""What a cell of text holds, and columns of such cells as numbers or times."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

NUMBER, STAMP, TEXT, EMPTY = "n", "s", "t", "e"
VALUES = (NUMBER, STAMP)

_PLAIN = r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?"
_GAPS = "' \u00a0\u202f\u2019"
_NUMBER = re.compile(
    rf"[+\u2212-]?((\d+(\.\d*|,\d+)?|[.,]\d+)([ed][+-]?\d+)?|[1-9]\d{{0,2}}([.,{_GAPS}]\d{{3}})+"
    r"[.,]\d+|[1-9]\d{0,2}(['\u00a0\u202f\u2019]\d{3})+)",
    re.I | re.A,
)
_MISSING = re.compile(
    r"[+-]?(nan|inf|infinity|1\.#[a-z]+\d*|over(load|flow|range)?|ov[lf]|err)"
    r"|#[a-z/0]+[!?]|#?n/?a|null|none",
    re.I,
)
_DATE = r"\d{1,4}[-./](?:\d\d?|[A-Za-z]{3})[-./]\d{1,4}"
_CLOCK = (
    rf"^(?:{_DATE},?[ T_]+)?(?:(?P<hour>\d\d?):)?(?P<minute>\d\d?):(?P<second>\d\d?)"
    r"(?:[.,:](?P<fraction>\d{1,12}))? ?(?P<half>[AaPp][Mm])? ?(?:Z|UTC|[+-]\d\d:?\d\d)?$"
)
_IS_CLOCK = re.compile(_CLOCK, re.A)
_DAY = 86_400 * 10**9


def kind_of(cell: str) -> str:
    """A mark for a missing number, such as NaN, counts as a number: it is data, not a heading."""
    if not cell:
        return EMPTY
    if _NUMBER.fullmatch(cell) or _MISSING.fullmatch(cell):
        return NUMBER
    return STAMP if _IS_CLOCK.match(cell) else TEXT


def is_date(cell: str) -> bool:
    return bool(re.fullmatch(_DATE, cell))


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The point or comma that most of these numbers have last."""
    marks = [cell[at] for cell in cells if (at := max(cell.rfind("."), cell.rfind(","))) >= 0]
    return max(".,", key=marks.count) if marks else None


def to_numbers(cells: Any, mark: str) -> NDArray[np.float64]:
    """An Arrow array of text as floats, with NaN for each cell that is no number."""
    import pyarrow as pa
    import pyarrow.compute as pc

    if mark == ".":
        try:
            return np.array(pc.cast(cells, pa.float64()))
        except pa.ArrowInvalid:
            pass
    cells = pc.replace_substring(pc.utf8_trim_whitespace(cells), "\u2212", "-")
    other = "," if mark == "." else "."
    grouped = pc.match_substring_regex(
        cells, rf"^[+-]?[1-9]\d{{0,2}}(([{other}{_GAPS}]\d{{3}})+[{mark}]\d+|([{_GAPS}]\d{{3}})+)$"
    )
    if pc.any(grouped).as_py():
        cells = pc.if_else(
            grouped, pc.replace_substring_regex(cells, f"[{other}{_GAPS}]", ""), cells
        )
    # A lone mark of the other kind may be a thousands separator, so it must not pass as a point.
    for old, new in ((other, "?"), (mark, "."), ("D", "e")):
        cells = pc.replace_substring(cells, old, new)
    valid = pc.match_substring_regex(cells, f"^{_PLAIN}$")
    return np.array(pc.cast(pc.if_else(valid, cells, "nan"), pa.float64()))


def to_times(cells: Any) -> NDArray[np.timedelta64]:
    """An Arrow array of time stamps as times of day, with NaT for each cell that is none.

    A rate needs no date, which spares the choice between day first and month first.
    """
    import pyarrow as pa
    import pyarrow.compute as pc

    try:
        nanoseconds = np.array(pc.cast(pc.cast(cells, pa.timestamp("ns")), pa.int64())) % _DAY
        return nanoseconds.astype("m8[ns]")
    except pa.ArrowInvalid:
        parts = pc.extract_regex(pc.utf8_trim_whitespace(cells), _CLOCK)

    def part(name: str) -> Any:
        return pc.fill_null(pc.struct_field(parts, name), "")

    def whole(digits: Any) -> NDArray[np.int64]:
        return np.array(pc.cast(pc.utf8_lpad(digits, 1, "0"), pa.int64()))

    hours, half = whole(part("hour")), pc.utf8_lower(part("half"))
    hours = np.where(pc.equal(half, ""), hours, hours % 12 + 12 * np.array(pc.equal(half, "pm")))
    seconds = (hours * 60 + whole(part("minute"))) * 60 + whole(part("second"))
    fraction = whole(pc.utf8_rpad(part("fraction"), 12, "0")) // 1000
    times = (seconds * 10**9 + fraction).astype("m8[ns]")
    times[np.array(pc.is_null(parts))] = np.timedelta64("NaT", "ns")
    return times


def past_midnight(times: NDArray[np.timedelta64]) -> NDArray[np.timedelta64]:
    """Let times of day run on into the next day."""
    day = np.timedelta64(_DAY, "ns")
    if times[-1] - times[0] < -day / 2:
        return np.where(times < times[0] - day / 2, times + day, times)
    return times
