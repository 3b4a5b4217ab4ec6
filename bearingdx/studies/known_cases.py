"""Public recordings whose state is known, and simulated ones, for the label-free study."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from bearingdx.bearing.geometry import Geometry
from bearingdx.datasets import cwru, xjtu_sy
from bearingdx.datasets.simulator import FS, GEOMETRY, SimulatedBearing
from bearingdx.readers.front import read
from bearingdx.signal.noise import derive_seed
from bearingdx.signal.recording import Recording

_MFPT = Geometry(8, 0.235, 1.245)
# The second IMS test. Its first bearing's outer-race line dominates from the onset, and the last
# two snapshots were taken after the machine had stopped.
_IMS = re.compile(r"2004\.02\.(1[2-9])\.\d\d\.\d\d\.\d\d")
_IMS_STATES = {
    "2004.02.19.06.12": "stopped",
    "2004.02.16.04.32": "outer",
    "2004.02.16": "unclear",
    "": "healthy",
}
# Model-labelled from their RMS and envelope spectra.
_XJTU_MINUTES = {
    "Bearing1_1": {"healthy": (1, 31, 61), "outer": (91, 123)},
    "Bearing1_2": {"healthy": (1,), "outer": (91, 121, 160, 161)},
}


@dataclass(frozen=True)
class Case:
    group: str
    name: str
    truth: str
    """``healthy``, ``stopped``, ``unclear``, or the faulty components joined by +."""
    path: Path
    grade: str = ""
    """Smith and Randall's: Y clearly diagnosable, P probably or potentially, N not."""

    def read(self) -> Recording:
        if self.group == "ims":
            return replace(read(self.path, channel=1, fs=20_000, rpm=2000), orders="ZA-2115")
        if self.group == "xjtu_sy":
            return replace(read(self.path, channel=1, fs=xjtu_sy.FS, rpm=2100), orders="UER204")
        if self.group == "mfpt":
            return replace(read(self.path), orders=_MFPT)
        (entry,) = (each for each in cwru.catalogue(every=True) if each.name == self.name)
        return next(cwru.read_file(self.path, entry, [entry.end or "drive"]))


def find_cases(folder: Path) -> list[Case]:
    """Whichever of the public files lie below ``folder``, under their publishers' names."""
    entries, cases = {entry.name: entry for entry in cwru.catalogue(every=True)}, {}
    for path in sorted(path for path in folder.rglob("*") if path.is_file()):
        if case := _recognise(path, entries):
            cases[case.group, case.name] = case
    return list(cases.values())


def _recognise(path: Path, entries: dict[str, cwru.CwruFile]) -> Case | None:
    if entry := entries.get(path.name.lower()):
        return Case(f"cwru_{entry.end or 'healthy'}", entry.name, entry.fault, path, entry.grade)
    if match := re.fullmatch(r"(Inner|Outer)RaceFault_vload_\d\.mat", path.name):
        return Case("mfpt", path.name, match[1].lower(), path)
    if _IMS.fullmatch(path.name):
        state = next(state for start, state in _IMS_STATES.items() if path.name >= start)
        return Case("ims", path.name, state, path)
    for state, minutes in _XJTU_MINUTES.get(path.parent.name, {}).items():
        if path.name in (f"{minute}.csv" for minute in minutes):
            return Case("xjtu_sy", f"{path.parent.name}/{path.name}", state, path)
    return None


def simulate(state: str, seeds: range) -> Iterator[Recording]:
    """``state`` is noise, noise with shaft harmonics, or components joined by +.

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
            bearing = SimulatedBearing.draw(state.split("+"), 0.25 * 4 ** rng.random(), rng)
            signal = bearing.record(rpm, 5, rng)
        stated = rpm * rng.uniform(0.97, 1.03)
        yield Recording(signal, FS, f"{state} {seed}", rpm=stated, orders=GEOMETRY.orders())
