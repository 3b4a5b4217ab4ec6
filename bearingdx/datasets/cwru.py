"""Recordings of the Case Western Reserve University Bearing Data Center.

``cwru.csv`` lists each file's drive-end variable, true sampling rate, faulty end, fault, size in
thousandths of an inch, load in horsepower, grade in Smith and Randall's benchmark study, and
SHA-256. The main outer-race files are those at 6 o'clock, in the load zone, or else at 3 o'clock.
"""

import csv
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from bearingdx.datasets.source import download, one_copy, source_folder
from bearingdx.errors import InputError, in_brief
from bearingdx.files import hash_file
from bearingdx.signal.recording import Recording

_RPM_AT_LOAD = (1797, 1772, 1750, 1730)
_BEARING_AT = {"drive": "6205", "fan": "6203"}
MAX_BYTES = 200_000_000


@dataclass(frozen=True)
class CwruFile:
    name: str
    variable: str
    fs: int
    end: str
    fault: str
    size: int
    load: int
    grade: str
    sha256: str

    def state(self, sensor: str = "drive") -> str:
        """Of the bearing under a sensor, such as ``inner_007``."""
        return f"{self.fault}_{self.size:03}" if sensor == self.end else "healthy"

    def bearing_id(self, sensor: str = "drive") -> str:
        """One fault of one size is taken to be one physical bearing, at every load."""
        return self.state(sensor) if sensor == "drive" else f"fan_{self.state(sensor)}"


def catalogue(*, every: bool = False) -> list[CwruFile]:
    """One file for each fault, size and load, unless ``every`` outer-race position is wanted."""
    _, *rows = csv.reader(Path(__file__).with_suffix(".csv").read_text().splitlines())
    return [
        CwruFile(name, variable, int(fs), end, fault, int(size), int(load), grade, sha256)
        for name, variable, fs, end, fault, size, load, main, grade, sha256 in rows
        if every or int(main)
    ]


@dataclass(frozen=True)
class Cwru:
    """The chosen files, read from ``source`` or else downloaded into the user's cache."""

    root: Path
    source: str | None
    url: str
    ends: tuple[str, ...]
    loads: tuple[int, ...]
    sizes: tuple[int, ...]
    healthy: bool
    label_by: str

    simulated = False
    credit = "Case Western Reserve University Bearing Data Center"

    @cached_property
    def _entries(self) -> list[CwruFile]:
        return [
            each
            for each in catalogue()
            if each.load in self.loads
            and (each.size in self.sizes and each.end in self.ends if each.size else self.healthy)
        ]

    def __len__(self) -> int:
        return len(self._entries) * len(self.ends)

    def files(self) -> dict[str, Path]:
        """Find the files anywhere below the source, in any letter case."""
        if self.source is None:
            return {}  # Downloads are pinned by their checksums.
        folder = source_folder(self.root, self.source, "CWRU")
        found: dict[str, list[Path]] = {entry.name: [] for entry in self._entries}
        for path in sorted(folder.rglob("*.[mM][aA][tT]")):
            if path.name.lower() in found and path.is_file():
                found[path.name.lower()].append(path)
        if missing := [name for name, paths in found.items() if not paths]:
            raise InputError(
                f"{folder} lacks {', '.join(missing)}. Fetch each from {self.url}NAME into "
                "that folder, or ask for fewer files with dataset.loads, sizes and healthy."
            )
        return {name: one_copy(paths, MAX_BYTES) for name, paths in found.items()}

    def recordings(self, seed: int) -> Iterator[Recording]:
        checksums = {entry.name: entry.sha256 for entry in self._entries}
        paths = self.files() or download("cwru", self.url, checksums)
        for entry in self._entries:
            yield from read_file(paths[entry.name], entry, self.ends, self.label_by)


def read_file(
    path: Path, entry: CwruFile, sensors: Iterable[str], label_by: str = "size"
) -> Iterator[Recording]:
    from bearingdx.readers.front import read_channels

    # Validation, not the reader, judges the samples, so that it can name every bad file at once.
    variables = {channel.name: channel.signal for channel in read_channels(path)}
    as_published = hash_file(path) == entry.sha256
    at_drive = _choose_variable(path, entry, list(variables))
    for sensor in sensors:
        variable = at_drive if sensor == "drive" else at_drive.replace("DE_time", "FE_time")
        if variable not in variables:
            raise InputError(f"{path}: has no fan-end signal; leave its size out")
        yield Recording(
            signal=variables[variable],
            fs=entry.fs,
            name=entry.name if sensor == "drive" else f"{entry.name}#fan",
            label=_label(entry.state(sensor), label_by),
            bearing_id=entry.bearing_id(sensor),
            condition=f"{entry.load} hp",
            rpm=_RPM_AT_LOAD[entry.load],
            orders=_BEARING_AT[sensor],
            as_published=as_published,
        )


def _label(state: str, label_by: str) -> str:
    fault = state.partition("_")[0]
    labels = {"size": state, "fault": fault, fault: fault}
    return labels.get(label_by, "rest")


def _choose_variable(path: Path, entry: CwruFile, names: list[str]) -> str:
    """Go by name, since the official 99.mat also holds recording 98; allow for a re-saved file."""
    if entry.variable in names:
        return entry.variable
    candidates = [name for name in names if name.endswith("DE_time")]
    if len(candidates) != 1:
        raise InputError(
            f"{path}: has no variable {entry.variable}; it holds {in_brief(names, 20)}"
        )
    for other in (each for each in catalogue() if each.variable == candidates[0]):
        if other.bearing_id(other.end) != entry.bearing_id(entry.end):
            raise InputError(
                f"{path}: should hold {entry.state(entry.end)}, but its variable {other.variable} "
                f"shows it to be a duplicate of {other.name} ({other.state(other.end)})"
            )
    return candidates[0]
