"""Parquet tables, through PyArrow."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bearingdx.errors import InputError
from bearingdx.readers.channel import MAX_BYTES, Channel, check_items, check_size
from bearingdx.readers.columns import Column, channels_from_columns
from bearingdx.readers.facts import find_facts


def read_channels(path: Path) -> list[Channel]:
    from pyarrow import parquet

    with path.open("rb") as file:
        file.seek(-4, 2)
        if file.read() != b"PAR1":
            raise InputError(
                f"{path}: is truncated: the footer that ends a Parquet file is missing"
            )
        table = parquet.ParquetFile(file, page_checksum_verification=True, pre_buffer=False)
        metadata = table.metadata
        groups = [metadata.row_group(i) for i in range(metadata.num_row_groups)]
        rows = sum(group.num_rows for group in groups)
        fields = [field for field in table.schema_arrow if _is_plain(field.type)]
        check_items(path, len(fields))
        check_size(path, sum(abs(group.num_rows) for group in groups) * len(fields))
        if sum(group.total_byte_size for group in groups) > MAX_BYTES:
            raise InputError(f"{path}: unpacks to more than the limit of {MAX_BYTES:,} bytes")
        if not rows or not fields:
            raise InputError(f"{path}: holds no column of numbers with one sample in each row")
        names = list(dict.fromkeys(field.name for field in fields))
        content = table.read(names, use_threads=False)
    if not content.num_rows == rows == metadata.num_rows:
        raise InputError(f"{path}: is damaged: it holds {content.num_rows:,} of {rows:,} rows")
    columns = [
        Column(field.name, _values(values), find_facts(path, _pairs(field.metadata)).unit)
        for field, values in zip(content.schema, content.columns, strict=True)
    ]
    return channels_from_columns(path, columns, find_facts(path, _pairs(metadata.metadata)))


def _is_plain(kind: Any) -> bool:
    from pyarrow import types

    tests = (types.is_integer, types.is_floating, types.is_decimal)
    return any(test(kind) for test in (*tests, types.is_timestamp, types.is_duration))


def _values(column: Any) -> Any:
    """Missing values become NaN."""
    from pyarrow import types

    return (column.cast("float64") if types.is_decimal(column.type) else column).to_numpy()


def _pairs(metadata: dict[bytes, bytes] | None) -> Iterator[tuple[str, object]]:
    for key, value in (metadata or {}).items():
        if key == b"PANDAS_ATTRS":
            yield from json.loads(value).items()
        else:
            yield key.decode(errors="replace"), value
