"""What ``bearingdx inspect`` shows of a file."""

from pathlib import Path
from typing import Any

import numpy as np
from tabulate import tabulate

from bearingdx.errors import InputError
from bearingdx.readers.channel import Channel
from bearingdx.readers.front import choose_channel, read_channels
from bearingdx.signal.units import spell_unit


def inspect_file(path: Path, channel: str | None, fs: float | None) -> dict[str, Any]:
    """Describe every channel, or the chosen one. A file with no usable channel is an error."""
    channels = read_channels(path)
    chosen = channels if channel is None else [choose_channel(path, channels, channel)]
    if all(each.problem for each in chosen):
        raise InputError("\n".join(f"{path}: {each.name} {each.problem}" for each in chosen))
    return {
        "file": str(path),
        "channels": [_measure(each, channels.index(each) + 1, fs) for each in chosen],
    }


def format_inspection(inspection: dict[str, Any]) -> str:
    channels = inspection["channels"]
    headings = {"position": "", "name": "Channel", "fs": "Rate (Hz)", "samples": "Samples"}
    headings |= {"seconds": "Seconds", "rpm": "rpm", "unit": "Unit", "rms": "RMS"}
    rows = [[each[key] for key in headings] for each in channels]
    table = tabulate(rows, list(headings.values()), missingval="-", disable_numparse=[1])
    notes = [f"{each['name']} {each['problem']}" for each in channels if each["problem"]]
    if not all(each["fs"] for each in channels):
        notes.append("The file states no sampling rate; give it with --fs.")
    return "\n".join([table, *notes])


def _measure(channel: Channel, position: int, fs: float | None) -> dict[str, Any]:
    rate, samples, rms = channel.fs or fs, channel.signal.size, None
    if not channel.problem:
        # Relative to the peak, so that no square overflows.
        peak = max(float(channel.signal.max()), -float(channel.signal.min())) or 1.0
        scaled = np.divide(channel.signal, peak, dtype=np.float64)
        rms = peak * float(np.sqrt(scaled @ scaled / samples))
    return {
        "position": position,
        "name": channel.name,
        "fs": rate,
        "samples": samples,
        "seconds": rate and samples / rate,
        "rpm": channel.rpm,
        "unit": spell_unit(channel.unit),
        "rms": rms,
        "problem": channel.problem,
    }
