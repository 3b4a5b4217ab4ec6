"""The energies of groups of samples: section 3.3 of the CHBA paper."""

from dataclasses import dataclass

import numpy as np

from bearingdx.features.statistics import KeptModeStatistics
from bearingdx.signal import Array


@dataclass(frozen=True)
class GroupEnergies(KeptModeStatistics):
    """Each group of ``group_size`` samples becomes a row of the feature table.

    A systematic group takes every k-th sample, so it spans the whole window; a sequential one is a
    stretch of it. Samples that fill no group are left off the end.
    """

    group_size: int
    grouping: str

    def measure(self, x: Array) -> dict[str, Array]:
        """Reduce ``(..., n)`` to ``(..., groups, 1)``: equations 25 and 26.

        >>> GroupEnergies(2, "systematic").measure(np.arange(5.0))["energy"].tolist()
        [[4.0], [10.0]]
        """
        size = min(self.group_size, x.shape[-1])
        groups = x.shape[-1] // size
        squares = np.square(x[..., : groups * size], dtype=np.float64)
        if self.grouping == "systematic":
            energies = squares.reshape(*x.shape[:-1], size, groups).sum(axis=-2)
        else:
            energies = squares.reshape(*x.shape[:-1], groups, size).sum(axis=-1)
        return {"energy": energies[..., None]}
