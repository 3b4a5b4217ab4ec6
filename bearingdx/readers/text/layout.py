"""Where the table starts among rows of cells, and what heads it. For text and spreadsheets."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from bearingdx.errors import InputError
from bearingdx.readers.channel import NotARecordingError
from bearingdx.readers.facts import GROUPED, Facts
from bearingdx.readers.headings import Role, is_unit, role_of, signal_unit, split_unit, words
from bearingdx.readers.text.cells import EMPTY, NUMBER, TEXT, VALUES, decimal_mark, is_date, kind_of
from bearingdx.readers.text.preamble import preamble_facts, stated_samples

MAX_HEADER_ROWS = 200
HEAD_ROWS = MAX_HEADER_ROWS + 64
"""The layout is taken from this many rows that are not blank."""
MAX_COLUMNS = 1024
_UNIT_ROW = ("unit", "units", "einheit")
_SIGNAL = re.compile(r"acc|vib|ampl|signal|value|^ch(an(nel)?)?\d|^a?[xyz]$|^[dfn]+e$")

Row = Sequence[str]


class NoRowsError(InputError):
    """The file or sheet ends before its first row of numbers."""


@dataclass(frozen=True)
class Field:
    """A column of numbers or of time stamps; ``place`` counts all columns from 0."""

    place: int
    kind: str
    name: str | None = None
    unit: str | None = None
    mark: str = "."


@dataclass(frozen=True)
class Layout:
    start: int
    """The index of the first row of data."""
    width: int
    fields: tuple[Field, ...]
    facts: Facts
    samples: int | None
    """As many as the header states."""


def kinds(row: Row) -> str:
    return "".join(map(kind_of, row[: MAX_COLUMNS + 1])).rstrip(EMPTY)


def usual_kinds(rows: Sequence[Row]) -> str:
    """The kinds of the cells in a row of data, judged from the last rows; "" if there is none."""
    votes: dict[str, float] = {}
    for age, row in enumerate(reversed(rows[-24:])):
        if NUMBER in (pattern := kinds(row)):
            # Later rows count for more, so that a short table outvotes a long header.
            votes[pattern] = votes.get(pattern, 0) + 0.85**age
    return max(votes, key=votes.__getitem__, default="")


def find_layout(
    path: Path,
    rows: Sequence[Row],
    *,
    locate: Callable[[int], str],
    header: Callable[[int, int], Row] | None = None,
    thousands: str = ",",
) -> Layout:
    """The layout of ``rows``, the first of a table that are not blank, their cells stripped.

    ``header`` gives a row above the table as its cells, from its index and the table's width,
    where these are parted otherwise than data. ``thousands`` are the marks that may group digits.
    """
    usual = usual_kinds(rows)
    patterns = [kinds(row) for row in rows]
    sizes = Counter(len(r) for r, p in zip(rows, patterns, strict=True) if p == usual)
    width = sizes.most_common(1)[0][0] if usual else 0
    fitting = [i for i, pattern in enumerate(patterns) if usual and _fits(pattern, usual, width)]
    start = _first_data_row(path, rows, patterns, fitting, usual) if fitting else 0
    found = sum(i >= start for i in fitting)
    # Notes and settings hold numbers too, but few of them, and amid words.
    wordy = TEXT in usual or found <= (len(rows) - start) / 2
    if found < (8 if wordy else 1) or found < (len(rows) - start) / 4:
        raise _no_table(path, rows)
    keys = {row[0] for row in rows[start:] if not is_date(row[0])}
    if usual[0] == TEXT and len(keys) == len(rows) - start and len(rows) <= MAX_HEADER_ROWS:
        raise _no_table(path, rows)  # A list of settings or of files.
    if len(usual) > MAX_COLUMNS:
        raise too_wide(path)

    above = [header(i, len(usual)) if header else rows[i] for i in range(start)]
    names, units, preamble = _headings(path, above, len(usual))
    data = rows[start:]
    columns = [[row[j] if j < len(row) else "" for row in data] for j in range(width)[:MAX_COLUMNS]]
    numbers = [
        [cell for cell, p in zip(column, patterns[start:], strict=True) if p[j : j + 1] == NUMBER]
        for j, column in enumerate(columns)
    ]
    for column, cells in zip(columns, numbers, strict=True):
        if cell := _dwarfing(cells):
            raise InputError(
                f"{path}: {cell} at {locate(start + column.index(cell))} dwarfs the samples and "
                "may be a rate, a count or a sensor's number; give it a name, as in "
                "'fs = 25600', or delete it"
            )
    for column, kind in zip(columns, usual, strict=False):
        if kind == TEXT and (turns := _cycle(column)):
            raise InputError(
                f"{path}: its rows from {locate(start)} take turns between "
                f"{', '.join(map(repr, turns))}; save one channel to a column"
            )
    common = decimal_mark(cell for column in numbers for cell in column) or "."
    fields = []
    for j, column in enumerate(columns):
        kind = usual[j : j + 1]
        # A channel that breaks off early, or is spelt "0.12 g", must not pass for remarks.
        if kind in VALUES or max(len(numbers[j]), sum(map(_is_measure, column))) >= max(
            4, len(data) / 10
        ):
            mark = decimal_mark(numbers[j]) or common
            if mark in thousands and (cell := _maybe_thousands(numbers[j])):
                raise InputError(
                    f"{path}: {cell} at {locate(start + column.index(cell))} could be a whole "
                    "number or have three decimals; save it without thousands separators"
                )
            name, unit = ("".join(row[j : j + 1]) or None for row in (names, units))
            fields.append(Field(j, kind if kind in VALUES else NUMBER, name, unit, mark))
    return Layout(
        start, width, tuple(fields), preamble_facts(path, preamble), stated_samples(preamble)
    )


def too_wide(path: Path) -> InputError:
    return InputError(
        f"{path}: has more than {MAX_COLUMNS:,} columns; save one channel to a column, "
        "or a single channel as a single row"
    )


def _is_measure(cell: str) -> bool:
    match = re.fullmatch(r"[+-]?\d+[.,]\d+ ?(\D.*)", cell)
    return bool(match and is_unit(match[1]))


def _cycle(column: list[str]) -> list[str]:
    """The names that a column of text repeats in turn, as in a table of interleaved channels."""
    head = column[:64]
    turns = list(dict.fromkeys(head))
    repeats = 1 < len(turns) <= len(head) / 3 and head[len(turns) :] == head[: -len(turns)]
    return turns if repeats else []


def _fits(pattern: str, usual: str, width: int) -> bool:
    return len(pattern) <= width and all(
        pattern[j : j + 1] == kind for j, kind in enumerate(usual) if kind in VALUES
    )


def _first_data_row(
    path: Path, rows: Sequence[Row], patterns: list[str], fitting: list[int], usual: str
) -> int:
    start = fitting[0]
    # A header may hold rows that look like data, which a row of names then follows.
    for i in range(start + 1, min(fitting[-1], MAX_HEADER_ROWS)):
        if len(usual) > 1 and _is_names(rows[i], len(usual)) and rows[i] not in rows[:i]:
            keys = [rows[k][0] for k in fitting if k < i]
            if len(keys) <= 1 or (usual[0] == TEXT and len(set(keys)) == len(keys)):
                start = next(k for k in fitting if k > i)
    while usual[0] == TEXT and start < fitting[-1] and _states_a_fact(path, rows[start]):
        start += 1
    if _numbers_its_columns(rows[start : start + 9]):
        return start + 1
    while start and _is_damaged_data(rows, start - 1, usual):
        start -= 1
    return start


def _is_damaged_data(rows: Sequence[Row], index: int, usual: str) -> bool:
    """Whether the row above a table's first sound one belongs to it, and must be reported."""
    row, pattern = rows[index], kinds(rows[index])
    if usual[0] not in VALUES or _counts_columns(row):
        return False
    if pattern[:1] == usual[0]:
        return True
    # Only its first cell is no value, which is also how "Gain, 10" looks.
    above = rows[index - 1] if index else [""]
    under_axis = _is_names(above, len(usual)) and _names_an_axis(above)
    has_key = any(map(str.isalpha, row[0])) and not under_axis
    return NUMBER in pattern and pattern[1:] == usual[1:] and not has_key


