"""Simulated vibration of what stands beside a bearing: gears, belts, vanes, drives and loose fits.

Each source repeats at a rhythm of its own, which a diagnosis must not take for a defect's. It can
be added to any recording, real or simulated.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.signal import iirpeak, lfilter

from bearingdx.errors import InputError, check_choice
from bearingdx.signal import Array
from bearingdx.signal.recording import Recording


@dataclass(frozen=True)
class _Mounting:
    fs: float
    resonance_hz: float
    rng: np.random.Generator

    def ring(self, force: Array) -> Array:
        """The housing's answer, at an RMS of 1."""
        answer = lfilter(*iirpeak(self.resonance_hz, self.rng.uniform(5, 15), fs=self.fs), force)
        return answer / (answer.std() or 1)

    def knocks(self, cycles: Array, *, jitter: float = 0.0, unevenness: float = 0.1) -> Array:
        """One impact in each cycle. Its timing scatters, but does not slip as an element's does."""
        at = np.arange(np.ceil(cycles[0]), cycles[-1])
        at = (at + self.rng.normal(0, jitter, at.size)).clip(cycles[0], cycles[-1])
        strength = self.rng.lognormal(0, unevenness, at.size)
        return self.ring(np.bincount(np.searchsorted(cycles, at), strength, cycles.size))

    def tones(self, cycles: Array, multiple: float) -> Array:
        """Three harmonics of ``multiple`` times the rhythm, as far as the recorder passes them."""
        hertz = multiple * (cycles[1] - cycles[0]) * self.fs
        waves = (
            np.cos(2 * np.pi * (k * multiple * cycles + self.rng.random())) / k
            for k in (1, 2, 3)
            if k * hertz < 0.4 * self.fs
        )
        return sum(waves, np.zeros(cycles.size))


def _gear(cycles: Array, mounting: _Mounting) -> Array:
    """The mesh hums, louder once a turn of an eccentric wheel, and a chipped tooth knocks."""
    mesh = mounting.tones(cycles, int(mounting.rng.integers(17, 60)))
    return mesh * (1 + 0.3 * np.cos(2 * np.pi * cycles)) + mounting.knocks(cycles)


def _belt(cycles: Array, mounting: _Mounting) -> Array:
    """Its joint strikes one pulley, and then the other more softly."""
    return mounting.knocks(cycles, jitter=0.002) + 0.5 * mounting.knocks(cycles + 0.5, jitter=0.002)


def _vanes(cycles: Array, mounting: _Mounting) -> Array:
    """Each vane that passes the cutwater gives a pulse of pressure and a rush of turbulence."""
    rush = mounting.rng.normal(size=cycles.size) * (0.2 + np.cos(np.pi * cycles) ** 8)
    return mounting.tones(cycles, 1) + mounting.ring(rush)


def _drive(cycles: Array, mounting: _Mounting) -> Array:
    """A rectifier's pulses, and a switching tone with sidebands at their rate."""
    switching = 2 * np.pi * mounting.rng.uniform(0.15, 0.35) * np.arange(cycles.size)
    whine = np.cos(switching) * (1 + np.cos(2 * np.pi * cycles) + np.cos(4 * np.pi * cycles) / 2)
    return mounting.knocks(cycles, unevenness=0.02) + whine / 2


def _looseness(cycles: Array, mounting: _Mounting) -> Array:
    """A loose part lifts and falls back, never twice alike."""
    return mounting.tones(cycles, 1) / 2 + mounting.knocks(cycles, jitter=0.003, unevenness=0.3)


SOURCES: dict[str, Callable[[Array, _Mounting], Array]] = {
    "gear": _gear,
    "belt": _belt,
    "vanes": _vanes,
    "drive": _drive,
    "looseness": _looseness,
}


def add_source(
    recording: Recording, kind: str, hz: float, *, level: float, rng: np.random.Generator
) -> Recording:
    """Add one of the ``SOURCES``, which repeats at ``hz``, at ``level`` times the recording's RMS.

    >>> rng = np.random.default_rng(0)
    >>> sound = Recording(rng.normal(size=12_000), 12_000)
    >>> round(float(add_source(sound, "belt", 9.3, level=1, rng=rng).signal.var()))
    2
    """
    source, signal, fs = (
        SOURCES[check_choice("a source", kind, SOURCES)],
        recording.signal,
        recording.fs,
    )
    if not 0 < hz < fs / 2:
        raise InputError(f"a source must repeat at between 0 and {fs / 2:g} Hz, got {hz!r}")
    cycles = rng.random() + hz * np.arange(signal.size) / fs
    added = source(cycles, _Mounting(fs, rng.uniform(0.08, 0.38) * fs, rng))
    return replace(recording, signal=signal + level * signal.std() * added / (added.std() or 1))
