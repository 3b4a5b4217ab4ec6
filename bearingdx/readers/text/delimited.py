"""Delimited text under any extension. The head decides the layout, and PyArrow parses the body."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from bearingdx.errors import InputError
from bearingdx.readers import channel
from bearingdx.readers.channel import Channel, are_sound, check_size
from bearingdx.readers.text.cells import NUMBER, STAMP, kind_of, to_times
from bearingdx.readers.text.dialect import (
    DECLARATION,
    ONE_COLUMN,
    SEPARATORS,
    SPACES,
    encoding_of,
    find_separator,
    split,
    split_heading,
)
from bearingdx.readers.text.footer import is_statistic, without_footer
from bearingdx.readers.text.layout import (
    HEAD_ROWS,
    MAX_COLUMNS,
    Layout,
    find_layout,
    kinds,
    too_wide,
)
from bearingdx.readers.text.table import TableBody, channels_of, column_of

_ENCODING_BYTES = 1 << 14
_LONGEST_LINE = 64 * MAX_COLUMNS
_BLOCK = 1 << 21
_SHORTEST_ROW_SIGNAL = 32
_PADDING = " \t\r\n\x1a\ufeff"  # DOS ends a file with 0x1A.
_COMMENT = re.compile(r"#(?![A-Za-z/0]+[!?]|N/?A\b|#+$)|%|//")
_RULE = re.compile(r"[-=_*+| \t]{3,}")
_END = re.compile(r"\W*(end|ende|eof)\b\D*", re.I)


@dataclass(frozen=True)
class _Text:
    path: Path
    encoding: str
    separator: str
    layout: Layout
    first_line: int


def read_channels(path: Path, samples: int | None = None) -> list[Channel]:
    """The channels of a text export; ``docs/text-exports.md`` lists the forms."""
    with path.open("rb") as raw:
        start = raw.read(_ENCODING_BYTES)
    # Half a character of UTF-16 or UTF-8 at the end would rule that encoding out.
    start = start[: len(start) // 2 * 2].rstrip(bytes(range(128, 256)))
    encoding = encoding_of(path, start) if start else "utf_8"
    with _open(path, encoding) as file:
        head = dict(islice(without_footer(_filled_lines(file), _content), HEAD_ROWS))
    # Comments above the table may head it or state its rate, and those within it are dropped.
    table = [number for number, line in head.items() if not _is_remark(line)]
    top = next((n for n in table if not re.search(r"[^\W\d_eE]", head[n])), max(head, default=0))
    numbers = sorted({*table, *(number for number in head if number <= top)})
    lines = [head[number] for number in numbers]

    def locate(index: int) -> str:
        return _line(numbers[index])

    if lines and (separator := _separator_of_long_row(lines)):
        return _read_row(path, encoding, separator, numbers[-1], lines)
    separator = find_separator(path, lines, locate)
    rows = [[] if _is_remark(line) else split(line, separator) for line in lines]
    layout = find_layout(
        path,
        [row or [line] for row, line in zip(rows, lines, strict=True)],
        locate=locate,
        header=lambda index, width: split_heading(lines[index], separator, width),
        thousands=",." if separator == ";" else ",",
    )
    text = _Text(path, encoding, separator, layout, numbers[layout.start])
    _check_length(text)
    _check_last_number(text)
    return _read_regular(text) or _read_line_by_line(text, samples)


def _line(number: int) -> str:
    return f"line {number}"


def _open(path: Path, encoding: str) -> TextIO:
    # A stray byte becomes a stray character, which is then reported with its line.
    return path.open(encoding=encoding, errors="replace")


def _content(line: str) -> str:
    return line.strip(_PADDING + SEPARATORS + '"')


def _filled_lines(file: TextIO) -> Iterator[tuple[int, str]]:
    """Numbered lines, up to the first that is too long for a table, which is cut."""
    for number, line in enumerate(iter(lambda: file.readline(_LONGEST_LINE), ""), 1):
        if _content(line) and not DECLARATION.match(line.lstrip("\ufeff")):
            yield number, line.strip("\n\x1a\ufeff")
        if len(line) == _LONGEST_LINE:
            return


def _is_remark(line: str) -> bool:
    line = line.strip(_PADDING)
    return bool(_COMMENT.match(line) or _RULE.fullmatch(line) or _END.fullmatch(line))


def _check_length(text: _Text) -> None:
    """Count the rows of a file that is large enough to hold too many values."""
    if text.path.stat().st_size > 2 * channel.MAX_SAMPLES:
        with _open(text.path, text.encoding) as file:
            lines = sum(block.count("\n") for block in iter(lambda: file.read(_BLOCK), ""))
        check_size(text.path, (lines - text.first_line + 1) * len(text.layout.fields))


def _check_last_number(text: _Text) -> None:
    """Without a final newline, a last number with fewer digits than all before it was cut."""
    with text.path.open("rb") as file:
        file.seek(max(0, text.path.stat().st_size - _LONGEST_LINE))
        # Digits and separators are ASCII, which UTF-16 only pads with zeros.
        tail = file.read().replace(b"\0", b"").decode("latin-1")
    field = text.layout.fields[-1]
    if field.kind != NUMBER or tail[-1:] not in "0123456789.,":
        return
    if is_statistic("".join(tail.splitlines()[-1:])):
        return
    rows = [split(line, text.separator) for line in tail.splitlines()[-64:]]
    cells = ["".join(row[field.place : field.place + 1]) for row in rows]
    *before, last = [len(c.partition(field.mark)[2]) for c in cells if kind_of(c) == NUMBER] or [0]
    if kind_of(cells[-1]) == NUMBER and len(before) >= 16 and last < min(before) == max(before):
        with _open(text.path, text.encoding) as lines:
            number = sum(1 for _ in lines)
        raise InputError(
            f"{text.path}: is truncated: {_line(number)} ends in {cells[-1]!r}, which has fewer "
            "digits than the numbers above it; delete that line to read the rest"
        )


def _parse(
    body: Any, text: _Text, separator: str, number_type: Any, **options: object
) -> list[Any]:
    """The fields of a buffer of whole rows, as Arrow arrays. No cell is taken for a null."""
    import pyarrow as pa
    from pyarrow import csv as arrow_csv

    fields = text.layout.fields
    types = {str(f.place): number_type if f.kind == NUMBER else pa.string() for f in fields}
    return arrow_csv.read_csv(
        pa.BufferReader(body),
        arrow_csv.ReadOptions(column_names=list(map(str, range(text.layout.width))), **options),
        arrow_csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
        arrow_csv.ConvertOptions(
            column_types=types,
            include_columns=list(types),
            null_values=[],
            decimal_point=fields[-1].mark,
        ),
    ).columns


def _read_regular(text: _Text) -> list[Channel] | None:
    """Parse the file in place, if each line of its body is a full row of finite numbers."""
    import pyarrow as pa

    if text.encoding.startswith(("utf_16", "utf_32")):
        return None
    with pa.memory_map(str(text.path)) as file:
        content = file.read_buffer()
        view = memoryview(content).cast("B")
        ends = islice(re.finditer(rb"\r\n?|\n", view), text.first_line - 1)
        start = max((end.end() for end in ends), default=0)
        tail = bytes(view[-1024:])
        stop = len(view) - len(tail) + len(tail.rstrip(b"\r\n\x1a"))
        try:
            cells = _parse(content[start:stop], text, text.separator, pa.float64())
        except pa.ArrowInvalid:
            return None
        # An open quote in a column of text swallows the lines that follow it.
        if len(cells) < text.layout.width and _count_lines(view[start:stop]) != len(cells[0]):
            return None
    columns = []
    for field in text.layout.fields:
        chunks = cells.pop(0)
        if field.kind == STAMP:
            values = to_times(chunks)
        else:
            values = np.concatenate([chunk.to_numpy() for chunk in chunks.chunks])
        if not are_sound(values).all():
            return None
        columns.append(column_of(field, values))
    return channels_of(text.path, text.layout, columns, lambda row: _line(text.first_line + row))


def _count_lines(view: memoryview) -> int:
    blocks = (np.frombuffer(view[i : i + _BLOCK], np.uint8) for i in range(0, len(view), _BLOCK))
    return 1 + sum(int(np.count_nonzero(block == ord("\n"))) for block in blocks)


def _read_line_by_line(text: _Text, samples: int | None) -> list[Channel]:
    """Even out the rows for PyArrow, keeping their line numbers, and name whatever is wrong."""
    import pyarrow as pa

    table = TableBody(text.path, text.layout, _line)
    empty: list[int] = []
    remarks: list[int] = []
    with _open(text.path, text.encoding) as file:
        lines = without_footer(islice(enumerate(file, 1), text.first_line - 1, None), _content)
        while block := list(islice(lines, max(1, _BLOCK // (16 * text.layout.width)))):
            rows = dict(_even_rows(text, block, empty, remarks))
            if rows:
                body = "\n".join([*rows.values(), ""]).encode()
                cells = _parse(body, text, ONE_COLUMN, pa.string(), block_size=len(body) + 1)
                table.add(list(rows), cells)
    return table.channels(() if len(table) == samples else empty, remarks)


def _even_rows(
    text: _Text, lines: list[tuple[int, str]], empty: list[int], remarks: list[int]
) -> Iterator[tuple[int, str]]:
    """Each row with the same number of cells, under one separator. Notes those left out."""
    width, needed = text.layout.width, text.layout.fields[-1].place + 1
    for number, line in lines:
        bare = line.strip(_PADDING)
        # In a single column, "---" or "*****" is how a value out of range is printed.
        if not bare[:1].isdigit() and _is_remark(bare) and (width > 1 or not _RULE.fullmatch(bare)):
            if not remarks:
                remarks.append(number)
            continue
        cells = split(line.strip("\n\x1a\ufeff"), text.separator) if bare else []
        if not any(cells):
            # Only the first amid the data is ever reported.
            if len(empty) < 2 and (needed == 1 or line.strip(" \n\x1a")):
                empty.append(number)
            continue
        if len(cells) != width:
            if len(cells) < needed or any(cells[width:]):
                raise _ragged(text, number, line, len(cells))
            cells = [*cells, *[""] * width][:width]
        row = ONE_COLUMN.join(cells)
        if '"' in row or row.count(ONE_COLUMN) >= width:
            row = ONE_COLUMN.join(re.sub(f'["{ONE_COLUMN}]', "?", cell) for cell in cells)
        yield number, row


def _ragged(text: _Text, number: int, line: str, found: int) -> InputError:
    trouble = (
        f"{_line(number)} has {found} cell{'s' * (found != 1)} where the table has "
        f"{text.layout.width}: {line.strip()[:60]!r}"
    )
    if found < text.layout.width and not line.endswith("\n"):
        trouble = f"is truncated: {trouble}; delete that line to read the rest"
    return InputError(f"{text.path}: {trouble}")


def _separator_of_long_row(lines: list[str]) -> str | None:
    """The separator, if the last line is a signal by itself or is too wide for a table."""
    for separator in SEPARATORS[:-1] + SPACES + ",":
        found = kinds(split(lines[-1], separator)).count(NUMBER)
        if found >= _SHORTEST_ROW_SIGNAL:
            before = kinds(split(lines[-2], separator)) if len(lines) > 1 else ""
            alone = before.count(NUMBER) < _SHORTEST_ROW_SIGNAL
            return separator if alone and len(before) < found else None
    return None


def _read_row(
    path: Path, encoding: str, separator: str, number: int, head: list[str]
) -> list[Channel]:
    """One signal along line ``number``, the last of ``head``, perhaps after its name."""
    import pyarrow as pa

    # Its first cells, stood on end below the header, have the layout of a single column.
    first = split(head[-1], separator)[: _SHORTEST_ROW_SIGNAL - 1]
    rows = [[cell] for cell in (*head[:-1], *(cell or "nan" for cell in first))]
    layout = find_layout(path, rows, locate=lambda _: _line(number))
    skip = max(0, layout.start - len(head) + 1)
    table = TableBody(path, layout, lambda n: f"{_line(number)}, cell {n}")
    with _open(path, encoding) as file:
        for _ in islice(file, number - 1):
            pass
        done, rest, ended = 0, "", False
        while not ended:
            block = file.readline(_BLOCK)
            ended = len(block) < _BLOCK or block.endswith("\n")
            pending = (rest + block).replace('"', "").lstrip("\ufeff")
            if ended:
                pending = pending.rstrip(_PADDING).removesuffix(separator)
            else:
                pending, _, rest = pending.rpartition(separator)
            cells = split(pending, separator) if pending else []
            if cells[skip:]:
                table.add(range(done + skip + 1, done + len(cells) + 1), [pa.array(cells[skip:])])
            done, skip = done + len(cells), 0
        if any(not _is_remark(line) for _, line in _filled_lines(file)):
            raise too_wide(path)
    return table.channels()
