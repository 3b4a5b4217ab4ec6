"""From windows to features: decompose under a bank, and reduce the modes to statistics at once.

All modes of all windows under a bank would fill gigabytes; their statistics fill kilobytes.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from bearingdx.decomposition.bank import Bank, Setting, channel_names
from bearingdx.decomposition.window import decompose_windows, replace_offset
from bearingdx.features.table import stack_columns, tabulate
from bearingdx.signal import Array
from bearingdx.signal.rates import RATES

if TYPE_CHECKING:
    from bearingdx.decomposition.options import VmdOptions
    from bearingdx.features.options import DecomposeOptions

_CHUNK_SAMPLES = 1 << 16


def chunks(shape: tuple[int, ...]) -> Iterator[slice]:
    """Cut ``(count, n)`` windows into runs of rows whose modes fit in a few megabytes."""
    step = max(1, _CHUNK_SAMPLES // shape[1])
    return (slice(start, start + step) for start in range(0, shape[0], step))


def reduce_windows(
    windows: Array,
    rates: Array | None = None,
    *,
    bank: Bank,
    options: "VmdOptions",
    reduction: "DecomposeOptions",
) -> Array:
    """Measure ``(count, n)`` windows under every setting, whatever their class.

    Returns a structured array, ``(count, settings)``, with ``converged`` and a field per statistic.
    A statistic's first axis runs over the signals that the selection keeps. ``rates`` are as in
    :mod:`bearingdx.signal.rates`.
    """
    if rates is None:
        rates = np.full((len(windows), len(RATES)), np.nan)
    reduced = None
    for rows in chunks(windows.shape):
        for column, setting in enumerate(bank or [None]):
            measured = _measure(windows[rows], rates[rows], setting, options, reduction)
            if reduced is None:
                fields = [(name, each.dtype, each.shape[1:]) for name, each in measured.items()]
                reduced = np.zeros((len(windows), len(bank) or 1), fields)
            for name, values in measured.items():
                reduced[name][rows, column] = values
    if reduced is None:
        raise ValueError("there is no window to measure")
    return reduced


def _measure(
    windows: Array,
    rates: Array,
    setting: Setting | None,
    options: "VmdOptions",
    reduction: "DecomposeOptions",
) -> dict[str, Array]:
    statistics, (count, n) = reduction.statistics.make(), windows.shape
    result = decompose_windows(windows, setting, options) if setting else None
    if reduction.statistics.of_all_modes:
        rows = statistics.measure(windows, result, rates)
        measured = {name: row[:, None, None].astype(np.float32) for name, row in rows.items()}
    elif result:
        kept = reduction.selection.make(windows, result.modes)
        measured = statistics.measure(kept.reshape(count, -1, n))
    else:
        measured = statistics.measure(replace_offset(windows, options.offset)[:, None])
    return {**measured, "converged": result.converged if result else np.ones(count, np.bool_)}


if TYPE_CHECKING:
    from bearingdx.decomposition.options import VmdOptions
    from bearingdx.features.options import DecomposeOptions, FeatureOptions


@dataclass(frozen=True)
class Extractor:
    """A bank and the options that go with it. Small enough to send with every chunk of windows."""

    bank: Bank
    vmd: "VmdOptions"
    decompose: "DecomposeOptions"
    features: "FeatureOptions"

    def columns(self, windows: Array, rates: Array | None = None) -> dict[str, Array]:
        reduced = reduce_windows(
            np.asarray(windows, np.float32),
            rates,
            bank=self.bank,
            options=self.vmd,
            reduction=self.decompose,
        )
        return tabulate(reduced, channels=channel_names(self.bank), options=self.features)

    def __call__(self, windows: Array, rates: Array | None = None) -> Array:
        """``(count, n)`` to ``(rows, features)``. A window's rows, if several, are consecutive."""
        return stack_columns(self.columns(windows, rates))
