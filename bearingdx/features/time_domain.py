"""The nine time-domain statistics of the GJO paper (section 2.7)."""

import numpy as np

from bearingdx.features.statistics import KeptModeStatistics
from bearingdx.signal import Array
from bearingdx.signal.indicators import kurtosis, ratio


class TimeDomain(KeptModeStatistics):
    """Measures the signal that mode selection rebuilt."""

    def measure(self, x: Array) -> dict[str, Array]:
        """Reduce ``(..., n)`` to a ``(...)`` array per name. The peak is the largest magnitude.

        >>> float(TimeDomain().measure(np.array([1.0, -1, 1, -1]))["crest_factor"])
        1.0
        """
        x = x.astype(np.float64)
        magnitude = np.abs(x)
        peak, rectified = magnitude.max(axis=-1), magnitude.mean(axis=-1)
        rms = np.sqrt((x * x).mean(axis=-1))
        return {
            "mean": x.mean(axis=-1),
            "variance": x.var(axis=-1),
            "peak": peak,
            "kurtosis": kurtosis(x),
            "rms": rms,
            "crest_factor": ratio(peak, rms),
            "impulse_factor": ratio(peak, rectified),
            "shape_factor": ratio(rms, rectified),
            "clearance_factor": ratio(peak, np.sqrt(magnitude).mean(axis=-1) ** 2),
        }
