"""A physical model of what an accelerometer on a bearing housing records.

A defect strikes at its order, with slip, and harder inside the load zone. The strikes and the
bearing's own roughness ring the housing's resonances. Shaft harmonics and sensor noise lie on top.
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.signal import iirpeak, lfilter, resample_poly

from bearingdx.bearing.geometry import Geometry
from bearingdx.errors import check_choice
from bearingdx.signal import Array

GEOMETRY = Geometry(elements=9, element_diameter=7.94, pitch_diameter=39.04)  # a 6205
FS = 12_000
# Strikes fall between samples, so they are placed on a finer grid and filtered down.
_OVERSAMPLING = 4
_RESONANCES_HZ = (900, 2300, 3700)
# How strongly each component's strikes reach each resonance. The outer race sits in the housing;
# strikes on the other components cross the rolling contacts first, and the light cage hardly rings
# it at all.
_PATHS = {
    "inner": (0.7, 1.8, 1.0),
    "outer": (0.2, 0.6, 1.3),
    "ball": (1.2, 1.0, 0.3),
    "cage": (2.2, 0.6, 0.2),
}


@dataclass(frozen=True)
class SimulatedBearing:
    """One physical bearing in its mounting. Everything here stays the same between recordings."""

    faults: tuple[str, ...]
    severity: float
    resonances_hz: Array
    quality: Array
    coupling: Array
    shaft_harmonics: Array
    slip: float
    gain: float

    @classmethod
    def draw(cls, faults: Collection[str], severity: float, rng: np.random.Generator) -> Self:
        """Mount a bearing whose ``faults`` are any of inner, outer, ball and cage."""
        return cls(
            faults=tuple(check_choice("a fault", fault, _PATHS) for fault in faults),
            severity=severity,
            resonances_hz=_RESONANCES_HZ * rng.uniform(0.94, 1.06, 3),
            quality=rng.uniform(10, 16, 3),
            coupling=rng.lognormal(0, 0.25, 3),
            shaft_harmonics=0.03 * rng.uniform(0.5, 1.5, 4) / np.arange(1, 5),
            slip=rng.uniform(0, 0.015),
            gain=rng.lognormal(0, 0.1),
        )

    def record(self, rpm: float, seconds: float, rng: np.random.Generator) -> Array:
        """Simulate acceleration in g, sampled at ``FS``."""
        rate = FS * _OVERSAMPLING
        time = np.arange(max(2, round(seconds * FS)) * _OVERSAMPLING) / rate
        wander = 0.002 * np.sin(2 * np.pi * (0.3 * time + rng.random()))
        turns = rng.uniform(0, 1000) + np.cumsum(rpm / 60 * (1 + wander)) / rate

        forces = rng.normal(0, 0.2, (3, time.size))
        for fault in self.faults:
            reach = 40 * self.severity * self.coupling * _PATHS[fault]
            forces += np.outer(reach, self._strikes(fault, turns, rng))
        vibration = np.zeros(time.size)
        for force, hertz, quality in zip(forces, self.resonances_hz, self.quality, strict=True):
            vibration += lfilter(*iirpeak(hertz, quality, fs=rate), force)
        for order, amplitude in enumerate(self.shaft_harmonics, start=1):
            vibration += amplitude * np.cos(2 * np.pi * (order * turns + rng.random()))

        signal = self.gain * (rpm / 1800) * resample_poly(vibration, 1, _OVERSAMPLING)
        return signal + rng.normal(0, 0.05, signal.size)

    def _strikes(self, fault: str, turns: Array, rng: np.random.Generator) -> Array:
        """A train of impulses on the grid on which the shaft's angle is ``turns``."""
        orders = GEOMETRY.orders(slip=self.slip)
        count = int((turns[-1] - turns[0]) * orders[fault] * 1.1) + 2
        # Slip accumulates: each gap is drawn afresh, which smears the high harmonics.
        at = turns[0] + (np.cumsum(rng.normal(1, 0.01, count)) - rng.random()) / orders[fault]
        at = at[(at >= turns[0]) & (at < turns[-1])]

        strength = rng.lognormal(0, 0.15, at.size)
        if fault == "inner":  # The defect turns with the shaft, through the load zone and out.
            strength *= _load(at)
        elif fault == "ball":  # It travels with the cage, and strikes the two races in turn.
            strength *= _load(at * orders["cage"]) * np.resize([1, 0.6], at.size)
        return np.bincount(np.searchsorted(turns, at), strength, turns.size).astype(np.float64)


def _load(turns: Array) -> Array:
    """Stribeck's distribution over half the bearing, on top of a light preload."""
    return 0.2 + 0.8 * np.maximum(np.cos(2 * np.pi * turns), 0) ** 1.5
