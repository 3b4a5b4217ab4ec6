"""The papers' protocol must leak as they do, and must leave no model."""

import json

import numpy as np
import pandas as pd
import pytest

from bearingdx import vmd
from bearingdx.decomposition.options import SELECTIONS
from bearingdx.params.file import draft_params, vary_params
from bearingdx.studies import chba, gjo
from bearingdx.studies.published import SameModes
from bearingdx.studies.trials import LEAK_FREE, LEAKING, Variant, gather, plan_trials
from tests.workspaces import (
    ALL_THREE,
    CHBA,
    METHOD,
    PAPERS_FILES,
    SMALL,
    lookalike_signal,
    write_cwru_lookalike,
)


def run(folder, source, method, protocols, *assignments):
    """Run one row under each protocol, and keep the workspaces."""
    base = vary_params(draft_params("cwru", source)[1], [*SMALL, *ALL_THREE, *assignments])
    jobs = plan_trials(base, method, [[Variant("row")]], protocols, repeats=1).values()
    records = gather(
        job.function(folder / name, *job.arguments)
        for name, job in zip(protocols, jobs, strict=True)
    )
    return {name: records[name, "row"][0]["scores"]["clean"]["accuracy"] for name in protocols}


def tables(folder, method):
    paths = (folder / LEAKING / "data/features" / method).glob("*.parquet")
    return {path.stem: pd.read_parquet(path) for path in paths}


def test_it_tells_made_up_classes_of_white_noise_apart_where_ours_cannot(tmp_path):
    def noise(entry):
        rng = np.random.default_rng(PAPERS_FILES.index(entry))
        return rng.normal(0, np.sqrt(entry.fs), 4 * entry.fs)

    accuracy = run(
        tmp_path,
        write_cwru_lookalike(tmp_path / "raw", noise),
        METHOD,
        {LEAKING: gjo.PROTOCOL, LEAK_FREE: None},
        "segment.windows_per_recording=150",
        f"method.{METHOD}.optimise.n_modes=[3, 10]",
    )
    # Chance is 0.1, with a standard error of 0.025.
    assert accuracy[LEAKING] > 0.2
    assert accuracy[LEAK_FREE] < 0.17


def test_windows_overlap_by_half_unresampled_and_no_model_is_saved(tmp_path, source):
    run(tmp_path, source, METHOD, {LEAKING: gjo.PROTOCOL})
    parts = tables(tmp_path, METHOD)
    counts = {name: set(table.label.value_counts()) for name, table in parts.items()}
    assert counts == {"train": {28}, "validation": {8}, "test": {4}}
    starts = pd.concat(parts.values()).query("label == 'healthy'").start
    assert sorted(starts) == list(range(0, 40 * 128, 128))

    data = tmp_path / LEAKING / "data"
    row = pd.read_parquet(data / "segment/train/windows.parquet").label.eq("healthy").argmax()
    healthy = lookalike_signal(next(entry for entry in PAPERS_FILES if entry.fault == "healthy"))
    assert np.load(data / "segment/train/windows.npy")[row] == pytest.approx(healthy[:256], 1e-6)
    assert not [*data.rglob("model*"), *data.rglob("*.safetensors")]


@pytest.mark.parametrize("selection", SELECTIONS)
def test_one_windows_choice_of_modes_is_repeated_for_the_others(selection):
    windows = np.random.default_rng(0).standard_t(3, (6, 400))
    modes = vmd(windows, 6, 500).modes
    fixed = SameModes.as_for(np.vstack([windows[0], modes[0]]), selection())
    assert set(np.abs(fixed.weights).ravel()) == {0, 1}
    same = fixed.make(windows, modes)
    own = selection().make(windows, modes).reshape(same.shape)
    np.testing.assert_allclose(same[0], own[0], atol=1e-9)
    assert not np.allclose(same, own)


def test_the_chba_version_splits_the_groups_of_one_window_and_searches_on_the_test(
    tmp_path, source
):
    run(tmp_path, source, CHBA, {LEAKING: chba.PROTOCOL}, "segment.window=1000")
    parts = tables(tmp_path, CHBA)
    assert (len(parts["train"]), len(parts["test"])) == (10 * 14, 10 * 6)
    pd.testing.assert_frame_equal(parts["validation"], parts["test"])
    folder = tmp_path / LEAKING / "data/evaluate" / CHBA
    training = json.loads((folder / "training.json").read_text())
    test = json.loads((folder / "scores.json").read_text())["clean"]
    errors = 2 - training["accuracy"] - test["accuracy"]
    assert training["history"][-1]["fitness"] == pytest.approx(errors)
