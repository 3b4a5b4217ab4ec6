"""One channel of vibration, and what is known about it."""

import math
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bearingdx.bearing.orders import Orders
from bearingdx.errors import InputError

DEAD_LEVEL = 1e-4
"""A window this far below its recording's liveliest holds no signal."""


@dataclass(frozen=True, eq=False)
class Recording:
    """A signal of shape ``(n,)`` sampled at ``fs`` Hz. The other fields may be unknown."""

    signal: NDArray[Any] = field(repr=False)
    fs: float
    name: str = "the recording"
    label: str | None = None
    bearing_id: str | None = None
    """Names the physical bearing, which a ``bearing`` split keeps on one side."""
    condition: str | None = None
    """Names the load or speed, which a ``condition`` split keeps on one side."""
    rpm: float | None = None
    unit: str | None = None
    orders: Orders | None = None
    """The bearing's defect orders."""
    as_published: bool = True
    """False if the file differs from its publisher's checksum."""

    def __post_init__(self) -> None:
        signal = np.asarray(self.signal)
        if signal.ndim != 1 or signal.dtype.kind not in "fiu":
            raise InputError(
                f"{self.name}: the signal must be one channel of real numbers, "
                f"got shape {signal.shape} and dtype {signal.dtype}"
            )
        if not isinstance(self.fs, Real) or not 0 < float(self.fs) < math.inf:
            raise InputError(f"{self.name}: fs must be above 0 Hz, got {self.fs!r}")
        object.__setattr__(self, "signal", signal)


def check_recording(recording: object) -> None:
    """Refuse what no diagnosis can start from."""
    if not isinstance(recording, Recording):
        raise InputError(f"expected a Recording(signal, fs), got {type(recording).__name__}")
    if not np.isfinite(recording.signal).all():
        raise InputError(f"{recording.name}: holds NaN or infinity")
