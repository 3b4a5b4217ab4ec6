"""National Instruments' TDMS, through npTDMS, with each channel's scaling applied."""

import logging
import struct
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from bearingdx.errors import InputError
from bearingdx.readers.channel import Channel, check_items, check_size
from bearingdx.readers.columns import Column
from bearingdx.readers.facts import Facts, find_facts
from bearingdx.readers.headings import HERTZ, SECONDS, Role, plain, role_of
from bearingdx.readers.traces import SPECTRUM, Trace, channels_from_traces, inherit, unread

_LEAD_IN = 28
_BIG_ENDIAN = 1 << 6
_MOST_SCALES = 100
_HARMLESS = ("Error decoding string", "Segment version mismatch")


def read_channels(path: Path) -> list[Channel]:
    from nptdms import TdmsFile

    # An open file, or npTDMS would trust an index file beside it, which may be stale.
    with path.open("rb") as file, _warnings_as_errors(path):
        _check_segments(path, file)
        file.seek(0)
        declared = [c for group in TdmsFile.read_metadata(file).groups() for c in group.channels()]
        check_items(path, len(declared))
        check_size(path, sum(len(channel) for channel in declared))
        file.seek(0)
        content = TdmsFile.read(file)
        groups = [group for group in content.groups() if group.channels()]
        traces = [
            _trace(path, channel, (group, content), qualified=len(groups) > 1)
            for group in groups
            for channel in group.channels()
            if len(channel)
        ]
    return channels_from_traces(path, [trace for trace in traces if trace])


def _trace(path: Path, channel: Any, holders: tuple[Any, Any], *, qualified: bool) -> Trace | None:
    name = f"{channel.group_name}/{channel.name}" if qualified else channel.name
    properties, levels = channel.properties, []
    for level in (channel, *holders):
        levels.append(find_facts(path, level.properties.items()))
        if int(level.properties.get("NI_Number_Of_Scales", 0)) > _MOST_SCALES:
            raise InputError(f"{path}: is damaged: it declares more than {_MOST_SCALES} scales")
    values = channel[:]
    if values.dtype.kind not in "fiucM":
        return None
    axis, unit = (str(properties.get(key, "")) for key in ("wf_xname", "wf_xunit_string"))
    if role_of(axis) is Role.FREQUENCY or plain(unit) in HERTZ:
        return unread(name, SPECTRUM)
    step, scale = float(properties.get("wf_increment", 0)), SECONDS.get(plain(unit or "s"))
    # LabVIEW writes a step of 1 for a waveform that was given no timing.
    fs = float(f"{1 / step / scale:.12g}") if scale and step not in (0, 1) else None
    column = Column(channel.name, values, levels[0].unit)
    return Trace(name, column, inherit(Facts(fs=fs), *levels))


def _check_segments(path: Path, file: BinaryIO) -> None:
    """npTDMS returns what there is of a truncated file, at times without a warning."""
    end, position = path.stat().st_size, 0
    while position + _LEAD_IN <= end:
        file.seek(position)
        lead_in = file.read(_LEAD_IN)
        if not lead_in.startswith(b"TDSm"):
            raise InputError(f"{path}: is damaged at byte {position:,}")
        order = ">" if lead_in[4] & _BIG_ENDIAN else "<"
        position += _LEAD_IN + struct.unpack_from(f"{order}Q", lead_in, 12)[0]
    if position != end:
        raise InputError(f"{path}: is truncated: its last segment was never finished")


@contextmanager
def _warnings_as_errors(path: Path) -> Iterator[None]:
    """npTDMS prints a warning and goes on where it drops samples or leaves them unscaled."""
    from nptdms.log import log_manager

    thread = threading.get_ident()

    def stop(record: logging.LogRecord) -> bool:
        if record.thread != thread or record.levelno < logging.WARNING:
            return True
        if record.getMessage().startswith(_HARMLESS):
            return False
        raise InputError(f"{path}: is damaged or not supported ({record.getMessage()})")

    for logger in log_manager.loggers.values():
        logger.addFilter(stop)
    try:
        yield
    finally:
        for logger in log_manager.loggers.values():
            logger.removeFilter(stop)
