"""The run-to-failure tests of Xi'an Jiaotong University and Changxing Sumyoung Technology.

The publisher gives one recording a minute and only each bearing's final damage, so labels are
derived by rule. ``xjtu_sy.csv`` lists each bearing's condition, nominal speed, final damage and
lifetime in minutes, all as published, and the range of others' estimates of the fault's onset.
"""

import csv
import math
import os
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, zip_longest
from pathlib import Path

from bearingdx.datasets.source import one_copy, source_folder
from bearingdx.errors import InputError
from bearingdx.signal import Array
from bearingdx.signal.recording import Recording

FS, SAMPLES = 25_600, 32_768
# Far beyond the sensors' range. A spreadsheet that takes points to group thousands gets there.
_MOST_G = 1000
MAX_BYTES = 10_000_000
_MINUTE = re.compile(r"([0-9]+)\.csv", re.IGNORECASE)


@dataclass(frozen=True)
class RunToFailure:
    name: str
    condition: str
    rpm: int
    fault: str
    lifetime: int
    earliest_onset: int
    latest_onset: int

    def minutes(self, state: str) -> range:
        """The minutes that can be labelled ``state``, the surest first.

        They rest on the catalogue and never on the files at hand, since the last file of a
        partial copy is not the end of the run.
        """
        if state == "healthy":
            return range(1, math.ceil(0.95 * self.earliest_onset))
        if state != self.fault:
            return range(0)
        # At its onset a fault is faint, and need not yet be what the bearing finally showed.
        grown = self.latest_onset + (self.lifetime - self.latest_onset) / 4
        return range(self.lifetime, math.ceil(max(grown, self.lifetime / 2)) - 1, -1)


@dataclass(frozen=True)
class XjtuFile:
    bearing: RunToFailure
    minute: int
    label: str
    path: Path

    @property
    def name(self) -> str:
        return f"{self.bearing.name}/{self.minute}.csv"


def catalogue() -> list[RunToFailure]:
    _, *rows = csv.reader(Path(__file__).with_suffix(".csv").read_text().splitlines())
    return [
        RunToFailure(name, condition, int(rpm), fault, *map(int, minutes))
        for name, condition, rpm, fault, *minutes in rows
    ]


@dataclass(frozen=True)
class XjtuSy:
    """The first and the last minutes of whichever bearings lie below ``source``."""

    root: Path
    source: str | None
    channel: str
    states: tuple[str, ...]
    recordings_per_state: int

    simulated = False
    credit = (
        'XJTU-SY: Wang, Lei, Li and Li, "A Hybrid Prognostics Approach for Estimating Remaining '
        'Useful Life of Rolling Element Bearings" (2020); labels derived by rule'
    )

    def __len__(self) -> int:
        return len(self._chosen)

    def files(self) -> dict[str, Path]:
        return {file.name: file.path for file in self._chosen}

    def recordings(self, seed: int) -> Iterator[Recording]:
        for file in self._chosen:
            yield Recording(
                signal=read_channel(file.path, self.channel),
                fs=FS,
                name=file.name,
                label=file.label,
                bearing_id=file.bearing.name,
                condition=file.bearing.condition,
                rpm=file.bearing.rpm,
                unit="g",
                orders="UER204",
            )

    @cached_property
    def _chosen(self) -> list[XjtuFile]:
        if self.source is None:
            raise InputError(
                "dataset.source (--source) must name a folder of XJTU-SY files. They cannot be "
                "downloaded for you: fetch them from https://biaowang.tech/xjtu-sy-bearing-datasets/"
            )
        folder = source_folder(self.root, self.source, "XJTU-SY")
        runs = _find_runs(folder)
        chosen = []
        for state in self.states:
            queues = [
                [(bearing, minute) for minute in bearing.minutes(state) if minute in run]
                for bearing, run in runs.items()
            ]
            # The bearings take turns, so that a state is as large with one bearing as with eight.
            turns = [turn for turn in chain(*zip_longest(*queues)) if turn]
            for bearing, minute in turns[: self.recordings_per_state]:
                path = one_copy([Path(copy) for copy in runs[bearing][minute]], MAX_BYTES)
                chosen.append(XjtuFile(bearing, minute, state, path))
        if not chosen:
            wanted = "; ".join(
                f"{bearing.name} is {state} in minutes {min(minutes)} to {max(minutes)}"
                for bearing in runs
                for state in ("healthy", bearing.fault)
                if (minutes := bearing.minutes(state))
            )
            raise InputError(f"{folder}: no file can be given one of dataset.states. {wanted}.")
        return sorted(chosen, key=lambda file: (file.bearing.name, file.minute))


def read_channel(path: Path, direction: str) -> Array:
    """The ``horizontal`` or ``vertical`` acceleration in g, from a file that is whole."""
    from bearingdx.readers.front import choose_channel, read_channels

    channels = read_channels(path, samples=SAMPLES)
    heading = f"{direction}_vibration_signals"
    if not any(heading in each.name.lower() for each in channels):
        raise InputError(f"{path}: has no channel {heading!r}; restore the publisher's header")
    chosen = choose_channel(path, channels, heading)
    for channel in (each for each in channels if each.name.lower().endswith("_signals")):
        signal = channel.signal
        # A bad cell casts doubt on the whole file, but the other sensor may be dead.
        if channel.problem and signal.min() != signal.max():
            raise InputError(f"{path}: channel {channel.name!r} {channel.problem}")
        if signal.size != SAMPLES:
            raise InputError(f"{path}: has {signal.size:,} rows of samples, expected {SAMPLES:,}")
        if abs(signal[peak := abs(signal).argmax()]) > _MOST_G:
            raise InputError(
                f"{path}: sample {peak + 1} of {channel.name} is {signal[peak]:g}, not an "
                "acceleration in g"
            )
    # The publisher's numbers vary in length, so only the end of the line shows a whole last one.
    if chosen is channels[-1] and path.read_bytes()[-1:] in b"0123456789.,":
        raise InputError(f"{path}: the last number may be cut off; if it is whole, end its line")
    # Single precision exceeds the sensors', and hides a spreadsheet's rounding to 15 digits.
    return chosen.signal.astype("float32")


def _find_runs(source: Path) -> dict[RunToFailure, dict[int, list[str]]]:
    """List the copies of each minute of each bearing, from names alone."""
    known = {bearing.name.lower(): bearing for bearing in catalogue()}
    runs: dict[RunToFailure, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
    seen = set()
    # A download of this size is often linked in from another disk, and links can form a loop.
    for folder, subfolders, names in os.walk(source, followlinks=True):
        name = Path(folder).name.lower()
        if (place := (os.path.realpath(folder), name)) in seen:
            subfolders.clear()
            continue
        seen.add(place)
        subfolders.sort()
        bearing = known.get(name)
        if bearing is None:
            continue
        for match in filter(None, map(_MINUTE.fullmatch, sorted(names))):
            path, minute = f"{folder}{os.sep}{match[0]}", int(match[1])
            if not 1 <= minute <= bearing.lifetime:
                raise InputError(
                    f"{path}: {bearing.name} ran from minute 1 to {bearing.lifetime}. Labels go by "
                    "the publisher's names for folders and files, so restore those."
                )
            runs[bearing][minute].append(path)
    if not runs:
        raise InputError(
            f"{source} holds no XJTU-SY bearing: expected folders Bearing1_1 to Bearing3_5, with "
            "files 1.csv, 2.csv and so on. Unpack the archives first."
        )
    return {bearing: runs[bearing] for bearing in known.values() if bearing in runs}
