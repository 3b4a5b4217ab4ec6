"""What a spectrum says of whether the machine was running."""

import numpy as np

from bearingdx.signal.envelopes import Spectra
from bearingdx.signal.lines import is_mains, peaks

_BLOCKS = 48
# Over blocks that wide, the floor of plain noise varies by far less than this factor.
_RESONANCE_RISE = 2.5
# Noise passes this many times its floor in one bin of 70 thousand million.
_TONE_PROMINENCE = 25


def has_resonance(spectra: Spectra) -> bool:
    """Whether the spectrum's floor has a hump. A sensor's own noise is level or falls."""
    size = max(1, spectra.floor.size // _BLOCKS)
    blocks = spectra.floor[: spectra.floor.size // size * size].reshape(-1, size)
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
