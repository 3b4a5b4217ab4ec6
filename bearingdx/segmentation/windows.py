"""Place windows within the stretches of a recording that each subset owns."""

import json
from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from bearingdx.errors import InputError
from bearingdx.signal import Array
from bearingdx.signal.rates import RATES, rates_of

if TYPE_CHECKING:
    import pandas as pd

    from bearingdx.segmentation.band import Band
    from bearingdx.segmentation.options import SegmentOptions
    from bearingdx.segmentation.split import Split

# 16 GB of float32: two million windows of 2048.
MAX_SAMPLES = 2**32


class Stretch(NamedTuple):
    subset: str
    start: int
    stop: int
    share: float
    """Of the whole recording, before the gaps were taken off."""


def plan_windows(
    recordings: pd.DataFrame, split: Split, band: Band, options: SegmentOptions
) -> pd.DataFrame:
    """List every window: its recording, label, subset, rates, and first sample at the common rate.

    ``block`` names what the window is not independent of: its bearing or recording, or in a time
    split a stretch two windows long.
    """
    import pandas as pd

    tables, samples = [], 0
    for row in recordings.itertuples():
        length, gap = band.length(row.samples, row.fs), band.reach(row.fs)
        group = row.bearing_id if split.kind == "bearing" else row.recording
        orders = json.loads(row.orders) if isinstance(row.orders, str) else None
        for stretch in stretches(
            split.roles[row.recording], length, gap=gap, test_block=options.test_block
        ):
            starts = window_starts(stretch, options)
            samples += starts.size * options.window
            if samples > MAX_SAMPLES:
                raise InputError(
                    f"the windows would hold over {MAX_SAMPLES:,} samples; lower "
                    "segment.windows_per_recording or segment.max_overlap"
                )
            blocks = [
                f"{group}#{(start - stretch.start) // (2 * options.window)}"
                if split.kind == "time"
                else group
                for start in starts
            ]
            columns = {
                "start": starts,
                "label": row.label,
                "block": pd.array(blocks, "string"),
                "subset": stretch.subset,
                **dict(zip(RATES, rates_of(row.rpm, orders, band.fs), strict=True)),
            }
            tables.append(pd.DataFrame({"recording": row.recording, **columns}))
    return pd.concat(tables, ignore_index=True)


def stretches(role: str, length: int, *, gap: int, test_block: int) -> Iterator[Stretch]:
    """Divide a recording among the subsets that it serves.

    A time split has five blocks: ``test_block`` (from 1) tests, the one before it validates, and
    three train. Each side of a boundary gives up ``gap`` samples.

    >>> [s[:3] for s in stretches("train+validation+test", 1000, gap=10, test_block=5)]
    [('train', 0, 590), ('validation', 610, 790), ('test', 810, 1000)]
    """
    if role == "train+validation+test":
        blocks = np.roll(["train", "train", "train", "validation", "test"], test_block).tolist()
    elif role == "train+validation":
        blocks = ["train", "train", "train", "validation"]
    else:
        blocks = [role]
    first = 0
    for subset, run in groupby(blocks):
        last = first + len(list(run))
        start = length * first // len(blocks) + (gap if first else 0)
        stop = length * last // len(blocks) - (gap if last < len(blocks) else 0)
        yield Stretch(subset, start, stop, (last - first) / len(blocks))
        first = last


def window_starts(stretch: Stretch, options: SegmentOptions) -> NDArray[np.int64]:
    """Spread the stretch's share of the windows evenly over it, or as many as fit."""
    room = stretch.stop - stretch.start - options.window
    if room < 0:
        return np.empty(0, np.int64)
    least_hop = max(1, int(np.ceil(options.window * (1 - options.max_overlap) - 1e-9)))
    wanted = max(1, round(options.windows_per_recording * stretch.share))
    count = min(wanted, room // least_hop + 1)
    return stretch.start + np.arange(count) * room // max(1, count - 1)


def cut(signal: Array, starts: Array, window: int) -> Array:
    """Copy out ``(len(starts), window)`` samples."""
    return sliding_window_view(signal, window)[starts]
