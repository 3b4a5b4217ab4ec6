"""One channel of vibration, and what is known about it."""

import math
import warnings
from dataclasses import dataclass, field, replace
from typing import Self, cast

import numpy as np

from bearingdx.bearing.orders import Bearing, Orders, defect_orders
from bearingdx.errors import InputError
from bearingdx.signal import Array

RATE_TOLERANCE = 1e-3
"""Sampling rates this close count as equal: clocks drift, and time stamps are rounded."""
MAX_RPM = 1_000_000
SPEED_TOLERANCE = 0.04
"""How far a stated shaft speed may be off."""


@dataclass(frozen=True, eq=False)
class Recording:
    """A signal of shape ``(n,)`` sampled at ``fs`` Hz. The other fields may be unknown."""

    signal: Array = field(repr=False)
    fs: float
    name: str = "the recording"
    label: str | None = None
    bearing_id: str | None = None
    """Names the physical bearing, which a ``bearing`` split keeps on one side."""
    condition: str | None = None
    """Names the load or speed, which a ``condition`` split keeps on one side."""
    rpm: float | None = None
    unit: str | None = None
    orders: Bearing | None = None
    """A designation, a ``Geometry`` or defect orders. It is kept as orders by component."""
    as_published: bool = True
    """False if the file differs from its publisher's checksum."""
    channel: str | None = None
    """Its name in the file."""

    def __post_init__(self) -> None:
        signal, fs, rpm = np.asarray(self.signal), _number(self.fs), _number(self.rpm)
        if signal.ndim != 1 or signal.dtype.kind not in "fiu":
            raise InputError(
                f"{self.name}: the signal must be one channel of real numbers, "
                f"got shape {signal.shape} and dtype {signal.dtype}"
            )
        if not 0 < fs < math.inf:
            raise InputError(f"{self.name}: fs must be above 0 Hz, got {self.fs!r}")
        if self.rpm is not None and not 0 <= rpm <= MAX_RPM:
            raise InputError(f"{self.name}: rpm must be from 0 to {MAX_RPM:,}, got {self.rpm!r}")
        vars(self).update(signal=signal, fs=fs, rpm=None if self.rpm is None else rpm)
        if self.orders is not None:
            vars(self).update(orders=defect_orders(self.orders, f"{self.name}: bearing"))

    @property
    def defect_orders(self) -> Orders | None:
        """``orders``, under the type that they have after construction."""
        return cast(Orders | None, self.orders)

    def with_speed(self, rpm: float | None, *, as_default: bool = False) -> Self:
        """Apply the user's speed, for training and diagnosis alike.

        One that is given for this recording wins, since a file's own is often a setting and not a
        measurement. A default for many recordings only fills a gap.
        """
        if rpm is None:
            return self
        used = self.rpm if as_default and self.rpm is not None else rpm
        if self.rpm and not math.isclose(self.rpm, rpm, rel_tol=SPEED_TOLERANCE):
            words = f"states {self.rpm:g} rpm, and {rpm:g} was given; {used:g} is used"
            warnings.warn(f"{self.name}: {words}", stacklevel=2)
        return replace(self, rpm=used)


def _number(value: object) -> float:
    """An array of one number, as ``loadmat`` gives, is that number. Anything else is NaN."""
    array = np.asarray(value)
    return array.item() if array.size == 1 and array.dtype.kind in "fiu" else math.nan


def is_slower(fs: float, than: float) -> bool:
    """Compare two sampling rates.

    >>> is_slower(11_999.99, 12_000), is_slower(11_900, 12_000)
    (False, True)
    """
    return fs < than * (1 - RATE_TOLERANCE)


def check_recording(recording: object) -> None:
    """Refuse what no diagnosis can start from."""
    if not isinstance(recording, Recording):
        raise InputError(f"expected a Recording(signal, fs), got {type(recording).__name__}")
    if not np.isfinite(recording.signal).all():
        raise InputError(f"{recording.name}: holds NaN or infinity")
