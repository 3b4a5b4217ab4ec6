"""Gather a table's body, block by block, and remember the row that each value came from."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bearingdx.errors import InputError
from bearingdx.readers.channel import Channel, are_sound, check_size
from bearingdx.readers.columns import Column, channels_from_columns, is_axis
from bearingdx.readers.text.cells import STAMP, past_midnight, to_numbers, to_times
from bearingdx.readers.text.layout import Field, Layout
from bearingdx.signal import Array


def column_of(field: Field, values: Array, problem: str | None = None) -> Column:
    values = past_midnight(values) if field.kind == STAMP else values
    return Column(field.name, values, field.unit, problem)


def channels_of(
    path: Path, layout: Layout, columns: list[Column], locate: Callable[[int], str]
) -> list[Channel]:
    """The channels of a whole table, which must be as long as its header says."""
    channels = channels_from_columns(path, columns, layout.facts, locate=locate)
    rows, stated = len(columns[0].values), layout.samples
    # Some instruments count the samples of all channels together.
    if stated and rows < stated != rows * len(channels):
        raise InputError(
            f"{path}: is truncated: it holds {rows:,} of the {stated:,} samples that its header "
            "states; if it was shortened on purpose, correct the header"
        )
    return channels


class TableBody:
    """Cells of text in, channels out. ``place`` words a row's number: "line 7"."""

    def __init__(self, path: Path, layout: Layout, place: Callable[[int], str]) -> None:
        self._path, self._layout, self._place = path, layout, place
        self._blocks: dict[Field, list[Array]] = {field: [] for field in layout.fields}
        self._problems: dict[Field, str] = {}
        self._numbers: list[NDArray[np.uint32]] = []

    def __len__(self) -> int:
        return sum(map(len, self._numbers))

    def add(self, numbers: Sequence[int], columns: Sequence[Any]) -> None:
        """Take the rows with these numbers, as an Arrow array of text for each field."""
        self._numbers.append(np.asarray(numbers, np.uint32))
        check_size(self._path, len(self) * len(columns))
        for field, cells in zip(self._layout.fields, columns, strict=True):
            values = to_times(cells) if field.kind == STAMP else to_numbers(cells, field.mark)
            self._blocks[field].append(values)
            if field not in self._problems and not (usable := are_sound(values)).all():
                row = int(usable.argmin())
                cell = cells[row].as_py().strip()
                self._problems[field] = (
                    f"has {repr(cell[:40]) if cell else 'an empty cell'} at "
                    f"{self._place(numbers[row])}, where a "
                    f"{'time' if field.kind == STAMP else 'number'} belongs"
                )

    def channels(
        self, empty_rows: Sequence[int] = (), remarks: Sequence[int] = ()
    ) -> list[Channel]:
        """``empty_rows`` and ``remarks`` were left out, but may mark a loss or another block."""
        numbers = np.concatenate(self._numbers)
        columns = [
            column_of(field, np.concatenate(self._blocks.pop(field)), self._problems.get(field))
            for field in self._layout.fields
        ]
        double_spaced = len(numbers) > 2 and np.all(np.diff(numbers) == 2)
        breaks = [
            (number, what, doubt)
            for rows, what, doubt in (
                (remarks, "has a comment", "samples are missing or another block starts"),
                (() if double_spaced else empty_rows, "is empty", "a sample is missing"),
            )
            for number in rows
            if numbers[0] < number < numbers[-1]
        ]
        if breaks and not any(map(is_axis, columns)):
            number, what, doubt = min(breaks)
            problem = (
                f"{what} at {self._place(number)}, and no time column shows whether {doubt} "
                "there; if not, delete that row"
            )
            columns = [replace(column, problem=column.problem or problem) for column in columns]
        return channels_of(
            self._path, self._layout, columns, lambda i: self._place(int(numbers[i]))
        )
