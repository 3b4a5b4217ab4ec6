"""Find confounds: a rate, unit or level that tells classes apart without being a fault."""

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components

# The windows of two classes are apart if all of one's are this many times as loud as the other's.
_CLEAR_OF = 1.5


def find_confounds(recordings: pd.DataFrame, windows: pd.DataFrame) -> pd.DataFrame:
    """A row per label, with its rate, unit or level in words if that sets it apart, else null."""
    rates = recordings.fs.map(lambda fs: f"{float(f'{fs:.3g}'):g}")
    # The test windows stay unseen, since this may make someone change the data set.
    levels = windows[windows.subset != "test"].groupby("label").deviation.agg(["min", "max"])
    louder = np.greater.outer(levels["min"].to_numpy(), _CLEAR_OF * levels["max"].to_numpy())
    ranges = pd.Series(
        [f"{low:.3g} to {high:.3g}" for low, high in levels.to_numpy()], levels.index
    )
    columns = {
        "own_rate": _by_value(recordings.label, rates),
        "own_unit": _by_value(recordings.label, recordings.unit.fillna("no stated unit")),
        "own_level": _set_apart(ranges, alike=~(louder | louder.T)),
    }
    return pd.DataFrame(columns, index=recordings.label.unique(), dtype=object)


def _by_value(labels: pd.Series, values: pd.Series) -> dict[str, str]:
    has = pd.crosstab(labels, values).to_numpy(float)
    words = values.groupby(labels).agg(lambda own: " and ".join(own.unique()[:3]))
    return _set_apart(words, alike=has @ has.T > 0)


def _set_apart(words: pd.Series, *, alike: np.ndarray) -> dict[str, str]:
    """If the classes fall into groups with nothing alike between them, all but the largest."""
    if words.empty:
        return {}
    groups = connected_components(alike)[1]
    sizes = np.bincount(groups)
    # Of two equal groups, neither is the odd one.
    usual = (sizes == sizes.max()) & ((sizes == sizes.max()).sum() == 1)
    return words[~usual[groups]].to_dict()
