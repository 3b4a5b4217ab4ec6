"""CSV that a spreadsheet opens as it was meant: text stays text, in any script."""

import csv
import io
import re
from collections.abc import Iterable

# What a spreadsheet would run, or save as another number or a date, without a leading apostrophe.
_CHANGED = r"'*([=+\-@\t\r]|0\d+$|\d+([-./,:]\d+)+$)"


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
