"""Write any report's tables as CSV, and never over a file that came from elsewhere."""

import hashlib
import json
import re
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path

import pandas as pd

from bearingdx.files import replace_text
from bearingdx.readers.text.spreadsheets import format_csv

_WRITTEN = ".written"
"""Lists the hash and name of each table in the folder. Only those may be replaced or removed."""


def write_tables(folder: Path, tables: Mapping[str, pd.DataFrame]) -> None:
    """Make ``folder/NAME.csv`` of each table, without its index, and remove those of last time.

    A recording is often a CSV file too. So a file that this function did not write, or that has
    been edited since, is left alone with a warning.
    """
    if folder.exists() and not folder.is_dir():
        warnings.warn(f"{folder}: is not a folder, so no tables are written", stacklevel=2)
        return
    index = folder / _WRITTEN
    listed = index.read_text("utf-8", "replace").splitlines() if index.is_file() else []
    ours = {
        path.name: entry
        for path in folder.glob("*.csv")
        if path.is_file() and (entry := _entry(path.name, path.read_bytes())) in listed
    }
    texts = {}
    for key, table in tables.items():
        name = re.sub(r"[^\w-]+", "_", key) + ".csv"
        if name in ours or not (folder / name).exists():
            texts[name] = format_csv([table.columns, *_rows(table)])
        else:
            message = f"{folder / name}: left alone, as it is not a table that bearingdx wrote"
            warnings.warn(message, stacklevel=2)

    entries = [_entry(name, text.encode()) for name, text in texts.items()]
    # Both the old and the new are listed meanwhile, in case the run is killed.
    replace_text(index, "\n".join([*ours.values(), *entries, ""]))
    errors = []
    for name, text in texts.items():
        try:
            replace_text(folder / name, text)
        except OSError as error:  # Windows cannot replace a table while Excel has it open.
            errors.append(error)
    if errors:
        raise errors[0]
    for name in ours.keys() - texts.keys():
        (folder / name).unlink()
    replace_text(index, "\n".join([*entries, ""]))


def _entry(name: str, content: bytes) -> str:
    # Without the line endings, which Windows and Git change.
    return f"{hashlib.sha256(b''.join(content.splitlines())).hexdigest()} {name}"


def _rows(table: pd.DataFrame) -> Iterable[list[object]]:
    for row in table.astype(object).where(table.notna(), None).itertuples(index=False):
        yield [
            json.dumps(cell, ensure_ascii=False) if isinstance(cell, list | tuple | dict) else cell
            for cell in row
        ]
