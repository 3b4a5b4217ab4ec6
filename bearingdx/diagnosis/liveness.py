"""What a spectrum says of whether the machine was running."""

import numpy as np

from bearingdx.signal.envelopes import Spectra
from bearingdx.signal.lines import MAINS_HZ, at, covered, mains_orders

_BLOCKS, _RESONANCE_RISE = 48, 2.5
# A recorder's stated rate can be this far off, which shifts the apparent mains frequency.
_CLOCK_ERROR = 0.03
_HUM_PROMINENCE, _TONE_PROMINENCE, _PULSE_PROMINENCE = 8, 25, 1000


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
    hum = covered(np.concatenate(mains_orders(spectra)), spectra, drift=0.003)
    return bool((spectra.vibration[~hum & (spectra.orders > 1)] > _TONE_PROMINENCE).any())


def is_interference(spectra: Spectra) -> bool:
    """Whether the mains pulses so hard that its stray lines could fill any comb."""
    pulses = 2 * np.array(MAINS_HZ) / spectra.shaft_hz
    return bool(at(spectra.envelopes, pulses, spectra).max() > _PULSE_PROMINENCE)


def is_hum(order: float, spectra: Spectra) -> bool:
    """Whether a line is a low harmonic of the mains, which the signal itself also shows."""
    bases = order / np.arange(1, 7)
    near = np.abs(bases[:, None] * spectra.shaft_hz / MAINS_HZ - 1) < _CLOCK_ERROR
    tones = np.outer(bases[near.any(axis=1)], [1, 2])
    return bool((at(spectra.vibration, tones, spectra) > _HUM_PROMINENCE).any())
