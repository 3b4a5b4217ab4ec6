"""MAT files of version 7.3, which are HDF5, through h5py. Nothing outside the file is opened."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from bearingdx.errors import InputError
from bearingdx.readers.binary.matlab import matlab_object
from bearingdx.readers.binary.variables import Place, Unread, channels_from_variables
from bearingdx.readers.channel import Channel, check_items, check_size

_MOST_DEPTH = 32
# Deflate, shuffle and Fletcher's checksum. For another, HDF5 would look for a plug-in to load.
_BUILT_IN_FILTERS = {1, 2, 3}
_ELSEWHERE = Unread("is a link to data elsewhere, which is never followed")


def read_channels(path: Path) -> list[Channel]:
    import h5py

    with h5py.File(path, "r", locking=False) as file:
        found = list(_Survey(path, file).walk((), file))
        variables = [(place, _load(node)) for place, node in found]
    return channels_from_variables(path, variables)


class _Survey:
    """Finds the data sets and adds up their sizes, before any is read."""

    def __init__(self, path: Path, file: Any) -> None:
        self._path, self._file = path, file
        self._values = self._items = 0

    def walk(self, place: Place, node: Any, depth: int = 0) -> Iterator[tuple[Place, Any]]:
        import h5py

        self._items += 1
        check_items(self._path, self._items)
        if depth > _MOST_DEPTH:
            raise InputError(f"{self._path}: is nested more than {_MOST_DEPTH} levels deep")
        if "MATLAB_object_decode" in node.attrs:
            yield from matlab_object(place, _class(node))
        elif "MATLAB_empty" in node.attrs or "MATLAB_sparse" in node.attrs:
            return
        elif isinstance(node, h5py.Group):
            for name in node:
                if not isinstance(node.get(name, getlink=True), h5py.HardLink):
                    yield (*place, name), _ELSEWHERE
                elif not name.startswith("#"):  # Where the cells' contents are kept.
                    yield from self.walk((*place, name), node[name], depth + 1)
        elif refusal := self._refusal(node):
            yield place, refusal
        elif h5py.check_ref_dtype(node.dtype):
            check_items(self._path, self._items + node.size)
            for number, reference in enumerate(node[()].ravel(), 1):
                inner = _element(place, number, _class(node)) if node.size > 1 else place
                yield from self.walk(inner, self._file[reference], depth + 1)
        elif node.dtype.kind in "fiu" or node.dtype.names == ("real", "imag"):
            yield place, node

    def _refusal(self, node: Any) -> Unread | None:
        if node.external or node.is_virtual:
            return _ELSEWHERE
        settings = node.id.get_create_plist()
        if {settings.get_filter(i)[0] for i in range(settings.get_nfilters())} - _BUILT_IN_FILTERS:
            return Unread("is compressed in a way that MATLAB does not use")
        chunk = math.prod(node.chunks or ())
        self._values += max(math.prod(node.shape), chunk) * math.ceil(node.dtype.itemsize / 8)
        check_size(self._path, self._values)
        # HDF5 would fill in what is missing with zeros.
        if node.chunks:
            pairs = zip(node.shape, node.chunks, strict=True)
            whole = node.id.get_num_chunks() >= math.prod(-(-size // step) for size, step in pairs)
        else:
            whole = node.id.get_storage_size() >= node.nbytes
        return None if whole else Unread("has items that were never written")


def _element(place: Place, number: int, kind: str) -> Place:
    """A struct array keeps each field as references without a class, one for each element."""
    if kind == "cell":
        return (*place, f"{{{number}}}")
    return (*place[:-1], f"({number})", place[-1])


def _class(node: Any) -> str:
    kind = node.attrs.get("MATLAB_class", "")
    return kind.decode("latin-1") if isinstance(kind, bytes) else str(kind)


def _load(node: Any) -> Any:
    if isinstance(node, Unread):
        return node
    values = np.asarray(node[()]).T
    if _class(node) == "char":
        return values.astype("<u2").tobytes().decode("utf-16-le", errors="replace")
    if _class(node) == "logical":
        return values.astype(bool)
    return values["real"] + 1j * values["imag"] if values.dtype.names else values
