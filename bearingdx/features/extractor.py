"""Windows to features in one step, through the same code as the decompose and features stages."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from bearingdx.decomposition.bank import Bank
from bearingdx.decomposition.reduction import reduce_windows
from bearingdx.features.table import tabulate
from bearingdx.indicators import Array

if TYPE_CHECKING:
    from bearingdx.params.method import DecomposeOptions, FeatureOptions, VmdOptions


@dataclass(frozen=True)
class Extractor:
    """A bank and the options that go with it. Small enough to send with every chunk of windows."""

    bank: Bank
    vmd: "VmdOptions"
    decompose: "DecomposeOptions"
    features: "FeatureOptions"

    def columns(self, windows: Array) -> dict[str, Array]:
        reduced = reduce_windows(
            np.asarray(windows, np.float32),
            bank=self.bank,
            options=self.vmd,
            reduction=self.decompose,
        )
        return tabulate(reduced, bank=self.bank, options=self.features)

    def __call__(self, windows: Array) -> Array:
        """``(count, n)`` to ``(count, features)``."""
        return np.column_stack(list(self.columns(windows).values()))
