"""The encoding of a text file, and what separates its cells."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from bearingdx.errors import InputError
from bearingdx.readers.text.cells import NUMBER, STAMP, TEXT, is_date
from bearingdx.readers.text.layout import usual_kinds

SPACES = " "
"""Stands for any run of spaces and tabs."""
ONE_COLUMN = "\x1f"
"""A separator that no text holds."""
SEPARATORS = "\t;|,"
DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*', re.I)
"""The first line by which Excel is told the separator."""

# Unicode, and what Windows uses for Western and Chinese text. Each further code page claims some
# lone "ß" or "²" among digits. Latin-1 accepts any bytes, so the numbers in such files still read.
_ENCODINGS = "utf_8 utf_16 utf_16_le utf_16_be utf_32 cp1252 gb2312 latin_1"
_WORD = re.compile(r'"([^"]*)"|(\S+)')


def encoding_of(path: Path, data: bytes) -> str:
    from charset_normalizer import from_bytes

    best = from_bytes(
        data, cp_isolation=_ENCODINGS.split(), threshold=10, preemptive_behaviour=False
    ).best()
    if best is None:
        raise InputError(f"{path}: is damaged, or text in an unknown encoding; save it as UTF-8")
    return best.encoding


def split(line: str, separator: str) -> list[str]:
    """The cells of one line, without their quotes and padding."""
    if '"' not in line:
        cells = line.split(None if separator == SPACES else separator)
    elif separator == SPACES:
        cells = [quoted or bare for quoted, bare in _WORD.findall(line)]
    else:
        try:
            cells = next(_quoted([line], separator))
        except csv.Error:
            cells = [line]
    return [cell.strip() for cell in cells]


def split_rows(lines: Sequence[str], separator: str) -> Iterator[list[str]]:
    """As :func:`split` for each line, but a quoted cell may go on. Its further lines are empty."""
    if separator == SPACES:
        yield from (split(line, SPACES) for line in lines)
        return
    # Strict parsing would also refuse a space after a closing quote; a last row shows an open one.
    reader, done = _quoted([*lines, "end"], separator), 0
    try:
        for row in reader:
            if reader.line_num > len(lines):
                if row == ["end"]:
                    return
                raise csv.Error("a quote opens there and never closes")
            cells = [cell.strip() for cell in row]
            yield from [cells if any(cells) else [], *[[]] * (reader.line_num - done - 1)]
            done = reader.line_num
    except csv.Error as error:
        raise csv.Error(f"cannot be read from line {done + 1}: {error}") from error


def _quoted(lines: Sequence[str], separator: str) -> Any:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def split_heading(line: str, separator: str, width: int) -> list[str]:
    """The cells of a line above a table that is ``width`` columns wide."""
    line = re.sub(r"^ *[#%/!]+ *(?![,;\t|])", "", line)  # "#," heads a column of row numbers.
    if separator == SPACES:
        # Names hold spaces too: "Time (s)   Drive end (g)".
        for gap in (r"\s{2,}|\t", r"\s+(?![(\[])", r"(?<=[)\]])\s+"):
            if len(cells := re.split(gap, line.strip())) == width and '"' not in line:
                return cells
        return cells if len(cells := split(line, SPACES)) == width else [line.strip()]
    if separator == "," and re.match(r"[^,]*[:=]\s*\d+,\d", line):
        return [line.strip(' "')]  # The comma of "Sample rate: 12,800 Hz" parts nothing.
    return split(line, separator)


def find_separator(path: Path, lines: Sequence[str], locate: Callable[[int], str]) -> str:
    """The separator that makes a table of numbers of the last of ``lines``."""
    last = lines[-24:]
    usual = {s: usual_kinds([split(line, s) for line in last]) for s in SEPARATORS + SPACES}
    for separator in "\t;|":
        if usual[separator] and sum(separator in line for line in last[-5:]) > len(last[-5:]) / 2:
            return separator

    def merit(separator: str) -> tuple[int, int]:
        kinds = usual[separator]
        return kinds.count(NUMBER) + kinds.count(STAMP), -kinds.count(TEXT)

    # A sentence with a number in it is no row; a date or a label beside the numbers is.
    words = usual[SPACES].count(TEXT) - any(map(is_date, split("".join(last[-1:]), SPACES)))
    if words <= usual[SPACES].count(NUMBER) and merit(SPACES) > merit(","):
        return SPACES if len(usual[SPACES]) > 1 else ONE_COLUMN
    if usual[","] == 2 * NUMBER and usual[SPACES] == NUMBER:
        return _comma_or_decimals(path, lines, locate)
    cells = [cell for line in last for cell in line.split(",")]
    if "-0" in cells and any(re.fullmatch(r"0\d+", c) for c in cells) and "." not in "".join(last):
        raise InputError(
            f"{path}: has commas both between its numbers and in them, as at "
            f"{locate(len(lines) - 1)}; save it with semicolons or with decimal points"
        )
    return ","


def _comma_or_decimals(path: Path, lines: Sequence[str], locate: Callable[[int], str]) -> str:
    """Tell whether "12,5" is one number or two."""
    pairs = {
        i: match
        for i, line in enumerate(lines)
        if (match := re.fullmatch(r"\s*([+-]?[0-9]{1,18}),([+-]?[0-9]+)([eE].+)?\s*", line))
    }
    counts = [int(match[1]) for match in pairs.values()]
    if not pairs or any(match[2][0] in "+-" for match in pairs.values()):
        return ","
    if any(m[1] == "-0" or re.match(r"0\d", m[2]) or m[3] for m in pairs.values()):
        return ONE_COLUMN
    first = min(pairs)
    if len(counts) > 2 and counts == list(range(counts[0], counts[0] + len(counts))):
        return ","
    if first and not re.search("[:=]", lines[first - 1]):
        return "," if "," in lines[first - 1] else ONE_COLUMN
    raise InputError(
        f"{path}: {lines[first].strip()!r} at {locate(first)} could be one number or two; "
        "add a row that names the columns"
    )
