"""Bring recordings to one sampling rate and bandwidth, so that neither gives the class away."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray

from bearingdx.errors import InputError
from bearingdx.signal import Array
from bearingdx.signal.recording import is_slower

MAX_DECIMATION = 1000
# The low-pass falls by this much between 95 % and 105 % of the cut-off.
_STOP_DB = 80
_TRANSITION = 0.1
_BETA = 0.1102 * (_STOP_DB - 8.7)
# SciPy's resampling filter reaches this many samples of the lower rate to either side.
_RESAMPLER_REACH = 10


def are_mixed(rates: Collection[float]) -> bool:
    return is_slower(min(rates), max(rates))


@dataclass(frozen=True)
class Band:
    """The common sampling rate, and the low-pass that follows resampling, if any."""

    fs: float
    cutoff_hz: float | None

    @classmethod
    def choose(
        cls,
        rates: Collection[float],
        fs: float | Literal["auto"],
        cutoff_hz: float | Literal["auto"] | None,
    ) -> Self:
        """Settle ``auto`` for recordings sampled at ``rates``.

        Near half the rate, a resampled recording has lost what the others still hold. With mixed
        rates all are therefore cut off at a third, where the resampler is still flat.
        """
        rate = float(min(rates) if fs == "auto" else fs)
        if not max(rates) / MAX_DECIMATION <= rate <= min(rates) * 100:
            raise InputError(
                f"segment.fs must be from {max(rates) / MAX_DECIMATION:g} to "
                f"{min(rates) * 100:g} Hz for these recordings, got {rate:g}"
            )
        if cutoff_hz == "auto":
            return cls(rate, min(rate, *rates) / 3 if are_mixed(rates) else None)
        if cutoff_hz is not None and not rate / 200 <= cutoff_hz < rate / 2:
            raise InputError(
                f"segment.cutoff_hz must be at least {rate / 200:g} and below {rate / 2:g} Hz at a "
                f"rate of {rate:g} Hz, got {cutoff_hz:g}"
            )
        return cls(rate, cutoff_hz)

    @property
    def least_fs(self) -> float:
        """The lowest rate at which a recording holds the whole band."""
        return self.fs if self.cutoff_hz is None else 2 * self.cutoff_hz

    def fits_in(self, fs: float) -> bool:
        """Whether a recording at this rate holds the whole band."""
        return not is_slower(fs, self.least_fs)

    def length(self, samples: int, fs: float) -> int:
        """How many samples :meth:`apply` returns."""
        return math.ceil(samples * self._ratio(fs))

    def reach(self, fs: float) -> int:
        """How far, in samples of the result, the filters spread one raw sample to either side."""
        ratio = self._ratio(fs)
        return self._half_taps() + (
            0 if ratio == 1 else math.ceil(_RESAMPLER_REACH * max(1.0, float(ratio)))
        )

    def apply(self, signal: Array, fs: float) -> NDArray[np.float32]:
        """Resample and low-pass ``(n,)`` without delay.

        The filters are finite and applied directly, not by FFT, so a sample has no effect at all
        beyond :meth:`reach`. A gap of that size keeps the subsets of a time split apart.
        """
        result = np.asarray(signal, np.float64)
        ratio = self._ratio(fs)
        if ratio != 1 and result.size:
            from scipy.signal import resample_poly

            result = resample_poly(
                result, ratio.numerator, ratio.denominator, window=("kaiser", 8), padtype="edge"
            )
        if self.cutoff_hz is not None:
            from scipy.ndimage import convolve1d

            # What scipy.signal.firwin gives, without the second that its import takes.
            places = np.arange(-self._half_taps(), self._half_taps() + 1)
            taps = np.sinc(2 * self.cutoff_hz / self.fs * places) * np.kaiser(places.size, _BETA)
            result = convolve1d(result, taps / taps.sum(), mode="mirror")
        with np.errstate(over="ignore"):  # Validation names the file whose values are too large.
            return result.astype(np.float32)

    def _ratio(self, fs: float) -> Fraction:
        if not are_mixed([fs, self.fs]):
            return Fraction(1)
        return Fraction(self.fs / fs).limit_denominator(10_000)

    def _half_taps(self) -> int:
        if self.cutoff_hz is None:
            return 0
        # Kaiser's estimate of a filter's length.
        width = 2 * math.pi * _TRANSITION * self.cutoff_hz / self.fs
        return math.ceil((_STOP_DB - 7.95) / (2.285 * width) / 2)
