"""The tables of the pipeline's report. The page shows them, and each is also a CSV file."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from bearingdx.reporting.pipeline.results import MethodResults, Results
from bearingdx.segmentation import SUBSETS

MOST_MISTAKES = 10

_Rows = Iterable[dict[str, Any]]


def make_tables(results: Results) -> dict[str, pd.DataFrame]:
    """By the name of its file. A table is there, with its header, even if it has no rows."""

    def by_method(rows_of: Callable[[MethodResults], _Rows], columns: str) -> pd.DataFrame:
        rows = [
            {"method": name, **row}
            for name, method in results.methods.items()
            for row in rows_of(method)
        ]
        # As objects, whole numbers stay whole in a column that has gaps.
        return pd.DataFrame(rows, columns=["method", *columns.split()], dtype=object)

    fs, window = results.windowing["band"]["fs"], results.windowing["window"]
    accuracy = "accuracy accuracy_low accuracy_high macro_precision macro_recall macro_f1"
    windows = results.classes.pivot(index="label", columns="subset", values="windows")
    tables = {
        "methods": by_method(lambda method: [method.headline], accuracy),
        "confusion": by_method(_confusion, "snr_db label predicted windows"),
        "classes": by_method(_classes, "label precision recall f1 windows"),
        "noise": by_method(_noise, f"snr_db {accuracy}"),
        "settings": by_method(
            _settings, "label n_modes alpha first_fitness fitness found_at computed evaluations"
        ),
        "networks": by_method(_networks, "filters units learning_rate epochs loss chosen"),
        "experts": by_method(_history("candidate"), "expert candidate c validation_loss chosen"),
        "training": by_method(
            _history("epoch", "iteration"), "epoch train_loss validation_loss iteration fitness"
        ),
        "mistakes": by_method(
            lambda method: _mistakes(method.predictions, fs, window),
            "recording from_s to_s snr_db label predicted confidence",
        ),
        "validation": pd.DataFrame(
            _validation(results.findings), columns=["rule", "table", "stops", "passed", "complaint"]
        ),
        "windows": windows[list(SUBSETS)].reset_index(),
        "recordings": _recordings(results),
    }
    simulated = results.dataset["simulated"]
    return {name: table.assign(simulated=simulated) for name, table in tables.items()}


def _confusion(method: MethodResults) -> Iterator[dict[str, Any]]:
    for snr_db, scores in [(None, method.scores["clean"]), *method.noisy.items()]:
        labels, counts = list(scores["classes"]), scores["confusion"]
        for row, column in np.argwhere(counts):
            pair = {"label": labels[row], "predicted": labels[column]}
            yield {"snr_db": snr_db, **pair, "windows": counts[row][column]}


def _classes(method: MethodResults) -> _Rows:
    return ({"label": label, **own} for label, own in method.scores["clean"]["classes"].items())


def _noise(method: MethodResults) -> Iterator[dict[str, Any]]:
    for snr_db, scores in method.noisy.items():
        low, high = scores["accuracy_interval"]
        yield {"snr_db": snr_db, **scores, "accuracy_low": low, "accuracy_high": high}


def _settings(method: MethodResults) -> Iterator[dict[str, Any]]:
    for label, search in method.searches.items():
        (n_modes, alpha), fitness = search["settings"][-1], search["fitness"]
        row = {"label": label, "n_modes": n_modes, "alpha": alpha}
        if method.searched:
            row |= {"first_fitness": fitness[0], "fitness": fitness[-1]}
            row |= {key: search[key] for key in ("computed", "evaluations")}
            row["found_at"] = fitness.index(fitness[-1]) + 1
        yield row


def _networks(method: MethodResults) -> Iterator[dict[str, Any]]:
    if tuning := method.training["tuning"]:
        for each in tuning["candidates"]:
            yield {**each, "chosen": tuning["best"].items() <= each.items()}


def _history(*keys: str) -> Callable[[MethodResults], _Rows]:
    return lambda method: (row for row in method.training["history"] if row.keys() & keys)


def _mistakes(predictions: pd.DataFrame, fs: float, window: int) -> _Rows:
    """The surest first. If clean windows give too few, those in the mildest noise follow."""
    worst = (
        predictions[predictions.label != predictions.predicted]
        .sort_values(["snr_db", "confidence"], ascending=False, na_position="first")
        .drop_duplicates(["recording", "start"])
        .head(MOST_MISTAKES)
    )
    times = worst.assign(from_s=worst.start / fs, to_s=(worst.start + window) / fs)
    return times.astype(object).where(times.notna(), None).to_dict("records")


def _validation(findings: _Rows) -> Iterator[dict[str, Any]]:
    for finding in findings:
        for complaint in finding["complaints"] or [None]:
            yield {**finding, "passed": complaint is None, "complaint": complaint}


def _recordings(results: Results) -> pd.DataFrame:
    known = results.recordings
    return known[["recording", "label", "bearing_id", "condition", "rpm", "fs"]].assign(
        seconds=known.samples / known.fs,
        used_for=known.recording.map(results.split["roles"]).str.replace("+", ", "),
        sha256=known.sha256,
    )
