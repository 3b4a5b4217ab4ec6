"""The history: a row per recording and point, in Parquet files of a bounded size for each asset."""

import hashlib
import re
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from bearingdx.bearing.geometry import COMPONENTS
from bearingdx.errors import InputError, check_version
from bearingdx.files import replacing
from bearingdx.monitoring.arrivals import bursts, natural
from bearingdx.monitoring.monitor import FORMAT_VERSION

# A new row rewrites one file, so this bounds its cost.
ROWS_PER_FILE = 5000
_TIME = pa.timestamp("us", "UTC")
_OF_EACH_COMPONENT = ("score", "strength", "depth", "significance", "hz")
SCHEMA = pa.schema(
    {
        **dict.fromkeys(("asset", "point", "file"), pa.string()),
        "time": _TIME,
        **dict.fromkeys(("time_source", "verdict"), pa.string()),
        **dict.fromkeys(("faults", "other"), pa.list_(pa.string())),
        **dict.fromkeys(("severity", "reason", "activity", "unit"), pa.string()),
        **dict.fromkeys(("rms", "velocity_rms", "kurtosis"), pa.float64()),
        **{f"{c}_{what}": pa.float64() for what in _OF_EACH_COMPONENT for c in COMPONENTS},
        "label": pa.string(),
        **dict.fromkeys(("confidence", "rpm", "fs"), pa.float64()),
        "rpm_refined": pa.bool_(),
        "tones": pa.list_(pa.float64()),
        **dict.fromkeys(("settings", "sha256"), pa.string()),
        **dict.fromkeys(("bytes", "arrival"), pa.int64()),
        **dict.fromkeys(("arrived", "diagnosed"), _TIME),
    }
)
_NAME = re.compile(r".+-(?P<key>[0-9a-f]{10})-(?P<number>\d{6})\.parquet")


def read_history(folder: str | PathLike[str]) -> pd.DataFrame:
    """Every row of a ``history`` folder, in order of asset, point and time."""
    if not Path(folder).is_dir():
        raise InputError(f"{folder}: no such folder")
    stored, _ = list_history(Path(folder))
    tables = [table for paths in stored.values() for table in _read_asset(paths)[0].values()]
    return _in_order(tables, "asset", "point", "time", "arrival")


def list_history(folder: Path) -> tuple[dict[str, list[Path]], list[str]]:
    """Each asset's files under its ``key_of``, oldest first; and the names of any others.

    A sync client's copy has words before or after the name of its original.
    """
    own: dict[tuple[str, str], Path] = {}
    paths = sorted(folder.glob("[!.]*.parquet"), key=lambda path: (len(path.name), path.name))
    for path in paths:
        if name := _NAME.fullmatch(path.name):
            own.setdefault((name["key"], name["number"]), path)
    files: dict[str, list[Path]] = {}
    for (key, _), path in sorted(own.items()):
        files.setdefault(key, []).append(path)
    return files, sorted(path.name for path in {*paths} - {*own.values()})


def asset_of(path: Path) -> str:
    """The name that a file of the history states, or else its own."""
    try:
        return str(pq.read_schema(path).metadata[b"asset"].decode())
    except pa.ArrowException, OSError, LookupError, TypeError, ValueError:
        return path.stem


def key_of(asset: str) -> str:
    return hashlib.sha256(asset.encode()).hexdigest()[:10]


def stem_of(asset: str) -> str:
    """A file name that any system takes, and that no other asset has."""
    readable = re.sub(r"[\W_]+", "-", asset).strip("-")[:40] or "asset"
    return f"{readable}-{key_of(asset)}"


class History:
    """Of one asset. Each change is on the disk, whole or not at all, when its call returns."""

    def __init__(self, folder: Path, asset: str, files: Sequence[Path]) -> None:
        self._folder, self._asset = folder, asset
        self._tables, outdated = _read_asset(files)
        self._rows: pd.DataFrame | None = None
        for path in outdated:
            self._write(path, self._tables[path])

    @property
    def files(self) -> list[Path]:
        return sorted(self._tables)

    @property
    def rows(self) -> pd.DataFrame:
        """In order of arrival."""
        if self._rows is None:
            self._rows = _in_order(list(self._tables.values()), "arrival", "point")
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
            pq.write_table(table, file, compression="zstd", write_page_checksum=True)
        self._tables[path], self._rows = table, None


def _read_asset(paths: Sequence[Path]) -> tuple[dict[Path, pa.Table], list[Path]]:
    """Its tables in today's format, and the files that are still in version 1."""
    tables = {path: _read(path) for path in paths}
    if not (outdated := [path for path, table in tables.items() if table["arrival"].null_count]):
        return tables, []
    # Version 1 has no order of arrival. This one is the same however many files are converted.
    rows = pa.concat_tables(tables.values())
    columns = (
        bursts(rows["diagnosed"].cast(pa.int64()).to_numpy() / 1e6).tolist(),
        rows["time"].cast(pa.int64()).to_pylist(),
        map(natural, rows["file"].to_pylist()),
        rows["sha256"].to_pylist(),
    )
    keys = list(zip(*columns, strict=True))
    numbers = {key: number for number, key in enumerate(sorted(set(keys)), 1)}
    ends = np.cumsum([table.num_rows for table in tables.values()])
    arrivals = np.split(np.array([numbers[key] for key in keys]), ends[:-1])
    for (path, table), arrival in zip(tables.items(), arrivals, strict=True):
        tables[path] = _with(table, arrival=pa.array(arrival), arrived=table["diagnosed"])
    return tables, outdated


def _read(path: Path) -> pa.Table:
    try:
        with pq.ParquetFile(path, page_checksum_verification=True) as file:
            found = (file.schema_arrow.metadata or {})[b"format_version"].decode()
            check_version(path, found, FORMAT_VERSION)
            table = file.read(use_threads=False)
        if found == "1":
            lacking = [each for each in SCHEMA if each.name not in table.column_names]
            return _with(table, **{e.name: pa.nulls(table.num_rows, e.type) for e in lacking})
        return _with(table)
    except InputError:
        raise
    except (pa.ArrowException, OSError, KeyError, ValueError) as error:
        raise _damaged(path, error) from error


def _with(table: pa.Table, **columns: Any) -> pa.Table:
    return pa.table([columns[k] if k in columns else table[k] for k in SCHEMA.names], schema=SCHEMA)


def _in_order(tables: list[pa.Table], *keys: str) -> pd.DataFrame:
    order = [(key, "ascending") for key in keys]
    return pa.concat_tables([SCHEMA.empty_table(), *tables]).sort_by(order).to_pandas()


def _damaged(path: Path, error: Exception) -> InputError:
    return InputError(
        f"{path}: is damaged, or no part of a history ({error}); restore it from a backup, or move "
        "it away to have the recordings that are still in the inbox diagnosed again"
    )
