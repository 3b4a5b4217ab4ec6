"""The front door: any file in, its channels or one recording out."""

import math
import os
import re
import stat
import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from numbers import Integral, Real
from pathlib import Path

import numpy as np

from bearingdx.errors import InputError, in_brief
from bearingdx.readers.binary import arrays, audio, excel, matlab, matlab73, parquet, tdms, uff
from bearingdx.readers.channel import (
    MAX_BYTES,
    Channel,
    NotARecordingError,
    are_sound,
    check_bytes,
    check_size,
)
from bearingdx.readers.formats import detect_format, misnamed, named_format
from bearingdx.readers.headings import split_unit
from bearingdx.readers.text import delimited, lvm
from bearingdx.signal.recording import RATE_TOLERANCE, Recording
from bearingdx.signal.units import is_motion, spell_unit, unit_factor

_MOST_LISTED = 20
# No bearing has more sensors than this.
_MOST_TOGETHER = 64
_READERS: dict[str, Callable[[Path], list[Channel]]] = {
    "Excel": excel.read_channels,
    "MATLAB": matlab.read_channels,
    "MATLAB 7.3": matlab73.read_channels,
    "WAV": audio.read_channels,
    "FLAC": audio.read_channels,
    "TDMS": tdms.read_channels,
    "UFF": uff.read_channels,
    "LVM": lvm.read_channels,
    "NPY": arrays.read_npy,
    "NPZ": arrays.read_npz,
    "Parquet": parquet.read_channels,
}


class FileOverridesWarning(UserWarning):
    """A file states another rate, speed or unit than the one given, and the file's is used."""


def read(
    path: str | os.PathLike[str],
    *,
    channel: str | int | None = None,
    fs: float | None = None,
    rpm: float | None = None,
    unit: str | None = None,
) -> Recording:
    """Read one channel of a file in any of the formats in ``docs/formats.md``.

    ``channel`` is a name or a position from 1, and is needed if the file holds several.
    ``fs`` (Hz), ``rpm`` and ``unit`` apply where the file does not state them. Where it states
    something else, the file wins and a :class:`FileOverridesWarning` says so.
    """
    _check_given(path, fs=fs, rpm=rpm)
    return _as_recording(path, choose_channel(path, read_channels(path), channel), fs, rpm, unit)


def read_several(
    path: str | os.PathLike[str],
    channels: Sequence[str | int] = ("all",),
    *,
    fs: float | None = None,
    rpm: float | None = None,
    unit: str | None = None,
) -> list[Recording]:
    """As :func:`read`, for each of ``channels``, such as the axes of one sensor.

    ``"all"`` takes every usable channel; if some state a unit of motion, only those.
    """
    _check_given(path, fs=fs, rpm=rpm)
    found, chosen = read_channels(path), []
    has_all = any(each.name.casefold() == "all" for each in found)
    names: list[str | int | None] = [channels] if isinstance(channels, str | int) else [*channels]
    for wanted in names or [None]:
        every = str(wanted).strip().casefold() == "all" and not has_all
        chosen += _usable(path, found) if every else [choose_channel(path, found, wanted)]
    return [_as_recording(path, each, fs, rpm, unit) for each in dict.fromkeys(chosen)]


def _usable(path: str | os.PathLike[str], channels: list[Channel]) -> list[Channel]:
    channels = [each for each in channels if is_motion(each.unit)] or channels
    if len(channels) > _MOST_TOGETHER:
        raise InputError(
            f"{path}: holds {len(channels):,} channels, and all takes at most {_MOST_TOGETHER}; "
            "name those of one bearing"
        )
    if all(each.problem for each in channels):
        raise InputError(f"{path}: channel {channels[0].name!r} {channels[0].problem}")
    for each in filter(lambda each: each.problem, channels):
        warnings.warn(f"{path}: channel {each.name!r} is left out: it {each.problem}", stacklevel=3)
    return [each for each in channels if not each.problem]


def _check_given(path: str | os.PathLike[str], **given: float | None) -> None:
    for name, value in given.items():
        if value is not None and not _is_positive(value):
            raise InputError(f"{path}: {name} must be a number above 0, got {value!r}")


def _as_recording(
    path: str | os.PathLike[str],
    chosen: Channel,
    fs: float | None,
    rpm: float | None,
    unit: str | None,
) -> Recording:
    rate, unit = chosen.fs or fs, spell_unit(unit)
    if rate is None:
        raise InputError(
            f"{path}: does not state its sampling rate; give it in Hz with --fs, or fs= in Python"
        )
    for name, stated, given in (
        ("fs", chosen.fs, fs),
        ("rpm", chosen.rpm, rpm),
        ("unit", chosen.unit, unit),
    ):
        if stated and given and not _agree(stated, given):
            warnings.warn(
                f"{path}: states {name} = {stated}, which is used in place of the {given} given",
                FileOverridesWarning,
                stacklevel=3,
            )
    return Recording(
        chosen.signal,
        float(rate),
        name=str(path),
        rpm=chosen.rpm or rpm,
        unit=chosen.unit or unit,
        channel=chosen.name,
    )


