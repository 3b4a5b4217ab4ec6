"""NumPy's NPY and NPZ. Pickled objects are never loaded."""

import math
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy

from bearingdx.errors import InputError
from bearingdx.readers.binary.variables import Place, Unread, Variable, channels_from_variables
from bearingdx.readers.channel import Channel, check_items, check_size
from bearingdx.signal import Array

_PICKLED = "holds pickled Python objects, which are never loaded because they can run code"


def read_npy(path: Path) -> list[Channel]:
    with path.open("rb") as file:
        check_size(path, _declared(path, file, path.stat().st_size))
        return channels_from_variables(path, _load(("",), file, alone=True))


def read_npz(path: Path) -> list[Channel]:
    with zipfile.ZipFile(path) as archive:
        members, declared = archive.infolist(), 0
        check_items(path, len(members))
        for member in members:
            with archive.open(member) as file:
                check_size(path, declared := declared + _declared(path, file, member.file_size))
        variables: list[Variable] = []
        for member in members:
            with archive.open(member) as file:
                place = tuple(member.filename.removesuffix(".npy").split("/"))
                variables += _load(place, file, alone=len(members) == 1)
    return channels_from_variables(path, variables)


def _header(file: IO[bytes]) -> tuple[int, np.dtype[Any]]:
    """The number of items and their type."""
    file.seek(0)
    first = npy.read_magic(file) == (1, 0)
    shape, _, dtype = (npy.read_array_header_1_0 if first else npy.read_array_header_2_0)(file)
    return abs(math.prod(shape)), dtype


def _declared(path: Path, file: IO[bytes], size: int) -> int:
    """The number of values, where a wide item counts as several."""
    with warnings.catch_warnings(action="ignore"):  # Of headers written by Python 2.
        count, dtype = _header(file)
    if dtype.hasobject:
        return 0
    values = count * max(math.ceil(dtype.itemsize / 8), len(dtype.names or ()), 1)
    check_size(path, values)
    held, needed = size - file.tell(), count * dtype.itemsize
    if held < needed:
        raise InputError(f"{path}: is truncated: it holds {held:,} of {needed:,} bytes of samples")
    if held > needed:
        raise InputError(
            f"{path}: has {held - needed:,} bytes after its array; it is damaged, "
            "or several arrays were saved into it, for which there is numpy.savez"
        )
    return values


def _load(place: Place, file: IO[bytes], *, alone: bool) -> list[Variable]:
    with warnings.catch_warnings(action="ignore"):
        count, dtype = _header(file)
        if dtype.hasobject:
            # One object beside other arrays is a dictionary of notes.
            return [(place, Unread(_PICKLED))] if alone or count > 1 else []
        file.seek(0)
        return list(_fields(place, npy.read_array(file, allow_pickle=False)))


def _fields(place: Place, array: Array) -> Iterator[Variable]:
    if not array.dtype.names:
        yield place, array
    for name in array.dtype.names or ():
        yield from _fields((*place, name), array[name])
