"""What is known of the machine during a window: how fast its shaft turns and its defects strike."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from bearingdx.bearing.geometry import COMPONENTS
from bearingdx.bearing.orders import Orders
from bearingdx.signal import Array

RATES = [f"{name}_rate" for name in ("shaft", *COMPONENTS)]
"""In cycles per sample, and NaN where unknown. They are columns of a table of windows."""


def rates_of(rpm: float | None, orders: Orders | None, fs: float) -> NDArray[np.float64]:
    """The ``RATES`` at a sampling rate of ``fs``.

    >>> rates_of(600, {"outer": 3}, 1000).tolist()
    [0.01, nan, 0.03, nan, nan]
    """
    per_turn = [1, *((orders or {}).get(component, np.nan) for component in COMPONENTS)]
    return np.array(per_turn) * (rpm or np.nan) / 60 / fs


def read_rates(windows: Any) -> Array:
    """``(count, 5)``, from a table of windows."""
    return windows.reindex(columns=RATES).to_numpy(np.float64)
