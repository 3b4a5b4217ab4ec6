"""Small tables of text, read as a spreadsheet saves them and written so that text stays text."""

import csv
import io
import re
from collections.abc import Callable, Iterable
from pathlib import Path

from bearingdx.errors import InputError
from bearingdx.readers.text.dialect import (
    DECLARATION,
    SEPARATORS,
    SPACES,
    encoding_of,
    split,
    split_rows,
)

MAX_BYTES = 50_000_000
_HEADER_LINES = 1000
# What a spreadsheet would run, or save as another number or a date, without a leading apostrophe.
_CHANGED = r"'*([=+\-@\t\r]|0\d+$|\d+([-./,:]\d+)+$)"


def read_cells(path: Path, is_heading: Callable[[str], object]) -> list[list[str]]:
    """The rows, stripped. Their separator is the one that parts the known headings.

    A row's index plus one is its line, so blank lines, a ``sep=;`` line and the further lines of a
    quoted cell are empty lists.
    """
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror})") from error
    if len(data) > MAX_BYTES:
        raise InputError(f"{path}: is larger than the limit of {MAX_BYTES:,} bytes")
    text = data.decode(encoding_of(path, data)).strip("\ufeff\x1a") if data else ""
    lines = io.StringIO(text, newline=None).readlines()

    def merit(separator: str) -> tuple[int, bool]:
        rows = (split(line, separator) for line in lines[:_HEADER_LINES])
        known = max((sum(map(bool, map(is_heading, r))) for r in rows if r[1:]), default=0)
        return min(known, 2), separator != SPACES  # A title's words may be headings too.

    separator = max(SEPARATORS + SPACES, key=merit)
    if lines and (declared := DECLARATION.fullmatch(lines[0].rstrip("\n"))):
        lines[0], separator = "\n", declared[1].strip('"') or separator
    try:
        return list(split_rows(lines, separator))
    except csv.Error as error:
        raise InputError(f"{path}: {error}") from error


def format_csv(rows: Iterable[Iterable[object]]) -> str:
    r"""Text to save as UTF-8. Its byte-order mark makes a spreadsheet read it as that.

    >>> format_csv([["=1+1", -4, None]])
    "\ufeff'=1+1,-4,\n"
    """
    return "\ufeff" + "".join(map(_line, rows))


def unquote(cell: str) -> str:
    """Take off the apostrophe that :func:`format_csv` put on."""
    return re.sub(f"^'(?={_CHANGED})", "", cell)


def _line(cells: Iterable[object]) -> str:
    # Only with its own line ending does `csv` quote a carriage return, which would start a row.
    text = io.StringIO()
    csv.writer(text).writerow(map(_quote, cells))
    return text.getvalue().removesuffix("\r\n") + "\n"


def _quote(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and re.match(_CHANGED, cell) else cell
