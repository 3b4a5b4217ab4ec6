"""The papers' own protocol, WHICH LEAKS. It serves the studies' comparisons and saves no model.

1. A window, test windows too, gets the setting and the choice of modes of its own class.
2. Windows overlap by half, and the feature table's rows are split at random.
3. In the CHBA paper, the search for the ELM's weights sees the test rows.
4. Every recording is read as it is, so the healthy CWRU file seems four times as slow.

Its three stages stand in for the pipeline's, and leave the searching, measuring, training and
scoring to the same code.
"""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from bearingdx.decomposition.bank import make_bank
from bearingdx.decomposition.options import SelectionOptions
from bearingdx.errors import InputError
from bearingdx.features.extractor import Extractor
from bearingdx.features.table import FeatureTable
from bearingdx.segmentation import SUBSETS
from bearingdx.segmentation.windows import cut
from bearingdx.signal import Array
from bearingdx.signal.noise import add_noise, derive_seed
from bearingdx.tasks import decompose, evaluate, ingest, optimise, train
from bearingdx.tasks.stage import Stage, StageRun

# The search reads this folder. Here it holds every window, since the split comes later.
_WINDOWS = "data/segment/train"
_SEARCHES = "data/optimise/{method}"


@dataclass(frozen=True)
class PublishedProtocol:
    """One paper's version of the protocol."""

    validation: float | None
    """The share of the rows that validate. With None, the test rows do."""
    test: float
    one_window: bool = False
    """Take a single window of each class, whose groups are then the samples."""
    snr_db: float | None = None
    """Noise that is added to the recordings before all else, and so is trained on too."""
    modes_per_class: bool = True
    """Choose the modes once, on the window that was searched, as the papers describe it."""

    @staticmethod
    def overrides(*, searches: bool = True) -> list[str]:
        """The papers keep the sensor's offset, take no logarithms, and search on one signal."""
        one_signal = ["optimise.windows=1"] if searches else []
        return ["vmd.offset=null", "features.log_scale=false", *one_signal]

    def stages(self) -> tuple[Stage, ...]:
        return (
            ingest.STAGE,
            Stage("segment", self._segment, ("seed", "segment"), ("data/ingest",)),
            optimise.STAGE,
            Stage(
                "features@{method}",
                self._features,
                (*decompose.STAGE.params, "method.{method}.features"),
                (_WINDOWS, _SEARCHES),
                plugins=decompose.STAGE.plugins,
            ),
            Stage(
                "evaluate@{method}",
                self._evaluate,
                ("seed", "method.{method}", "evaluate"),
                (_WINDOWS, _SEARCHES, "data/features/{method}"),
                plugins=train.STAGE.plugins,
            ),
        )

    def _segment(self, run: StageRun) -> None:
        """One recording of each class, cut from its start at whatever rate it has."""
        options, seed = run.params.segment, run.params.seed
        count = 1 if self.one_window else options.windows_per_recording
        recordings = run.read_table("data/ingest/recordings.parquet")
        tables, windows = [], []
        for row in recordings.groupby("label").sample(random_state=seed).itertuples():
            signal = np.load(run.input(f"data/ingest/{row.signal}"))
            if (room := signal.size - options.window) < count or not np.isfinite(signal).all():
                raise InputError(f"{row.recording}: too short for {count} windows, or holds NaN")
            if self.snr_db is not None:
                noise_seed = derive_seed(seed, "noise", row.recording)
                signal = add_noise(signal[None], self.snr_db, [noise_seed])[0]
            starts = np.arange(count) * min(options.window // 2, room // max(1, count - 1))
            windows.append(cut(signal, starts, options.window).astype(np.float32))
            names = {"recording": row.recording, "label": row.label, "block": row.recording}
            tables.append(pd.DataFrame({**names, "start": starts}))
        pd.concat(tables, ignore_index=True).to_parquet(run.output("train/windows.parquet"))
        np.save(run.output("train/windows.npy"), np.concatenate(windows))
        run.write_json("windowing.json", {"band": {"fs": float(recordings.fs.min())}})

    def _features(self, run: StageRun) -> None:
        identity, windows = _read_windows(run)
        measured = [
            extractor.columns(windows[rows])
            for rows, extractor in self._by_class(run, identity.label)
        ]
        # Each class has its own setting, so the columns line up by place and not by name.
        places = zip(*(each.values() for each in measured), strict=True)
        columns = {f"own_{place}": np.concatenate(each) for place, each in enumerate(places)}
        table = FeatureTable.of_windows(identity, columns)
        # Every group counts as a sample, and is told from its window's others by its start.
        groups = table.identity.groupby(["recording", "start"]).cumcount()
        samples = table.identity.assign(start=table.identity.start + groups.to_numpy())
        for subset, rows in zip(SUBSETS, self.split(table.labels, run.params.seed), strict=True):
            own = {name: values[rows] for name, values in columns.items()}
            FeatureTable(samples.iloc[rows], own).write(run.output(f"{subset}.parquet"))

    def split(self, labels: Array, seed: int) -> tuple[Array, ...]:
        """The rows of each subset, drawn at random within each class, in their original order."""
        rng, ranks = np.random.default_rng(derive_seed(seed, "split")), np.empty(len(labels))
        for label in np.unique(labels):
            own = labels == label
            ranks[own] = (rng.permutation(own.sum()) + 0.5) / own.sum()
        test, held_out = ranks < self.test, ranks < self.test + (self.validation or 0)
        validation = held_out & ~test if self.validation else test
        return tuple(np.flatnonzero(subset) for subset in (~held_out, validation, test))

    def _evaluate(self, run: StageRun) -> None:
        _, classifier = train.fit(run, settings=1)
        test = FeatureTable.read(run.input("data/features/{method}/test.parquet")).identity
        identity, windows = _read_windows(run)
        rows = test.merge(identity.reset_index(), on=["recording", "start"])["index"].to_numpy()
        evaluate.assess(run, classifier, windows[rows], self._by_class(run, test.label))

    def _by_class(self, run: StageRun, labels: pd.Series) -> list[tuple[slice, Extractor]]:
        """The rows of each class, which are consecutive, and that class's own extractor."""
        method, searches = run.method, run.read_json(f"{_SEARCHES}/searches.json")
        undecomposed = Extractor((), method.vmd, method.decompose, method.features)
        own = {}
        with np.load(run.input(f"{_SEARCHES}/examples.npz")) as examples:
            for (label, search), example in zip(searches.items(), examples.values(), strict=True):
                options = method.decompose
                if self.modes_per_class:
                    fixed = SameModes.as_for(example, options.selection)
                    options = options.model_copy(update={"selection": fixed})
                bank = make_bank(search["settings"][-1:])
                own[label] = replace(undecomposed, bank=bank, decompose=options)
        return [
            (slice(rows[0], rows[-1] + 1), own.get(label, undecomposed))
            for label, rows in labels.groupby(labels, sort=False).indices.items()
        ]


class SameModes(SelectionOptions):
    """Keeps the modes at the same places in every window. ``params.yaml`` cannot name it."""

    name: str = "same-modes"
    weights: list[list[float]]
    """Of each mode in each signal that is kept."""

    @classmethod
    def as_for(cls, example: Array, selection: SelectionOptions) -> Self:
        """Repeat the choice that ``selection`` makes for ``example``, a window and its modes."""
        window, modes = example[0].astype(np.float64), example[1:].astype(np.float64)
        # Whatever a selection keeps is a sum of modes, so the sum's terms can be solved for.
        kept = np.atleast_2d(selection.make(window, modes))
        return cls(weights=np.linalg.lstsq(modes.T, kept.T)[0].T.round(6).tolist())

    @property
    def signals(self) -> int:
        return len(self.weights)

    def make(self, *args: Any, **kwargs: Any) -> Array:
        _, modes = args
        return (self.weights @ modes).astype(modes.dtype)


def _read_windows(run: StageRun) -> tuple[pd.DataFrame, Array]:
    identity = run.read_table(f"{_WINDOWS}/windows.parquet")
    return identity, np.load(run.input(f"{_WINDOWS}/windows.npy"))
