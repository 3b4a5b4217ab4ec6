"""Everything that a report shows, and its views for other programs."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from bearingdx.signal import Array


@dataclass(frozen=True)
class MethodResults:
    params: dict[str, Any]
    searches: dict[str, dict[str, Any]]
    """By class: the best setting and fitness after each iteration."""
    examples: list[Array]
    """In the order of ``searches``: a training window, then its modes."""
    convergence: dict[str, int]
    training: dict[str, Any]
    """The accuracy on training windows, the classifier's history, and any tuning."""
    scores: dict[str, Any]
    predictions: pd.DataFrame
    map: dict[str, list[Any]]
    """The ``rows`` of some clean predictions, and the ``points`` that t-SNE gave their windows."""

    @property
    def headline(self) -> dict[str, Any]:
        clean = self.scores["clean"]
        return {
            "accuracy": clean["accuracy"],
            "accuracy_low": clean["accuracy_interval"][0],
            "accuracy_high": clean["accuracy_interval"][1],
            "macro_precision": clean["macro_precision"],
            "macro_recall": clean["macro_recall"],
            "macro_f1": clean["macro_f1"],
            "noise": {snr_db: noisy["accuracy"] for snr_db, noisy in self.scores["noise"].items()},
        }

    @cached_property
    def clean(self) -> pd.DataFrame:
        """The predictions without noise, in the order of the test windows."""
        return self.predictions[self.predictions.snr_db.isna()]

    @property
    def noisy(self) -> dict[float, dict[str, Any]]:
        """The scores by SNR, the heaviest noise first."""
        levels = self.scores["noise"]
        return {float(snr_db): levels[snr_db] for snr_db in sorted(levels, key=float)}

    @property
    def searched(self) -> bool:
        """Whether it had more than one setting to choose from."""
        return any(search["evaluations"] for search in self.searches.values())

    @property
    def trained_with_noise(self) -> bool:
        augment = self.params["decompose"]["augment"]
        return bool(augment and augment["noisy"])


@dataclass(frozen=True)
class Results:
    dataset: dict[str, Any]
    recordings: pd.DataFrame
    """The table of ``ingest``, and the ``sha256`` of each signal."""
    split: dict[str, Any]
    windowing: dict[str, Any]
    findings: list[dict[str, Any]]
    classes: pd.DataFrame
    """The number of windows of each label and subset."""
    methods: dict[str, MethodResults]
    params: dict[str, Any]
    hashes: dict[str, str]
    """Of the data, the split and the models, by what the page calls each."""

    def metrics(self) -> dict[str, Any]:
        """The content of ``metrics.json``."""
        return {
            "dataset": self.dataset["name"],
            "simulated": self.dataset["simulated"],
            "split": self.split["kind"],
            "warnings": sum(len(finding["complaints"]) for finding in self.findings),
            "methods": {name: method.headline for name, method in self.methods.items()},
        }

    def predictions(self) -> pd.DataFrame:
        tables = [method.predictions.assign(method=name) for name, method in self.methods.items()]
        columns = ["method", "recording", "start", "snr_db", "label", "predicted", "confidence"]
        return pd.concat(tables, ignore_index=True)[columns]
