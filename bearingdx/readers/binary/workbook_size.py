"""Refuse a small zipped workbook that would fill memory, before the library opens it."""

import re
import zipfile
from pathlib import Path
from typing import IO
from xml.parsers import expat

from bearingdx.errors import InputError

MAX_UNPACKED_BYTES = 1_000_000_000
MAX_CELLS = 50_000_000
"""In the rectangle that the filled cells span, all of which the library holds at 32 bytes each."""
_BLOCK = 1 << 22
_COLUMN = re.compile(rb"""\sr=["']([A-Za-z]{1,8})[0-9]""")
_ROW = re.compile(rb"""\sr=["'][A-Za-z]*([0-9]{1,18})""")


def check_archive(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        size = sum(member.file_size for member in archive.infolist())
        if size > MAX_UNPACKED_BYTES:
            raise InputError(
                f"{path}: unpacks to {size:,} bytes, and the limit is {MAX_UNPACKED_BYTES:,}; "
                "save it as CSV"
            )
        # Reading every member through also proves its checksum, and so the size it declares.
        for member in archive.infolist():
            with archive.open(member) as content:
                if member.filename == "content.xml":
                    rows, columns = _ods_extent(content)
                else:
                    rows, columns = _xlsx_extent(content, "worksheets/" in member.filename)
            if rows * columns > MAX_CELLS:
                raise InputError(
                    f"{path}: spans {rows:,} rows by {columns:,} columns, and the limit is "
                    f"{MAX_CELLS:,} cells; delete stray cells, or save it as CSV"
                )


def _xlsx_extent(content: IO[bytes], is_sheet: bool) -> tuple[int, int]:
    """The last row and column in the addresses of a sheet's cells."""
    rows, columns, carried = 0, 0, b""
    while block := content.read(_BLOCK):
        if is_sheet:
            block, carried = carried + block, block[-40:]
            rows = max([rows, *map(int, set(_ROW.findall(block)))])
            columns = max([columns, *map(_column, set(_COLUMN.findall(block)))])
    return rows, columns


def _column(letters: bytes) -> int:
    """A is 1, and AA is 27."""
    return sum((code - 64) * 26**i for i, code in enumerate(reversed(letters.upper())))


def _ods_extent(content: IO[bytes]) -> tuple[int, int]:
    """The filled rows of all sheets, which are loaded together, and the widest one's columns.

    Cells have no addresses here but counts of repeats, and a million empty rows are usual.
    """
    row = column = rows = columns = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, column, rows, columns
        if tag == "table:table":
            row = rows
        elif tag == "table:table-row":
            row, column = row + int(attributes.get("table:number-rows-repeated", 1)), 0
        elif tag.endswith("table-cell"):
            column += int(attributes.get("table:number-columns-repeated", 1))
            if any(name.startswith("office:") for name in attributes):
                rows, columns = row, max(columns, column)

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    parser.ParseFile(content)
    return rows, columns
