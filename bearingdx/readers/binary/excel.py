"""Excel and OpenDocument workbooks, each sheet read as a text export would be."""

import zipfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from bearingdx.errors import InputError
from bearingdx.readers.binary.workbook_size import check_archive
from bearingdx.readers.channel import Channel, NotARecordingError, check_size
from bearingdx.readers.columns import SpectrumError
from bearingdx.readers.text.footer import without_footer
from bearingdx.readers.text.layout import HEAD_ROWS, NoRowsError, find_layout
from bearingdx.readers.text.preamble import preamble_facts
from bearingdx.readers.text.table import TableBody

_BLOCK_ROWS = 1 << 15


def read_channels(path: Path) -> list[Channel]:
    """The channels of every sheet that holds a table of numbers, named by sheet if several do.

    A sheet without one, such as a cover, may state the rate, speed and unit of the others.
    """
    found: dict[str, list[Channel]] = {}
    notes: list[list[str]] = []
    refusals: list[InputError] = []
    for name, sheet in _sheets(path):
        try:
            found[name] = _read_sheet(path, name, sheet)
        except SpectrumError as error:
            refusals.append(error)  # Analysers save one beside the waveform.
        except (NotARecordingError, NoRowsError) as error:
            refusals.append(error)
            notes += (cells for _, cells in islice(_filled_rows(sheet, []), HEAD_ROWS))
        check_size(path, sum(len(c.signal) for channels in found.values() for c in channels))
    if not found:
        damaged = [error for error in refusals if not isinstance(error, NotARecordingError)]
        raise next(iter(damaged or refusals), InputError(f"{path}: is empty"))
    cover = preamble_facts(path, notes)
    return [
        replace(
            channel,
            name=_name(name, channel, len(channels)) if len(found) > 1 else channel.name,
            fs=channel.fs or cover.fs,
            rpm=channel.rpm or cover.rpm,
            unit=channel.unit or cover.unit,
        )
        for name, channels in found.items()
        for channel in channels
    ]


def _name(sheet: str, channel: Channel, channels: int) -> str:
    return sheet if channels == 1 and channel.name == "1" else f"{sheet}/{channel.name}"


def _sheets(path: Path) -> Iterator[tuple[str, Any]]:
    """The worksheets that are not blank."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum

    try:
        if zipfile.is_zipfile(path):
            check_archive(path)
        # From an open file the library goes by the content, and not by the extension.
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
            for about in workbook.sheets_metadata:
                if about.typ == SheetTypeEnum.WorkSheet:
                    sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
                    if sheet.start is not None:
                        yield about.name, sheet
    except InputError, KeyboardInterrupt, SystemExit, GeneratorExit:
        raise
    except BaseException as error:  # A panic in the library's Rust is no Exception.
        raise InputError(
            f"{path}: is not a readable workbook; it may be truncated, damaged or locked with a "
            f"password ({str(error)[:200]})"
        ) from error


def _filled_rows(sheet: Any, empty: list[int]) -> Iterator[tuple[int, list[str]]]:
    """Numbered rows as text. Notes the ``empty`` ones."""
    for number, row in enumerate(sheet.iter_rows(), 1):
        # A float's text has every digit, so one parser serves numbers and numbers stored as text.
        cells = [repr(c).removesuffix(".0") if type(c) is float else str(c).strip() for c in row]
        if any(cells):
            yield number, cells
        else:
            empty.append(number)


def _read_sheet(path: Path, name: str, sheet: Any) -> list[Channel]:
    import pyarrow as pa

    def place(number: int) -> str:
        return f"row {number} of sheet {name!r}"

    empty: list[int] = []
    rows = without_footer(_filled_rows(sheet, empty), ",".join)
    head = list(islice(rows, HEAD_ROWS))
    layout = find_layout(path, [cells for _, cells in head], locate=lambda i: place(head[i][0]))
    table = TableBody(path, layout, place)
    body = chain(head[layout.start :], rows)
    while block := list(islice(body, _BLOCK_ROWS)):
        table.add(
            [number for number, _ in block],
            [pa.array([cells[field.place] for _, cells in block]) for field in layout.fields],
        )
    return table.channels(empty)
