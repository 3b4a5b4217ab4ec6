"""No statistics at all, for the baselines whose networks read the samples."""

from bearingdx.signal import Array


class Waveform:
    names = ("samples",)

    def measure(self, x: Array) -> dict[str, Array]:
        """``(..., n)`` to ``(..., 1, n)``: one row of n values."""
        return {"samples": x[..., None, :]}
