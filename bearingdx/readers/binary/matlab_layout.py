"""Check the layout of a MAT file of version 4 to 7, without holding it in memory.

SciPy trusts the file: it allocates whatever size is declared, and its compiled reader crashes the
interpreter on an unknown data type. So only a file that passes here is handed to it.
The names follow MathWorks' "MAT-File Format".
"""

import math
import struct
import zlib
from pathlib import Path
from typing import BinaryIO

from bearingdx.errors import InputError
from bearingdx.readers.channel import check_items, check_size
from bearingdx.readers.formats import is_matlab_4

_BLOCK = 1 << 20
_MOST_DEPTH = 32
_MATRIX, _COMPRESSED = 14, 15
_WIDTHS = {1: 1, 2: 1, 3: 2, 4: 2, 5: 4, 6: 4, 7: 4, 9: 8, 12: 8, 13: 8, 16: 1, 17: 2, 18: 4}
_CELL, _STRUCT, _OBJECT, _CHAR, _SPARSE, _FUNCTION, _OPAQUE = 1, 2, 3, 4, 5, 16, 17
_COMPLEX = 0x800


def check_layout(path: Path) -> None:
    """Raise unless every element is whole, of a known type and, in sum, within the limits."""
    with path.open("rb") as file:
        head = file.read(128)
        if is_matlab_4(head):
            _check_version_4(path, file)
        elif len(head) < 128:
            raise _truncated(path)
        else:
            _Version5(path, file, "<" if head.endswith(b"IM") else ">").check()


def _truncated(path: Path) -> InputError:
    return InputError(f"{path}: is truncated: it ends in the middle of a variable")


def _check_version_4(path: Path, file: BinaryIO) -> None:
    end, position, values, items = path.stat().st_size, 0, 0, 0
    while position < end:
        file.seek(position)
        if not is_matlab_4(head := file.read(128)):
            raise InputError(f"{path}: is truncated or damaged at byte {position:,}")
        order = "<" if head[1] == head[3] == 0 else ">"
        code, rows, columns, imaginary, length = struct.unpack_from(f"{order}5I", head)
        count = rows * columns * (1 + imaginary)
        position += 20 + length + count * (8, 4, 4, 2, 2, 1)[code % 100 // 10]
        check_size(path, values := values + count)
        check_items(path, items := items + 1)
    if position > end:
        raise _truncated(path)


class _Version5:
    """Walks the elements in the order in which SciPy will."""

    def __init__(self, path: Path, file: BinaryIO, order: str) -> None:
        self._path, self._file, self._order = path, file, order
        self._inflater: zlib._Decompress | None = None
        self._left = self._values = self._items = 0

    def check(self) -> None:
        end = self._path.stat().st_size
        while tag := self._file.read(8):
            if len(tag) < 8:
                raise _truncated(self._path)
            kind, self._left = struct.unpack(f"{self._order}2I", tag)
            following = self._file.tell() + self._left
            if following > end:
                raise _truncated(self._path)
            self._require(kind in (_MATRIX, _COMPRESSED) and self._left > 0)
            if kind == _COMPRESSED:
                self._inflater = zlib.decompressobj()
                self._nested(0)
            else:
                self._inflater = None
                self._matrix(0)
            self._file.seek(following)

    def _require(self, sound: bool) -> None:
        if not sound:
            raise InputError(f"{self._path}: is damaged near byte {self._file.tell():,}")

    def _take(self, size: int) -> bytes:
        taken = b""
        while len(taken) < size:
            wanted = size - len(taken)
            if self._inflater is None:
                raw = block = self._stored(wanted)
            else:
                raw = self._inflater.unconsumed_tail or self._stored(_BLOCK // 16)
                block = self._inflater.decompress(raw, wanted)
            self._require(bool(raw or block))
            taken += block
        return taken

    def _stored(self, size: int) -> bytes:
        block = self._file.read(min(size, self._left))
        self._left -= len(block)
        return block

    def _element(self) -> bytes:
        """Pass over one element of data, and return it if it is short enough to be a header."""
        tag = self._take(8)
        kind, size = struct.unpack(f"{self._order}2I", tag)
        if small := kind >> 16:
            self._require(kind & 0xFFFF in _WIDTHS and small <= 4)
            return tag[4 : 4 + small]
        self._require(kind in _WIDTHS)
        self._values += size // _WIDTHS[kind]
        check_size(self._path, self._values)
        padded = size + -size % 8
        if padded <= _BLOCK:
            return self._take(padded)[:size]
        for start in range(0, padded, _BLOCK):
            self._take(min(_BLOCK, padded - start))
        return b""

    def _integers(self) -> tuple[int, ...]:
        content = self._element()
        self._require(bool(content) and len(content) % 4 == 0)
        return struct.unpack(f"{self._order}{len(content) // 4}I", content)

    def _nested(self, depth: int) -> None:
        kind, size = struct.unpack(f"{self._order}2I", self._take(8))
        self._require(kind == _MATRIX and depth <= _MOST_DEPTH)
        self._items += 1
        check_items(self._path, self._items)
        if size or not depth:
            self._matrix(depth)

    def _matrix(self, depth: int) -> None:
        flags = struct.unpack(f"{self._order}8xI4x", self._take(16))[0]
        kind, count = flags & 0xFF, 1
        self._require(_CELL <= kind <= _OPAQUE)
        if kind == _OPAQUE:
            self._element()
            self._element()
        else:
            shape = self._integers()
            self._require(len(shape) <= 32 and (len(shape) >= 2 or kind != _CHAR))
            count = math.prod(shape)
        self._element()  # The name.
        if kind == _OBJECT:
            self._element()
        if kind in (_STRUCT, _OBJECT):
            check_items(self._path, self._items + count)
            width = self._integers()[0]
            names = self._element()
            self._require(width > 0)
            self._items += 0 if names else count
            count *= len(names) // width
        if kind in (_CELL, _STRUCT, _OBJECT, _FUNCTION, _OPAQUE):
            for _ in range(1 if kind == _FUNCTION else count):
                self._nested(depth + 1)
            return
        if kind != _SPARSE:
            check_size(self._path, self._values + count)
        imaginary = kind != _CHAR and bool(flags & _COMPLEX)
        for _ in range(1 + imaginary + 2 * (kind == _SPARSE)):
            self._element()
