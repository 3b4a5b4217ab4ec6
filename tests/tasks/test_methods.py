"""The methods of the three papers, and their baselines, in one workspace."""

import json
import shutil

import numpy as np
import pandas as pd
import pytest

from bearingdx import load_model
from bearingdx.tasks.workspace.init import init_workspace
from tests.datasets.xjtu_layout import STATES, write_xjtu_lookalike
from tests.workspaces import (
    ALL_THREE,
    CHBA,
    CSADBO,
    METHOD,
    SMALL,
    compute,
    edit,
    lookalike_signal,
    make_workspace,
    write_cwru_lookalike,
)


def metrics(root):
    return json.loads((root / "reports/metrics.json").read_text())


def model_files(root, method):
    return {p.name: p.read_bytes() for p in (root / f"data/train/{method}/model").iterdir()}


def assert_the_model_repeats_the_report(root, method):
    reported = pd.read_parquet(root / "reports/predictions.parquet")
    clean = reported[(reported.method == method) & reported.snr_db.isna()]
    windows = np.load(root / "data/segment/test/windows.npy")
    model = load_model(root / f"data/train/{method}/model")
    assert model.predict_windows(windows).tolist() == clean.predicted.tolist()


@pytest.mark.parametrize("method", [METHOD, CSADBO, CHBA])
def test_one_run_trains_and_compares_them(all_three, method):
    assert metrics(all_three)["methods"][method]["accuracy"] > 0.5  # Chance is 0.1.
    assert f"<h3>{method}</h3>" in (all_three / "reports/index.html").read_text()
    assert_the_model_repeats_the_report(all_three, method)


def test_the_saved_network_is_the_one_that_the_search_found(all_three):
    training = json.loads((all_three / f"data/train/{CSADBO}/training.json").read_text())
    network = load_model(all_three / f"data/train/{CSADBO}/model").classifier
    assert list(network.units) == training["tuning"]["best"]["units"]
    assert network.learning_rate == training["tuning"]["best"]["learning_rate"]
    assert len(network.history_) == 10


def test_a_windows_prediction_is_the_mean_score_of_its_groups(all_three):
    table = pd.read_parquet(all_three / f"data/features/{CHBA}/test.parquet")
    elm = load_model(all_three / f"data/train/{CHBA}/model").classifier
    scores = pd.DataFrame(elm.decision_function(table.filter(like="energy").to_numpy()))
    by_window = scores.groupby([table.recording, table.start], sort=False)
    assert set(by_window.size()) == {256 // 50}
    reported = np.load(all_three / f"data/evaluate/{CHBA}/class_scores.npy")
    np.testing.assert_allclose(reported, by_window.mean(), atol=1e-9)


@pytest.mark.parametrize(
    ("method", "change", "first"),
    [
        (CHBA, "decompose.statistics.grouping=sequential", "decompose"),
        (CSADBO, "tune=null", "train"),
        (METHOD, "optimise.optimiser=pso", "optimise"),
    ],
)
def test_changing_one_method_reruns_no_stage_of_another(all_three, tmp_path, method, change, first):
    root = shutil.copytree(all_three, tmp_path / "ws")
    edit(root, f"method.{method}.{change}")
    computed = compute(root)
    assert (computed[0], computed[-1]) == (f"{first}@{method}", "report")
    assert {name.partition("@")[2] for name in computed} == {method, ""}


def test_neither_test_samples_nor_the_number_of_workers_reach_a_model(all_three, tmp_path):
    def other_ending(entry):
        signal = lookalike_signal(entry)
        start = signal.size * 4 // 5
        signal[start:] = 7 * lookalike_signal(entry, seed=1)[start:]
        return signal

    source = write_cwru_lookalike(tmp_path / "raw", other_ending)
    root = make_workspace(tmp_path / "ws", source, *ALL_THREE, "cluster.workers=1")
    compute(root)
    for method in (CSADBO, CHBA):
        assert model_files(root, method) == model_files(all_three, method)
        ours, theirs = (metrics(each)["methods"][method]["accuracy"] for each in (root, all_three))
        assert ours < theirs


@pytest.mark.parametrize(
    "changes",
    [
        ["optimise=null", "classifier={name: bilstm, epochs: 15}"],
        ["optimise.n_modes=[4, 4]", "decompose.selection={name: greatest-gise}"],
    ],
    ids=["raw", "decomposed"],
)
def test_a_baseline_reads_waveforms(finished, tmp_path, changes):
    root = shutil.copytree(finished, tmp_path / "ws")
    changes = [*changes, "decompose.statistics={name: waveform}"]
    edit(root, *(f"method.{METHOD}.{change}" for change in changes))
    compute(root)
    assert metrics(root)["methods"][METHOD]["accuracy"] > 0.5
    assert_the_model_repeats_the_report(root, METHOD)


def test_the_whole_xjtu_sy_layout_runs_with_its_six_states(tmp_path):
    init_workspace(tmp_path / "ws", "xjtu-sy", write_xjtu_lookalike(tmp_path / "raw"))
    few = ("dataset.recordings_per_state=4", "segment.windows_per_recording=8")
    edit(tmp_path / "ws", *SMALL, *ALL_THREE, *few, f"methods=[{CHBA}]")
    compute(tmp_path / "ws")
    assert load_model(tmp_path / f"ws/data/train/{CHBA}/model").classes == sorted(STATES)
    assert metrics(tmp_path / "ws")["methods"][CHBA]["accuracy"] > 0.4  # Chance is 0.17.