def _counts_columns(row: Row) -> bool:
    """Whether the row heads a time or an index, and then numbers its channels."""
    return len(row) > 1 and _are_consecutive(row[1:]) and (not row[0] or _names_an_axis(row))


def _are_consecutive(cells: Row) -> bool:
    return list(cells) in ([str(first + k) for k in range(len(cells))] for first in (0, 1))


def _numbers_its_columns(rows: Sequence[Row]) -> bool:
    """Whether the first row is the 0, 1, 2 or 1, 2, 3 that heads unnamed columns."""
    if len(rows) < 4 or len(rows[0]) < 2 or not _are_consecutive(rows[0]):
        return False
    firsts = [row[0] for row in rows[1:]]
    is_clock = firsts == sorted(firsts) and not firsts[0].startswith("-")
    return not is_clock and all(decimal_mark([cell]) for row in rows[1:] for cell in row)


def _states_a_fact(path: Path, row: Row) -> bool:
    return preamble_facts(path, [row]) != Facts()


def _is_names(row: Row, width: int) -> bool:
    pattern, filled = kinds(row), [cell for cell in row if cell]
    return len(pattern) >= width and set(pattern) <= {TEXT, EMPTY} and len(set(filled)) > width / 2


def _is_units(row: Row, width: int, *, alone: bool = False) -> bool:
    """Under a row of names, some units may be unknown. In a row ``alone``, those are names."""
    filled = [cell for cell in row if cell and words(cell) not in _UNIT_ROW]
    others = [
        cell
        for cell in filled
        if not (is_unit(cell) or signal_unit(cell) or re.fullmatch(r"\[.*\]|\(.*\)|-", cell))
    ]
    labelled = any(words(cell) in _UNIT_ROW for cell in row)
    # Beside H, V is vertical and not volts.
    if not labelled and any(alone or c == "H" or _SIGNAL.search(words(c)) for c in others):
        return False
    return len(row) >= width and bool(filled) and len(others) <= len(filled) / 2


