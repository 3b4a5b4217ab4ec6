"""Simulated recordings, and real ones with a knock added or spoilt, for the label-free study."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from bearingdx.datasets.other_sources import add_source
from bearingdx.datasets.simulator import FS, GEOMETRY, SimulatedBearing
from bearingdx.signal import Array
from bearingdx.signal.noise import derive_seed
from bearingdx.signal.recording import Recording

# A knock's rate stays this share away from every component's, which the speed's tolerance and slip
# together can reach.
_APART = 0.06


def simulate(state: str, seeds: range) -> Iterator[Recording]:
    """``state`` is noise, noise with shaft harmonics, healthy, or components joined by +.

    The speed that each states is up to 3 % off.
    """
    for seed in seeds:
        rng = np.random.default_rng(derive_seed(seed, "label-free", state))
        rpm = rng.uniform(1200, 2400)
        if state.startswith("noise"):
            time = np.arange(rng.choice([1, 2, 5, 10]) * FS) / FS
            signal = rng.normal(size=time.size)
            for order in range(1, 11) if "shaft" in state else ():
                phase = order * rpm / 60 * time + rng.random()
                signal += rng.uniform(0.2, 3) / order * np.cos(2 * np.pi * phase)
        else:
            # The demo's range: from a fault that noise nearly hides to one four times as strong.
            faults = [] if state == "healthy" else state.split("+")
            bearing = SimulatedBearing.draw(faults, 0.25 * 4 ** rng.random(), rng)
            signal = bearing.record(rpm, 5, rng)
        stated = rpm * rng.uniform(0.97, 1.03)
        yield Recording(signal, FS, f"{state} {seed}", rpm=stated, orders=GEOMETRY.orders())


def with_knock(sound: Recording, kind: str, shaft_hz: float, seed: int) -> Recording | None:
    """Add a source of a typical rate that is no component's, at 0.3 to 3 times the RMS.

    None if the rate that was drawn is a component's.
    """
    rng = np.random.default_rng(derive_seed(seed, "knock", kind, sound.name))
    orders: dict[str, float] = {
        "gear": 0.2 * 20 ** rng.random(),
        "belt": rng.uniform(0.15, 0.9),
        "vanes": int(rng.integers(3, 12)),
        "drive": rng.choice([100, 120, 300, 360, rng.uniform(40, 200)]) / shaft_hz,
        "looseness": 0.5,
    }
    order = orders[kind]
    if any(abs(order / each - 1) < _APART for each in (sound.defect_orders or {}).values()):
        return None
    return add_source(sound, kind, float(order * shaft_hz), level=0.3 * 10 ** rng.random(), rng=rng)


def _speed(factor: float) -> Callable[[Recording], Recording]:
    return lambda each: replace(each, rpm=factor * (each.rpm or 0))


def _samples(change: Callable[[Array], Array]) -> Callable[[Recording], Recording]:
    return lambda each: replace(each, signal=change(each.signal - each.signal.mean()))


def _clip(signal: Array) -> Array:
    limit = np.quantile(np.abs(signal), 0.39)
    return signal.clip(-limit, limit)


SPOILT: dict[str, Callable[[Recording], Recording]] = {
    "Speed stated 3 % high": _speed(1.03),
    "Speed stated as half": _speed(0.5),
    "Speed stated as double": _speed(2),
    "Speed stated as 1500 for 1797": _speed(1500 / 1797),
    "Rate stated as half": lambda each: replace(each, fs=each.fs / 2),
    "Rate stated as double": lambda each: replace(each, fs=each.fs * 2),
    "61 % of the samples clipped": _samples(_clip),
    "8 zeros in every 1024 samples": _samples(lambda x: x * (np.arange(x.size) % 1024 >= 8)),
    "One spike of 1000 times the RMS": _samples(
        lambda x: x + 1000 * x.std() * (np.arange(x.size) == x.size // 3)
    ),
}
