"""The numbers that the rules judge, from signals and from the table of windows."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from bearingdx.signal import Array


def measure_signal(signal: Array) -> dict[str, float]:
    """Count what is not finite, and describe the rest. Never NaN, which would pass a rule."""
    with np.errstate(over="ignore"):
        finite = signal[np.isfinite(signal.astype(np.float32))].astype(np.float64)
    magnitude = np.abs(finite - finite.mean()) if finite.size else finite
    rail = np.abs(finite).max(initial=0)
    return {
        "not_finite": signal.size - finite.size,
        "range": float(np.ptp(finite)) if finite.size else 0.0,
        # The rail is judged against the swing, so that an offset does not look like clipping.
        "clipped": int((rail - np.abs(finite) < 1e-3 * magnitude.max(initial=0)).sum()),
    }


def measure_windows(windows: Array) -> pd.DataFrame:
    """Whether each of ``(count, n)`` windows is finite, and its standard deviation."""
    with np.errstate(invalid="ignore"):
        deviations = np.array([window.std(dtype=np.float64) for window in windows], np.float64)
    return pd.DataFrame({"finite": np.isfinite(deviations), "deviation": deviations})


def relative_levels(windows: pd.DataFrame) -> pd.Series:
    """Each window's deviation over that of its recording's liveliest window."""
    loudest = windows.groupby("recording").deviation.transform("max")
    return (windows.deviation / loudest).fillna(0.0).where(windows.finite, 1.0)


def shared_samples(windows: pd.DataFrame, length: int, reach: int) -> int:
    """The most samples that two windows of one recording, in different subsets, have in common.

    A window also holds a trace of what the filters drew in from ``reach`` samples on either side.
    """
    ordered = windows.sort_values("start")
    subsets, starts = ordered.subset.to_numpy(), ordered.start.to_numpy()
    overlaps = length + 2 * reach - np.diff(starts)
    return int(overlaps[subsets[1:] != subsets[:-1]].max(initial=0))


def count_classes(
    recordings: pd.DataFrame, windows: pd.DataFrame, subsets: Sequence[str]
) -> pd.DataFrame:
    """A row per class and subset, with its windows and how they compare with the largest class."""
    files = recordings.groupby("label").file.agg(lambda names: ", ".join(names[:3]))
    index = pd.MultiIndex.from_product([files.index, subsets], names=["label", "subset"])
    counts = windows.groupby(["label", "subset"]).size().reindex(index, fill_value=0)
    table = counts.rename("windows").reset_index()
    largest = table.groupby("subset").windows.transform("max")
    return table.assign(
        file=table.label.map(files), classes=len(files), share=(table.windows / largest).fillna(1.0)
    )
