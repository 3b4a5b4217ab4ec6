"""Universal File Format, data sets 58 and 58b, through pyuff."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from bearingdx.errors import InputError
from bearingdx.readers.channel import MAX_PARSED_BYTES, Channel, check_bytes, check_items
from bearingdx.readers.facts import find_facts
from bearingdx.readers.headings import HERTZ, SECONDS, plain
from bearingdx.readers.timing import UnevenError, steady_rate
from bearingdx.readers.traces import SPECTRUM, rate_of_printed_step

# The codes of record 6, field 1 and of record 8, field 1.
_GENERAL, _TIME_RESPONSE = 0, 1
_SPECTRA = {2, 3, 4, 5, 6, 9, 10, 12, 24, 25, 26}
_UNKNOWN, _TIME, _FREQUENCY = 0, 17, 18


def read_channels(path: Path) -> list[Channel]:
    from pyuff import UFF

    check_bytes(path, MAX_PARSED_BYTES)
    begun = _functions_begun(path)
    check_items(path, begun)
    file = UFF(str(path))
    numbers = [number for number, kind in enumerate(file.get_dataset_types()) if kind == 58]
    if len(numbers) != begun or 0 in file.get_dataset_types():
        raise InputError(f"{path}: is truncated or damaged: a data set has no beginning or no end")
    if not numbers:
        raise InputError(f"{path}: holds no time signal (data set 58)")
    channels = [_channel(path, file.read_datasets(number)) for number in numbers]
    counts = Counter(channel.name for channel in channels)
    return [
        replace(channel, name=f"{channel.name} {place}".strip())
        if counts[channel.name] > 1 or not channel.name
        else channel
        for place, channel in enumerate(channels, 1)
    ]


def _functions_begun(path: Path) -> int:
    """pyuff passes over a data set that lacks its closing line."""
    content = path.read_bytes()
    ending = content[-1024:].rstrip(b" \t\r\n\x1a")
    if not ending.endswith(b"    -1") or re.search(rb"    -1\s+-1$", ending):
        raise InputError(f"{path}: is truncated: its last data set has no end")
    return len(re.findall(rb"    -1 *\r?\n    58[bB\s]", content))


def _channel(path: Path, function: dict[str, Any]) -> Channel:
    name = _label(function["id1"]) or _label(function["rsp_ent_name"])
    # pyuff decodes as UTF-8, which loses the superscript of a Windows program's m/s².
    unit = _label(function["ordinate_axis_units_lab"]).replace("/s\ufffd", "/s2")
    signal, declared = function["data"], function["num_pts"]
    channel = Channel(name, signal, unit=unit or None)
    kind, axis = function["func_type"], function["abscissa_spec_data_type"]
    axis_unit = plain(_label(function["abscissa_axis_units_lab"]))
    if kind in _SPECTRA or axis == _FREQUENCY or axis_unit in HERTZ:
        return replace(channel, problem=SPECTRUM)
    scale = SECONDS.get(axis_unit or "s")
    timed = kind == _TIME_RESPONSE or (kind == _GENERAL and (axis == _TIME or axis_unit))
    if not timed or axis not in (_UNKNOWN, _TIME) or not scale:
        problem = f"is no waveform over time (function type {kind}, abscissa type {axis})"
        return replace(channel, problem=problem)
    # Some writers fill the last line with zeros.
    if not 0 <= len(signal) - declared < 6 or np.any(signal[declared:]):
        problem = f"is truncated or damaged: it holds {len(signal):,} of {declared:,} samples"
        return replace(channel, problem=problem)
    notes = (re.split("[:=]", function[f"id{line}"], maxsplit=1) for line in range(1, 6))
    rpm = find_facts(path, [(note[0], note[1]) for note in notes if len(note) == 2]).rpm
    channel = replace(channel, signal=signal[:declared], rpm=rpm)
    if function["abscissa_spacing"]:
        return replace(channel, fs=rate_of_printed_step(path, function["abscissa_inc"] * scale))
    try:
        fs = steady_rate(function["x"][:declared], scale, lambda i: f"sample {i + 1:,}")
    except UnevenError as error:
        return replace(channel, problem=f"has a time axis that {error}")
    return replace(channel, fs=fs)


def _label(text: str) -> str:
    return "" if text.strip().upper() == "NONE" else text.strip()
