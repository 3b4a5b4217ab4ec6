"""The overall level of vibration, as standards for machines measure it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.fft import rfft, rfftfreq

from bearingdx.signal import Array
from bearingdx.signal.indicators import kurtosis
from bearingdx.signal.recording import Recording, is_slower
from bearingdx.signal.units import is_motion, unit_factor
from bearingdx.signal.whitening import taper
from bearingdx.signal.zones import zone_of

BAND_HZ = (10, 1000)
# Below this speed, the standard's band starts at this frequency.
_SLOW_RPM, _SLOW_HZ = 600, 2
# With fewer periods of the band's lowest frequency, its edge is too blurred.
_LEAST_PERIODS = 4
# The power of the angular frequency that turns each quantity into mm/s.
_POWERS = {"mm/s2": -1, "mm/s": 0, "mm": 1}


@dataclass(frozen=True)
class Levels:
    rms: float
    """In the recording's unit, and without the sensor's bias, as is the peak."""
    peak: float
    kurtosis: float
    """3 for Gaussian noise."""
    velocity_rms: float | None
    """In mm/s; None if the recording cannot tell."""
    zone: str | None
    """None without the velocity or the machine's class."""
    unit: str | None


def measure_levels(channels: Sequence[Recording], machine: str | None = None) -> Levels:
    """The highest of each over the channels, as the standard asks; in the first one's unit."""
    levels = [_levels_of(each, machine) for each in channels]
    # A channel that measures another quantity has no factor, and does not count.
    factors = [unit_factor(each.unit or "", levels[0].unit or "") or 0 for each in levels]
    return replace(
        max(levels, key=lambda each: each.velocity_rms or 0),
        rms=max(each.rms * factor for each, factor in zip(levels, factors, strict=True)),
        peak=max(each.peak * factor for each, factor in zip(levels, factors, strict=True)),
        kurtosis=max(each.kurtosis for each in levels),
        unit=levels[0].unit,
    )


def _levels_of(recording: Recording, machine: str | None) -> Levels:
    signal, velocity = recording.signal, velocity_rms(recording)
    if not signal.size:
        return Levels(0.0, 0.0, 0.0, None, None, recording.unit)
    bias = float(signal.mean(dtype=np.float64))
    return Levels(
        rms=float(signal.std(dtype=np.float64)),
        peak=max(float(signal.max()) - bias, bias - float(signal.min())),
        kurtosis=float(kurtosis(signal)),
        velocity_rms=velocity,
        zone=zone_of(velocity, machine),
        unit=recording.unit,
    )


def velocity_rms(recording: Recording) -> float | None:
    """In mm/s from 10 to 1000 Hz, or from 2 Hz below 600 rpm; None if the recording cannot tell.

    >>> shake = np.sin(2 * np.pi * 50 * np.arange(8000) / 8000)
    >>> round(velocity_rms(Recording(shake, 8000, unit="g")), 1)
    22.1
    """
    low, high = _SLOW_HZ if 0 < (recording.rpm or 0) < _SLOW_RPM else BAND_HZ[0], BAND_HZ[1]
    too_short = recording.signal.size / recording.fs < _LEAST_PERIODS / low
    if is_slower(recording.fs, 2 * high) or too_short or not is_motion(recording.unit):
        return None
    hertz, squares = velocity_spectrum(recording)
    return float(np.sqrt(squares[hertz >= low].sum()))


def velocity_spectrum(recording: Recording) -> tuple[Array, Array]:
    """The frequencies up to 1000 Hz, and each one's share of the mean square in (mm/s)^2.

    Without such a unit, the signal is taken for an acceleration of unknown scale.
    """
    factors = {power: unit_factor(recording.unit or "", unit) for unit, power in _POWERS.items()}
    power, factor = next(((p, f) for p, f in factors.items() if f), (-1, 1.0))
    # Two seconds resolve the band's lower edge, and eight turns the shaft's harmonics.
    seconds = max(2, 8 * 60 / (recording.rpm or np.inf))
    hertz, squares = mean_squares(recording, round(seconds * recording.fs))
    inside = (hertz > 0) & (hertz <= BAND_HZ[1])
    return hertz[inside], squares[inside] * (factor * (2 * np.pi * hertz[inside]) ** power) ** 2


def mean_squares(
    recording: Recording, size: int, *, most: int | None = None
) -> tuple[Array, Array]:
    """Frequencies and their shares of the mean square, by Welch's method with segments of ``size``.

    At ``most`` so many segments are taken, from all over the recording. Importing scipy.signal
    for this would double the time of a single diagnosis.
    """
    signal = recording.signal
    size = max(2, min(size, signal.size))
    window = taper(np.ones(size, np.float32), 0.5)
    starts = range(0, signal.size - size + 1, size - size // 2)
    starts = starts[:: len(starts) // most + 1] if most else starts
    total = np.zeros(size // 2 + 1)
    for segment in (signal[start : start + size] for start in starts):
        centred = (segment - segment.mean(dtype=np.float64)).astype(np.float32)
        total += np.abs(rfft(centred * window)).astype(np.float64) ** 2
    return rfftfreq(size, 1 / recording.fs), 2 * total / (len(starts) or 1) / size / (
        window @ window
    )
