"""A subset's windows on the disk, written and read a few at a time."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib import format as npy

from bearingdx.signal import Array


@dataclass(frozen=True)
class Store:
    """An ``.npy`` file that stands in for its array, and keeps none of it in memory."""

    path: Path

    @classmethod
    def create(cls, path: Path, shape: tuple[int, ...], dtype: np.dtype[Any]) -> Store:
        """Start a file, to which exactly ``shape[0]`` rows must then be appended."""
        header = {"descr": npy.dtype_to_descr(dtype), "fortran_order": False, "shape": shape}
        with path.open("wb") as file:
            npy.write_array_header_1_0(file, header)
        return cls(path)

    def append(self, rows: Array) -> None:
        # Not through a memory map, where a full disk would be a crash and not an error.
        with self.path.open("ab") as file:
            file.write(rows.tobytes())

    @cached_property
    def shape(self) -> tuple[int, ...]:
        return np.load(self.path, mmap_mode="r").shape

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, rows: slice | Array) -> Array:
        # Mapped afresh each time, so that the pages that were read do not pile up in memory.
        return np.array(np.load(self.path, mmap_mode="r")[rows])
