"""The history: a row per recording and point, in Parquet files of a bounded size for each asset."""

import hashlib
import re
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from bearingdx.bearing.geometry import COMPONENTS
from bearingdx.errors import InputError, check_version
from bearingdx.files import replacing
from bearingdx.monitoring.monitor import FORMAT_VERSION

# A new row rewrites one file, so this bounds its cost.
ROWS_PER_FILE = 5000
_TIME = pa.timestamp("us", "UTC")
SCHEMA = pa.schema(
    {
        **dict.fromkeys(("asset", "point", "file"), pa.string()),
        "time": _TIME,
        **dict.fromkeys(("time_source", "verdict"), pa.string()),
        "faults": pa.list_(pa.string()),
        **dict.fromkeys(("reason", "unit"), pa.string()),
        **dict.fromkeys(("rms", "velocity_rms", "kurtosis"), pa.float64()),
        **{f"{c}_{what}": pa.float64() for what in ("score", "strength") for c in COMPONENTS},
        "label": pa.string(),
        **dict.fromkeys(("confidence", "rpm", "fs"), pa.float64()),
        **dict.fromkeys(("settings", "sha256"), pa.string()),
        "bytes": pa.int64(),
        "diagnosed": _TIME,
    }
)


def read_history(folder: str | PathLike[str]) -> pd.DataFrame:
    """Every row of a ``history`` folder, in order of asset, point and time."""
    if not Path(folder).is_dir():
        raise InputError(f"{folder}: no such folder")
    files = [path for paths in list_history(Path(folder)).values() for path in paths]
    return _in_order([_read(path) for path in files])


def list_history(folder: Path) -> dict[str, list[Path]]:
    """Each asset's files, oldest first. One of another format version is refused."""
    files: dict[str, list[Path]] = {}
    for path in sorted(folder.glob("[!.]*.parquet")):
        try:
            facts = pq.read_schema(path).metadata or {}
            check_version(path, facts[b"format_version"].decode(), FORMAT_VERSION)
            files.setdefault(facts[b"asset"].decode(), []).append(path)
        except (pa.ArrowException, OSError, KeyError) as error:
            raise _damaged(path, error) from error
    return files


def stem_of(asset: str) -> str:
    """A file name that any system takes, and that no other asset has."""
    readable = re.sub(r"[\W_]+", "-", asset).strip("-")[:40] or "asset"
    return f"{readable}-{hashlib.sha256(asset.encode()).hexdigest()[:10]}"


class History:
    """Of one asset. Each change is on the disk, whole or not at all, when its call returns."""

    def __init__(self, folder: Path, asset: str, files: Sequence[Path]) -> None:
        self._folder, self._asset = folder, asset
        self._tables = {path: _read(path) for path in files}
        self._rows: pd.DataFrame | None = None

    @property
    def rows(self) -> pd.DataFrame:
        if self._rows is None:
            self._rows = _in_order(list(self._tables.values()))
        return self._rows

    def add(self, rows: Sequence[dict[str, Any]]) -> None:
        last = max(self._tables, default=None)
        new = pa.Table.from_pylist(rows, SCHEMA)
        if last and self._tables[last].num_rows < ROWS_PER_FILE:
            self._write(last, pa.concat_tables([self._tables[last], new]))
        else:
            number = int(last.stem.rpartition("-")[2]) + 1 if last else 1
            self._write(self._folder / f"{stem_of(self._asset)}-{number:06}.parquet", new)

    def replace(self, row: dict[str, Any]) -> None:
        """Put ``row`` in the place of the one of the same content and point."""
        self._swap(
            (pc.field("sha256") == row["sha256"]) & (pc.field("point") == row["point"]), [row]
        )

    def drop(self, sha256: str) -> None:
        self._swap(pc.field("sha256") == sha256, [])

    def _swap(self, gone: pc.Expression, instead: list[dict[str, Any]]) -> None:
        for path, table in self._tables.items():
            if (kept := table.filter(~gone)).num_rows < table.num_rows:
                self._write(path, pa.concat_tables([kept, pa.Table.from_pylist(instead, SCHEMA)]))

    def _write(self, path: Path, table: pa.Table) -> None:
        facts = {"format_version": str(FORMAT_VERSION), "asset": self._asset}
        table = table.sort_by("time").replace_schema_metadata(facts)
        with replacing(path) as draft, draft.open("wb") as file:
            pq.write_table(table, file, compression="zstd")
        self._tables[path], self._rows = table, None


def _read(path: Path) -> pa.Table:
    try:
        with pq.ParquetFile(path) as file:
            return file.read().cast(SCHEMA)
    except (pa.ArrowException, OSError, ValueError) as error:
        raise _damaged(path, error) from error


def _in_order(tables: list[pa.Table]) -> pd.DataFrame:
    keys = [(key, "ascending") for key in ("asset", "point", "time", "file", "diagnosed")]
    return pa.concat_tables([SCHEMA.empty_table(), *tables]).sort_by(keys).to_pandas()


def _damaged(path: Path, error: Exception) -> InputError:
    return InputError(
        f"{path}: is damaged, or no part of a history ({error}); restore it from a backup, or move "
        "it away to have the recordings that are still in the inbox diagnosed again"
    )
