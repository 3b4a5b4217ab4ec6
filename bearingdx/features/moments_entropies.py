"""The eight statistics of the CSADBO paper (section 3.2.2)."""

from dataclasses import dataclass

import numpy as np

from bearingdx.features.statistics import KeptModeStatistics
from bearingdx.signal import Array
from bearingdx.signal.indicators import envelope_entropy, kurtosis, permutation_entropy, skewness


@dataclass(frozen=True)
class MomentsEntropies(KeptModeStatistics):
    """``order`` and ``delay`` are those of the permutation entropy."""

    order: int
    delay: int

    def measure(self, x: Array) -> dict[str, Array]:
        """Reduce ``(..., n)`` to a ``(...)`` array per name. The peak is the largest magnitude.

        >>> float(MomentsEntropies(3, 1).measure(np.array([1.0, -2, 1, -2]))["energy"])
        10.0
        """
        x = x.astype(np.float64)
        energy = (x * x).sum(axis=-1)
        return {
            "rms": np.sqrt(energy / x.shape[-1]),
            "variance": x.var(axis=-1),
            "peak": np.abs(x).max(axis=-1),
            "energy": energy,
            "skewness": skewness(x),
            "kurtosis": kurtosis(x),
            "envelope_entropy": envelope_entropy(x),
            "permutation_entropy": permutation_entropy(x, order=self.order, delay=self.delay),
        }
