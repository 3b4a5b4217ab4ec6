"""Lay the statistics of reduced windows out as named columns."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from bearingdx.decomposition.bank import Bank

if TYPE_CHECKING:
    from bearingdx.params.method import FeatureOptions

IDENTITY = ["recording", "start", "label", "block"]
"""The columns of a feature table that say which window a row is. All others are features."""

# Silence has no logarithm; it gets that of the least normal float32.
_FLOOR = float(np.finfo(np.float32).tiny)


def tabulate(
    reduced: NDArray[Any], *, bank: Bank, options: "FeatureOptions"
) -> dict[str, NDArray[np.float64]]:
    """Turn ``(count, settings)`` statistics into columns such as ``k5_a1621_log_rms``.

    Columns run setting by setting, so a row reshapes to ``(settings, statistics)``. Nothing is
    fitted here: a row depends on its own window alone.
    """
    left_out = {"converged", *options.exclude}
    names = [name for name in reduced.dtype.names or () if name not in left_out]
    columns = {}
    for index, setting in enumerate(bank):
        for name in names:
            values = reduced[name][:, index]
            if options.log_scale:
                columns[f"{setting}_log_{name}"] = np.log(np.maximum(np.abs(values), _FLOOR))
            else:
                columns[f"{setting}_{name}"] = values
    return columns
