"""``manifest.csv``: a row per recording, as a spreadsheet would save it."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from bearingdx.bearing.orders import Orders, defect_orders
from bearingdx.errors import InputError
from bearingdx.readers.facts import find_facts
from bearingdx.readers.headings import split_unit
from bearingdx.readers.text.spreadsheets import format_csv, read_cells, unquote

MANIFEST = "manifest.csv"

# Each column's headings, without case, spaces, punctuation or anything in brackets.
_HEADINGS = {
    "file": ("file", "filename", "filepath", "path", "recording"),
    "label": ("label", "class"),
    "use": ("use", "include"),
    "channel": ("channel",),
    "fs": ("fs", "fshz", "fskhz", "samplingrate", "samplerate", "samplingfrequency"),
    "rpm": ("rpm", "speed", "speedrpm", "shaftspeed"),
    "unit": ("unit", "units"),
    "bearing_id": ("bearingid", "bearing", "physicalbearing", "serial"),
    "condition": ("condition", "load"),
    "geometry": ("geometry", "bearinggeometry"),
}
_COLUMN_OF = {heading: column for column, headings in _HEADINGS.items() for heading in headings}
_ANSWERS = dict.fromkeys(("", "yes", "y", "true", "1"), True) | dict.fromkeys(
    ("no", "n", "false", "0"), False
)
_BLANKS = ("", "-", "n/a", "#n/a")


@dataclass(frozen=True)
class ManifestRow:
    """What is known of a recording before its file is read. ``file`` runs from the source."""

    file: str
    label: str | None = None
    use: bool = True
    channel: str | None = None
    fs: float | None = None
    rpm: float | None = None
    unit: str | None = None
    bearing_id: str | None = None
    condition: str | None = None
    orders: Orders | None = None


def read_manifest(path: Path) -> dict[int, ManifestRow]:
    """The rows by their line. Titles above the header, empty rows and other columns are ignored."""
    lines = enumerate(read_cells(path, _column_of), start=1)
    header = next((cells for _, cells in lines if "file" in map(_column_of, cells)), None)
    if header is None:
        raise InputError(f"{path}: has no header with the columns file and label")
    places = _find_columns(path, header)
    rows = {}
    for number, cells in lines:
        texts = [tidy(unquote(cell)) for cell in cells]
        if any(texts[len(header) :]):
            raise InputError(
                f"{path}, line {number}: has more cells than the header; put quotes round a cell "
                "that holds the separator"
            )
        given = {
            column: (header[place], texts[place])
            for column, place in places.items()
            if place < len(texts) and cells[place].strip().casefold() not in _BLANKS
        }
        if given:
            rows[number] = _parse_row(f"{path}, line {number}", given)
    return rows


def format_manifest(rows: Iterable[ManifestRow], found: Mapping[str, str]) -> str:
    """A draft to save as UTF-8."""
    lines = [[*_HEADINGS, "found"]]
    for row in rows:
        known = {"file": row.file, "label": row.label or "", "use": "yes"}
        lines.append([*(known.get(column, "") for column in _HEADINGS), found.get(row.file, "")])
    return format_csv(lines)


def tidy(text: str) -> str:
    """One spelling for text that looks the same. macOS decomposes the accents of file names."""
    return unicodedata.normalize("NFC", text).strip()


def _plain(heading: str) -> str:
    return re.sub(r"[(\[].*|[\W_]", "", heading.casefold())


def _column_of(heading: str) -> str | None:
    return _COLUMN_OF.get(_plain(heading))


def _find_columns(path: Path, header: Sequence[str]) -> dict[str, int]:
    places = {}
    for column, headings in _HEADINGS.items():
        # Of `bearing_id` and `bearing`, or `condition` and `load`, the first is meant.
        found = [p for name in headings for p, cell in enumerate(header) if _plain(cell) == name]
        if len(found) > 1 and _plain(header[found[0]]) == _plain(header[found[1]]):
            raise InputError(f"{path}: has two columns named {header[found[0]]}")
        if found:
            places[column] = found[0]
    if "label" not in places:
        raise InputError(f"{path}: has no column label; its header is {', '.join(header)}")
    for cell in header:
        # A misspelt bearing_id would quietly give a weaker split.
        close = get_close_matches(_plain(cell), _COLUMN_OF, n=1, cutoff=0.87)
        if close and _COLUMN_OF[close[0]] not in places:
            meant = _COLUMN_OF[close[0]]
            raise InputError(f"{path}: has a column {cell}; rename it, to {meant} if that is meant")
    return places


def _parse_row(where: str, given: Mapping[str, tuple[str, str]]) -> ManifestRow:
    if "file" not in given:
        raise InputError(f"{where}: names no file")
    values: dict[str, Any] = {column: text for column, (_, text) in given.items()}
    values["file"] = Path(values["file"].replace("\\", "/")).as_posix()
    if (answer := values.get("use", "").casefold()) not in _ANSWERS:
        raise InputError(f"{where}: use must be yes or no, got {values['use']!r}")
    values["use"] = _ANSWERS[answer]
    for column in given.keys() & {"fs", "rpm"}:
        heading, text = given[column]
        # The heading may hold the unit, as in "Sampling rate (kHz)".
        unit = split_unit(heading)[1] or (None if column == "fs" else "rpm")
        name = ("fs" if column == "fs" else "shaft speed") + (f" [{unit}]" if unit else "")
        values[column] = getattr(find_facts(Path(where), [(name, text)]), column)
        if values[column] is None:
            example = "25600 or 25.6 kHz" if column == "fs" else "1797 or 29.95 Hz"
            raise InputError(f"{where}: {heading} must be such as {example}, got {text!r}")
    if "geometry" in values:
        values["orders"] = defect_orders(values.pop("geometry"), where)
    return ManifestRow(**values)
