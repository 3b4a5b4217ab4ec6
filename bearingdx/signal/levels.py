"""The overall level of vibration, as standards for machines measure it."""

import numpy as np
from scipy.signal import welch

from bearingdx.signal.recording import Recording, is_slower
from bearingdx.signal.units import unit_factor

BAND_HZ = (10, 1000)
# With fewer periods of the band's lowest frequency, its edge is too blurred.
_LEAST_PERIODS = 4
# The power of the angular frequency that turns each quantity into mm/s.
_POWERS = {"mm/s2": -1, "mm/s": 0, "mm": 1}


def velocity_rms(recording: Recording) -> float | None:
    """In mm/s from 10 to 1000 Hz, the band of ISO 20816; None if the recording cannot tell.

    >>> shake = np.sin(2 * np.pi * 50 * np.arange(8000) / 8000)
    >>> round(velocity_rms(Recording(shake, 8000, unit="g")), 1)
    22.1
    """
    (low, high), signal, fs = BAND_HZ, recording.signal, recording.fs
    if is_slower(fs, 2 * high) or signal.size / fs < _LEAST_PERIODS / low:
        return None
    for unit, power in _POWERS.items():
        if factor := unit_factor(recording.unit or "", unit):
            size = min(signal.size, round(2 * fs))
            hertz, density = welch(signal.astype(np.float64), fs, nperseg=size)
            inside = (hertz >= low) & (hertz <= high)
            squares = density[inside] * (2 * np.pi * hertz[inside]) ** (2 * power)
            return factor * float(np.sqrt(squares.sum() * hertz[1]))
    return None