def read_channels(path: str | os.PathLike[str], *, samples: int | None = None) -> list[Channel]:
    """Every channel of a file, as floats. One that cannot be used says why in ``problem``.

    If a text table has as many rows as the ``samples`` expected, its empty rows are only spacing.
    """
    path = Path(path)
    kind = "data"
    try:
        _check_file(path)
        kind = detect_format(path)
        with np.errstate(all="ignore"):  # NaN and infinity are named below.
            reader = _READERS.get(kind) or partial(delimited.read_channels, samples=samples)
            channels = reader(path)
    except NotARecordingError as error:
        if kind == "text" and named_format(path):
            raise misnamed(path) from error
        raise
    except InputError:
        raise
    except (FileNotFoundError, NotADirectoryError) as error:
        raise InputError(f"{path}: no such file") from error
    except PermissionError as error:
        raise InputError(f"{path}: no permission to read it") from error
    except Exception as error:  # Each library has a dozen kinds for a damaged file.
        cause = " ".join(f"{type(error).__name__}: {error}".split())[:300]
        raise InputError(
            f"{path}: is not a readable {kind} file; it may be truncated or damaged ({cause})"
        ) from error
    if not channels:
        raise InputError(f"{path}: holds no signal")
    check_size(path, sum(channel.signal.size for channel in channels))
    return [_examined(channel) for channel in channels]


def choose_channel(
    path: str | os.PathLike[str], channels: Sequence[Channel], channel: str | int | None
) -> Channel:
    """Pick by whole name, then by position from 1, then by a part of a name; in any letter case.

    A damaged channel is a candidate like any other, so that none is read in its place.
    """
    fitting = _fitting(channels, channel)
    if len(fitting) != 1:
        if channel is None:
            trouble = f"holds {len(channels)} channels"
        elif fitting:
            trouble = f"{len(fitting)} channels fit {channel!r}"
        else:
            trouble = f"has no channel {channel!r}"
        shown = fitting or range(len(channels))
        listed = in_brief([f"{i + 1} {channels[i].name!r}" for i in shown], _MOST_LISTED)
        raise InputError(
            f"{path}: {trouble}; choose one by name or position with --channel, "
            f"or channel= in Python: {listed}"
        )
    chosen = channels[fitting[0]]
    if chosen.problem:
        raise InputError(f"{path}: channel {chosen.name!r} {chosen.problem}")
    return chosen


def _fitting(channels: Sequence[Channel], channel: str | int | None) -> list[int]:
    places = range(len(channels))
    if channel is None:
        return list(places)
    if isinstance(channel, Integral) and not isinstance(channel, bool):
        return [i for i in places if i + 1 == channel]
    wanted = str(channel).strip()
    names = [candidate.name for candidate in channels]
    exact = [i for i in places if names[i] == wanted] or [
        i for i in places if names[i].casefold() == wanted.casefold()
    ]
    if exact or not wanted:
        return exact
    if wanted.isdecimal():
        return [i for i in places if str(i + 1) == wanted.lstrip("0")]
    part = re.compile(rf"(?<![^\W_]){re.escape(wanted.casefold())}(?![^\W_])")
    if parts := [i for i in places if part.search(names[i].casefold())]:
        return parts
    # A heading copied from the file, such as "accel [g]", lost its unit when it became a name.
    bare, unit = split_unit(wanted)
    return [
        i
        for i in places
        if names[i].casefold() == bare.casefold() and channels[i].unit == spell_unit(unit)
    ]


def _check_file(path: Path) -> None:
    status = path.stat()
    if stat.S_ISDIR(status.st_mode):
        raise InputError(f"{path}: is a folder, not a file")
    if not stat.S_ISREG(status.st_mode):
        raise InputError(f"{path}: is a pipe, socket or device; save the recording to a file first")
    if not status.st_size:
        raise InputError(f"{path}: is empty")
    check_bytes(path, MAX_BYTES)


def _examined(channel: Channel) -> Channel:
    signal, problem = channel.signal, channel.problem
    if signal.dtype.kind == "c":
        problem = problem or "holds complex values, as a spectrum does; a waveform is needed"
    else:
        single = signal.dtype.kind == "f" and signal.dtype.itemsize <= 4
        with np.errstate(all="ignore"):
            # Compiled code needs native byte order, and some libraries lend read-only memory.
            signal = np.require(signal, np.float32 if single else np.float64, ["C", "W", "E"])
    if not problem and not signal.size:
        problem = "has no samples"
    if not problem and not (sound := are_sound(signal)).all():
        first = int(sound.argmin())
        what = "an overload value" if np.isfinite(signal[first]) else "NaN or infinity"
        problem = (
            f"has {what} in {signal.size - sound.sum():,} of {signal.size:,} samples, "
            f"first at sample {first + 1:,}"
        )
    if channel.fs is not None and not _is_positive(channel.fs):
        problem = problem or f"states an impossible sampling rate, {channel.fs} Hz"
        channel = replace(channel, fs=None)
    return replace(channel, signal=signal, unit=spell_unit(channel.unit), problem=problem)


def _is_positive(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and 0 < float(value) < math.inf


def _agree(stated: float | str, given: float | str) -> bool:
    if isinstance(stated, str) or isinstance(given, str):
        return unit_factor(str(stated), str(given)) == 1
    return math.isclose(stated, given, rel_tol=RATE_TOLERANCE)
