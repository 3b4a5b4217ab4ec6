"""Decompose windows under a bank, and reduce the modes to statistics on the spot.

All modes of all windows under a bank would fill gigabytes; their statistics fill kilobytes.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from bearingdx.decomposition.bank import Bank
from bearingdx.decomposition.vmd import Array
from bearingdx.decomposition.window import decompose_windows

if TYPE_CHECKING:
    from bearingdx.params.method import DecomposeOptions, VmdOptions

_CHUNK_SAMPLES = 1 << 16


def chunks(windows: Array) -> Iterator[slice]:
    """Cut ``(count, n)`` windows into runs of rows whose modes fit in a few megabytes."""
    step = max(1, _CHUNK_SAMPLES // windows.shape[1])
    return (slice(start, start + step) for start in range(0, len(windows), step))


def reduce_windows(
    windows: Array, *, bank: Bank, options: "VmdOptions", reduction: "DecomposeOptions"
) -> Array:
    """Measure ``(count, n)`` windows under every setting, whatever their class.

    Returns a structured array, ``(count, settings)``, with a field per statistic and ``converged``.
    """
    statistics = reduction.statistics.make()
    fields = [*((name, np.float64) for name in statistics.names), ("converged", np.bool_)]
    reduced = np.zeros((len(windows), len(bank)), fields)
    for rows in chunks(windows):
        for column, setting in enumerate(bank):
            result = decompose_windows(windows[rows], setting, options)
            measured = statistics.measure(reduction.selection.make(windows[rows], result.modes))
            for name, values in {**measured, "converged": result.converged}.items():
                reduced[name][rows, column] = values
    return reduced
