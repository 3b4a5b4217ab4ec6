"""What a spectrum says of whether the machine was running."""

import numpy as np

from bearingdx.signal import Array
from bearingdx.signal.envelopes import Spectra
from bearingdx.signal.lines import is_mains, peaks
from bearingdx.signal.recording import Recording
from bearingdx.signal.units import unit_factor

_BLOCKS = 48
# Over blocks that wide, the floor of plain noise varies by far less than this factor.
_RESONANCE_RISE = 2.5
# Noise passes this many times its floor in one bin of 70 thousand million.
_TONE_PROMINENCE = 25
# The noise of a cheap accelerometer at rest stays under this RMS, in g.
IDLE_G = 0.05
# Below this frequency lies a sensor's drift. A line's floor is the median of so many bins.
_LOWEST_HZ, _FLOOR_BINS = 4, 48


def is_loud(recording: Recording) -> bool:
    """Whether it is known to exceed a sensor's own noise."""
    return bool(recording.signal.std() * (unit_factor(recording.unit or "", "g") or 0) > IDLE_G)


def has_resonance(power: Array) -> bool:
    """Whether a spectrum's floor has a hump. A sensor's own noise is level or falls."""
    size = max(1, power.size // _BLOCKS)
    blocks = power[: power.size // size * size].reshape(-1, size)
    # The sensor's high-pass and the recorder's low-pass would make a hump of any noise.
    levels = np.median(blocks, axis=1)[2 : 3 * _BLOCKS // 4]
    before = np.minimum.accumulate(levels)
    after = np.minimum.accumulate(levels[::-1])[::-1]
    return bool((levels > _RESONANCE_RISE * np.maximum(before, after)).any())


def has_tone(spectra: Spectra) -> bool:
    """Whether there is a tone other than hum. An idle sensor may resonate, but has no tone."""
    hertz = spectra.orders[peaks(spectra.vibration, _TONE_PROMINENCE)] * spectra.shaft_hz
    # A strong line of hum has side lobes, some five lines' widths to either side.
    hum = is_mains(hertz, 15 * spectra.resolution_hz)
    return bool((~hum & (hertz > spectra.shaft_hz)).any())


def find_tones(hertz: Array, power: Array) -> Array:
    """The frequencies of a spectrum's lines, the strongest in velocity first. It needs no speed."""
    blocks = power[: power.size // _FLOOR_BINS * _FLOOR_BINS].reshape(-1, _FLOOR_BINS)
    floor = np.maximum(np.median(blocks, axis=1, keepdims=True), 1e-12 * power.max())
    found = peaks((blocks / floor).ravel(), _TONE_PROMINENCE)
    found = found[hertz[found] >= _LOWEST_HZ]
    return hertz[found[np.argsort(-power[found] / hertz[found] ** 2)]]
