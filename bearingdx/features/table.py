"""Lay the statistics of reduced windows out as named columns, and keep them in Parquet."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray

from bearingdx.signal import Array

if TYPE_CHECKING:
    import pandas as pd

    from bearingdx.features.options import FeatureOptions


IDENTITY = ["recording", "start", "label", "block", "copy"]
"""The columns that say which window a row is, and (``copy``) how it was augmented."""

# Silence has no logarithm; it gets that of the least normal float32.
_FLOOR = float(np.finfo(np.float32).tiny)


def tabulate(
    reduced: Array, *, channels: Sequence[str], options: FeatureOptions
) -> dict[str, Array]:
    """Turn ``(count, settings)`` statistics into columns such as ``k5_a1621_log_rms``.

    The statistic of one signal is a number, or ``(groups, 1)`` for a row per group, or ``(1, n)``
    for a waveform, which stays one column of lists. Columns run setting by setting, so a row
    reshapes to ``(settings, features)``. Nothing is fitted: a row depends on its own window alone.
    """
    left_out = {"converged", *options.exclude}
    names = [name for name in reduced.dtype.names or () if name not in left_out]
    signals = reduced[names[0]].shape[2]
    columns = {}
    for setting, signal, name in product(range(len(channels)), range(signals), names):
        prefix = channels[setting] + (f"_mode{signal + 1}" if signals > 1 else "")
        values = reduced[name][:, setting, signal]
        if values.ndim > 1 and values.shape[-1] > 1:
            columns[f"{prefix}_{name}"] = values[:, 0]
        elif options.log_scale:
            columns[f"{prefix}_log_{name}"] = np.log(np.maximum(np.abs(values.ravel()), _FLOOR))
        else:
            columns[f"{prefix}_{name}"] = values.ravel()
    return columns


def stack_columns(columns: Mapping[str, Array]) -> Array:
    """``(rows, features)``, as a classifier takes them."""
    return np.column_stack(list(columns.values()))


@dataclass(frozen=True)
class FeatureTable:
    """A row per window, or per group of one, or per augmented window."""

    identity: pd.DataFrame
    columns: Mapping[str, Array]

    @classmethod
    def of_windows(
        cls, windows: pd.DataFrame, columns: Mapping[str, Array], kinds: Sequence[int] = (0,)
    ) -> Self:
        """Each window has a row per kind of augmentation, or else per group."""
        count = len(next(iter(columns.values())))
        rows = windows.iloc[np.arange(len(windows)).repeat(count // len(windows))]
        return cls(rows.assign(copy=np.resize(np.array(kinds, np.int8), count))[IDENTITY], columns)

    @classmethod
    def read(cls, path: Path) -> Self:
        import pyarrow as pa
        from pyarrow.parquet import read_table

        table, columns = read_table(path), {}
        for name in table.drop_columns(IDENTITY).column_names:
            column = table[name].combine_chunks()
            if pa.types.is_fixed_size_list(column.type):
                columns[name] = column.flatten().to_numpy().reshape(len(table), -1)
            else:
                columns[name] = column.to_numpy()
        return cls(table.select(IDENTITY).to_pandas(), columns)

    def write(self, path: Path) -> None:
        import pyarrow as pa
        from pyarrow.parquet import write_table

        arrays = {name: pa.array(self.identity[name]) for name in IDENTITY}
        for name, values in self.columns.items():
            arrays[name] = pa.array(values.ravel())
            if values.ndim > 1:
                arrays[name] = pa.FixedSizeListArray.from_arrays(arrays[name], values.shape[1])
        write_table(pa.table(arrays), path, use_dictionary=IDENTITY)

    @property
    def features(self) -> Array:
        return stack_columns(self.columns)

    @property
    def families(self) -> dict[str, int]:
        """How many features each column of lists holds, by the name of its statistic."""
        lists = {name: values for name, values in self.columns.items() if values.ndim > 1}
        return {name.rpartition("_")[2]: values.shape[1] for name, values in lists.items()}

    @property
    def originals(self) -> FeatureTable:
        rows = self.identity["copy"].to_numpy() == 0
        return FeatureTable(self.identity[rows], {k: v[rows] for k, v in self.columns.items()})

    @property
    def labels(self) -> NDArray[np.str_]:
        return self.identity.label.to_numpy(str)

    @property
    def windows(self) -> pd.DataFrame:
        """The identity of each window, once."""
        return self.identity.drop_duplicates(["recording", "start"], ignore_index=True)
