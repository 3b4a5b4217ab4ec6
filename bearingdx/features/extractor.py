"""From windows to features: decompose under a bank, and reduce the modes to statistics at once.

All modes of all windows under a bank would fill gigabytes; their statistics fill kilobytes.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import TYPE_CHECKING

import numpy as np

from bearingdx.decomposition.bank import Bank, Setting, channel_names
from bearingdx.decomposition.window import decompose_windows, replace_offset
from bearingdx.features.statistics import Decomposed
from bearingdx.features.table import stack_columns, tabulate
from bearingdx.signal import Array
from bearingdx.signal.rates import RATES

if TYPE_CHECKING:
    from bearingdx.decomposition.options import VmdOptions
    from bearingdx.features.options import DecomposeOptions, FeatureOptions

_CHUNK_SAMPLES = 1 << 16


def chunks(shape: tuple[int, ...]) -> Iterator[slice]:
    """Cut ``(count, n)`` windows into runs of rows whose modes fit in a few megabytes."""
    step = max(1, _CHUNK_SAMPLES // shape[1])
    return (slice(start, start + step) for start in range(0, shape[0], step))


@dataclass(frozen=True)
class Extractor:
    """A bank and the options that go with it. Small enough to send with every chunk of windows.

    Training, the noise test and a saved model all get their features from it.
    """

    bank: Bank
    vmd: VmdOptions
    decompose: DecomposeOptions
    features: FeatureOptions

    def __call__(self, windows: Array, rates: Array | None = None) -> Array:
        """``(count, n)`` to ``(rows, features)``. A window's rows, if several, are consecutive."""
        return stack_columns(self.columns(windows, rates))

    def columns(self, windows: Array, rates: Array | None = None) -> dict[str, Array]:
        reduced = self.reduce(np.asarray(windows, np.float32), rates)
        return tabulate(reduced, channels=channel_names(self.bank), options=self.features)

    def reduce(self, windows: Array, rates: Array | None = None) -> Array:
        """Measure ``(count, n)`` windows under every setting, whatever their class.

        Returns a structured array, ``(count, settings)``, with ``converged`` and a field per
        statistic. A statistic's first axis runs over the signals that the selection keeps.
        """
        if rates is None:
            rates = np.full((len(windows), len(RATES)), np.nan)
        reduced = None
        for rows, (column, setting) in product(
            chunks(windows.shape), enumerate(self.bank or [None])
        ):
            measured = self._measure(windows[rows], rates[rows], setting)
            if reduced is None:
                fields = [(name, each.dtype, each.shape[1:]) for name, each in measured.items()]
                reduced = np.zeros((len(windows), len(self.bank) or 1), fields)
            for name, values in measured.items():
                reduced[name][rows, column] = values
        if reduced is None:
            raise ValueError("there is no window to measure")
        return reduced

    def _measure(self, windows: Array, rates: Array, setting: Setting | None) -> dict[str, Array]:
        result = decompose_windows(windows, setting, self.vmd) if setting else None
        count, n = windows.shape

        def select() -> Array:
            if not result:
                return replace_offset(windows, self.vmd.offset)[:, None]
            return self.decompose.selection.make(windows, result.modes).reshape(count, -1, n)

        statistics = self.decompose.statistics.make()
        measured = statistics.reduce(Decomposed(windows, rates, result, select))
        return {**measured, "converged": result.converged if result else np.ones(count, np.bool_)}
