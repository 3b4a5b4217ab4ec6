"""What is known of the machine during a window: how fast its shaft turns and its defects strike."""

import json
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from bearingdx.bearing.geometry import COMPONENTS
from bearingdx.bearing.orders import Orders

if TYPE_CHECKING:
    import pandas as pd

RATES = [f"{name}_rate" for name in ("shaft", *COMPONENTS)]
"""In cycles per sample, and NaN where unknown. They are columns of a table of windows."""


def rates_of(rpm: float | None, orders: Orders | str | None, fs: float) -> NDArray[np.float64]:
    """``orders`` may be JSON, as the table of recordings keeps them.

    >>> rates_of(600, {"outer": 3}, 1000).tolist()
    [0.01, nan, 0.03, nan, nan]
    """
    known = json.loads(orders) if isinstance(orders, str) else orders
    known = known if isinstance(known, dict) else {}
    return (
        np.array([1, *(known.get(component, np.nan) for component in COMPONENTS)])
        * (rpm or np.nan)
        / 60
        / fs
    )


def read_rates(windows: "pd.DataFrame") -> NDArray[Any]:
    """``(count, 5)``."""
    return windows.reindex(columns=RATES).to_numpy(np.float64)