def _headings(path: Path, above: list[Row], width: int) -> tuple[Row, Row, list[Row]]:
    """The row of names, the row of units, and the other rows above the table."""
    names: Row = ()
    units: Row = ()
    rest = list(above)
    unit_row: Row = ()
    for i in reversed(range(len(above))[-12:]):
        row = above[i]
        if not re.search(r"\w", "".join(row)):
            continue
        if not units and _is_units(row, width) and not _names_an_axis(row):
            unit_row = row
            units = ["" if words(cell) in (*_UNIT_ROW, "") else cell for cell in row]
            if words(row[0]) not in _UNIT_ROW:
                del rest[i]
        elif _heads_columns(path, row, width):
            names = row
            del rest[i]
            break
        elif width == 1 or len(kinds(row)) < width:
            break
    if units and not names and not _is_units(unit_row, width, alone=True):
        return unit_row, (), rest
    return names, units, rest


def _names_an_axis(row: Row) -> bool:
    return role_of(split_unit(row[0])[0]) in (Role.TIME, Role.INDEX, Role.FREQUENCY)


def _heads_columns(path: Path, row: Row, width: int) -> bool:
    if len(kinds(row)) < width or re.search(r"=|:(\s|$)", row[0]) or any(map(is_date, row)):
        return False
    if set(kinds(row)) & set(VALUES) and not _counts_columns(row):
        return False
    return (width > 1 and len(row) > 2) or not _states_a_fact(path, row)


def _dwarfing(numbers: list[str]) -> str | None:
    """A number far larger than the fractions below it, as in a header without names."""
    fractions = [re.fullmatch(r"[+-]?(\d{1,9})[.,]\d+([eE]-\d+|[eE]\+0+)?", c) for c in numbers[8:]]
    sizes = [int(match[1]) + 1 for match in fractions if match]
    if len(sizes) < max(16, 0.9 * len(fractions)):
        return None
    for row, cell in enumerate(numbers[:8]):
        # Below the first row, a number with a fraction is more likely a knock.
        form = r"\d+([.,]0*)?" if row else r"\+?\d+([.,]\d*)?([eE]\+?0*\d)?"
        if re.fullmatch(form, cell) and float(cell.replace(",", ".")) > 20 * max(sizes):
            return cell
    return None


def _maybe_thousands(numbers: list[str]) -> str | None:
    """A cell such as 1,234 in a column whose other cells are alike or whole, such as 987."""
    unsigned = [cell.lstrip("+-") for cell in numbers]
    grouped = [n for n, cell in zip(numbers, unsigned, strict=True) if GROUPED.fullmatch(cell)]
    whole = [cell for cell in unsigned if cell.isdigit() and len(cell) <= 3]
    if grouped and len(grouped) + len(whole) == len(numbers) and any(len(n) > 1 for n in whole):
        return grouped[0]
    return None


def _no_table(path: Path, rows: Sequence[Row]) -> InputError:
    """An export that broke off after its header is a damaged recording, not a stray file."""
    if not rows:
        return NoRowsError(f"{path}: is empty")
    headings = [split_unit(cell) for row in rows[-2:] for cell in row if cell]
    names_columns = any(
        len(name.split()) <= 2
        and (unit or role_of(name) is Role.TIME or _SIGNAL.search(words(name)))
        for name, unit in headings
    )
    if names_columns and len(rows) < HEAD_ROWS and NUMBER not in kinds(rows[-1]):
        return NoRowsError(f"{path}: has a header but no rows of numbers; it may be truncated")
    return NotARecordingError(
        f"{path}: is not a recording: no table of numbers starts in its first "
        f"{MAX_HEADER_ROWS} rows"
    )
