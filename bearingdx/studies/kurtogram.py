"""The textbook diagnosis, as a baseline: demodulate the most impulsive band, and look for lines.

After Antoni, "Fast computation of the kurtogram for the detection of transient faults". Its
threshold is the customary 10 dB, and was not fitted.
"""

from collections.abc import Sequence

import numpy as np
from scipy.fft import ifft, rfft

from bearingdx.signal.combs import LEAST_HARMONICS, teeth
from bearingdx.signal.envelopes import padded_power
from bearingdx.signal.recording import SPEED_TOLERANCE, Recording
from bearingdx.signal.whitening import noise_floor, taper

_SPLITS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32)
_LINE = 10


def kurtogram_faults(channels: Sequence[Recording]) -> list[str]:
    """The components whose first three harmonics all stand out on any channel, the best first."""
    found = sorted((pair for each in channels for pair in _prominences(each)), reverse=True)
    return list(dict.fromkeys(component for prominence, component in found if prominence > _LINE))


def _prominences(recording: Recording) -> list[tuple[float, str]]:
    signal, orders = recording.signal, recording.defect_orders or {}
    turns = signal.size / recording.fs * (recording.rpm or 0) / 60
    spectrum = rfft(taper(signal - signal.mean(dtype=np.float64), 0.01))
    wide_enough = (LEAST_HARMONICS + 0.5) * max(orders.values()) * turns
    bands = [
        band
        for count in _SPLITS
        if count == 1 or spectrum.size / count > wide_enough
        for band in np.array_split(spectrum, count)
    ]
    squares = (np.abs(ifft(band, 2 * band.size)) ** 2 for band in bands)
    envelope = max(squares, key=lambda each: (each**2).mean() / each.mean() ** 2)
    power = padded_power(envelope - envelope.mean(), 2)
    prominence = power / noise_floor(power, max(96, 4 * turns))
    shares = 1 + SPEED_TOLERANCE * np.linspace(-1, 1, 2001)
    return [
        (float(teeth(prominence, 2 * turns * order * shares, LEAST_HARMONICS).min(-1).max()), name)
        for name, order in orders.items()
    ]
