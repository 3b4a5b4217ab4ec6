"""What every format's reader returns, and the limits that all of them keep."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bearingdx.errors import InputError
from bearingdx.signal import Array

MAX_BYTES = 2_000_000_000
MAX_PARSED_BYTES = 250_000_000
"""For UFF and LVM, whose libraries need some ten times a file's size in memory."""
MAX_SAMPLES = 250_000_000
"""In all channels of a file together."""
MAX_ITEMS = 20_000
"""Channels, variables, fields and cells, each of which costs far more than a sample."""
# SCPI instruments write 9.9E+37 for an overload and 9.91E+37 for a missing value.
_OVERLOAD = 9e37


class NotARecordingError(InputError):
    """The file is something else, such as notes or a picture, and not a damaged recording."""


@dataclass(frozen=True, eq=False)
class Channel:
    """One signal, ``(n,)``, and whatever its file says about it. Never a time or an index."""

    name: str
    signal: Array = field(repr=False)
    fs: float | None = None
    rpm: float | None = None
    unit: str | None = None
    problem: str | None = None
    """Why this channel cannot be used, in words that follow its name. The file's others may be."""


def are_sound(values: Array) -> NDArray[np.bool_]:
    """Which floats or times are neither missing, infinite nor an instrument's overload value."""
    if values.dtype.kind != "f":
        return np.asarray(np.isfinite(values))
    sound = values < _OVERLOAD
    sound &= values > -_OVERLOAD
    return sound


def check_size(path: Path, samples: int) -> None:
    """Refuse a file by the number of values that it declares, before they are read."""
    if samples > MAX_SAMPLES:
        raise InputError(
            f"{path}: declares {samples:,} values or more, and the limit is {MAX_SAMPLES:,}; "
            "save a shorter stretch or fewer channels"
        )


def check_items(path: Path, items: int) -> None:
    """As :func:`check_size`, for a file of very many small things."""
    if items > MAX_ITEMS:
        raise InputError(
            f"{path}: holds more than {MAX_ITEMS:,} channels, variables or cells; "
            "save the signal alone, as one array"
        )


def check_bytes(path: Path, limit: int) -> None:
    if (size := path.stat().st_size) > limit:
        raise InputError(
            f"{path}: is {size:,} bytes, and the limit is {limit:,}; "
            "save a shorter stretch or fewer channels"
        )
