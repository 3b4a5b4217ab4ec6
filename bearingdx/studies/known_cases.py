"""Public recordings whose state is known, for the label-free study."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from bearingdx.bearing.geometry import Geometry
from bearingdx.bearing.orders import Bearing
from bearingdx.datasets import cwru, xjtu_sy
from bearingdx.readers.front import read, read_several
from bearingdx.signal.recording import Recording

_MFPT = Geometry(8, 0.235, 1.245)
# The second IMS test. Its first bearing's outer-race line dominates from the onset, and the last
# two snapshots were taken after the machine had stopped. The other three bearings did not fail.
_IMS = re.compile(r"2004\.02\.(1[2-9])\.\d\d\.\d\d\.\d\d")
_IMS_STATES = {
    "2004.02.19.06.12": "stopped",
    "2004.02.16.04.32": "outer",
    "2004.02.15": "unclear",
    "": "healthy",
}
# Model-labelled from their RMS and envelope spectra.
_XJTU_MINUTES = {
    "Bearing1_1": {"healthy": (1, 31, 61), "outer": (91, 123)},
    "Bearing1_2": {"healthy": (1,), "outer": (91, 121, 160, 161)},
}
_HIT = re.compile(r"(Normal|IR|OR)[258]?_(\d+)\.mat")
_ADI = re.compile(r"(\d{4})_(?:G|L|H)(oB|IR|OR|BF)_[GB]S_(\w{4})_[WM]A_\d\dlb\.Wfm\.csv")
_STATES = {"Normal": "healthy", "oB": "healthy", "IR": "inner", "OR": "outer", "BF": "ball"}
# Its bearing is not named. These are the orders of that rig's usual one.
_ADI_ORDERS = {"inner": 4.95, "outer": 3.048, "ball": 3.984, "cage": 0.381}
_ADI_G_PER_VOLT = 50
# The gearbox's bearings are not named either, so each of these is assumed in turn.
_GEARBOX_BEARINGS = ("6203", "6205", "UER204", "ZA-2115", "12,8,52")


@dataclass(frozen=True)
class Case:
    group: str
    name: str
    truth: str
    """``healthy``, ``stopped``, ``unclear``, or the faulty components joined by +."""
    path: Path
    grade: str = ""
    """For CWRU, Smith and Randall's: Y clearly diagnosable, P probably or potentially, N not.
    For ADI, the balance."""
    channel: int = 1
    rpm: float | None = None
    bearing: Bearing | None = field(default=None, hash=False)

    def read(self) -> list[Recording]:
        """All channels of the one bearing."""
        return [
            replace(each, rpm=self.rpm or each.rpm, orders=self.bearing or each.orders)
            for each in self._channels()
        ]

    def _channels(self) -> list[Recording]:
        if self.group == "adi":  # The first row also holds the axes' offsets.
            axes = np.loadtxt(self.path, delimiter=";", usecols=(1, 2, 3), unpack=True)
            return [
                Recording(_ADI_G_PER_VOLT * volts, 20_000, self.name, unit="g", channel=axis)
                for axis, volts in zip("XYZ", axes, strict=True)
            ]
        if self.group == "gearbox":
            return read_several(self.path, fs=12_800)
        if self.group.startswith("cwru"):
            (entry,) = (each for each in cwru.catalogue(every=True) if each.name == self.name)
            return list(cwru.read_file(self.path, entry, [entry.end or "drive"]))
        rates = {"ims": 20_000, "ims_others": 20_000, "xjtu_sy": xjtu_sy.FS, "hit_sm": 51_200}
        return [read(self.path, channel=self.channel, fs=rates.get(self.group))]


def find_cases(folder: Path) -> list[Case]:
    """Whichever of the public files lie below ``folder``, under their publishers' names."""
    entries = {entry.name: entry for entry in cwru.catalogue(every=True)}
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    cases = {(case.group, case.name): case for path in paths for case in _recognise(path, entries)}
    return [cases[key] for key in sorted(cases)]


def _recognise(path: Path, entries: dict[str, cwru.CwruFile]) -> Iterator[Case]:
    name = path.name
    if entry := entries.get(name.lower()):
        yield Case(f"cwru_{entry.end or 'healthy'}", entry.name, entry.fault, path, entry.grade)
    elif match := re.fullmatch(r"(Inner|Outer)RaceFault_vload_\d\.mat", name):
        yield Case("mfpt", name, match[1].lower(), path, bearing=_MFPT)
    elif _IMS.fullmatch(name):
        state = next(state for start, state in _IMS_STATES.items() if name >= start)
        yield (first := Case("ims", name, state, path, rpm=2000, bearing="ZA-2115"))
        for channel in (2, 3, 4) if state == "healthy" else ():
            yield replace(first, group="ims_others", name=f"{name}#{channel}", channel=channel)
    elif match := _HIT.fullmatch(name):
        yield Case("hit_sm", name, _STATES[match[1]], path, rpm=int(match[2]), bearing="6205")
    elif match := _ADI.fullmatch(name):
        yield Case("adi", name, _STATES[match[2]], path, match[3], 1, int(match[1]), _ADI_ORDERS)
    elif re.fullmatch(r"[bh]30hz\d+\.csv", name):
        for bearing in _GEARBOX_BEARINGS:
            yield Case("gearbox", f"{name} as {bearing}", "healthy", path, "", 1, 1800, bearing)
    for state, minutes in _XJTU_MINUTES.get(path.parent.name, {}).items():
        if name in (f"{minute}.csv" for minute in minutes):
            yield Case("xjtu_sy", f"{path.parent.name}/{name}", state, path, "", 1, 2100, "UER204")
