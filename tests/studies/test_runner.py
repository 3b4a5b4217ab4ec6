"""Each study end to end at the quick budget, and carrying on after an interruption."""

import json
import os

import httpx
import numpy as np
import pytest
from scipy.io import savemat

from bearingdx import minimize
from bearingdx.optimisers import OPTIMISERS
from bearingdx.studies import BUDGETS, STUDIES
from bearingdx.studies.function_runs import iterations_within, run_function
from bearingdx.studies.runner import StudyRunner
from bearingdx.tasks.workspace.folder import Workspace
from bearingdx.tasks.workspace.init import init_workspace
from bearingdx.tasks.workspace.runner import Runner
from tests.datasets.xjtu_layout import write_xjtu_lookalike
from tests.workspaces import PAPERS_FILES, edit, lookalike_signal, make_workspace, shell

THREE_COLUMNS = ["published", "published_protocol", "leak_free"]


def outputs(root, name):
    folder = root / "reports/studies" / name
    page = (folder / "index.html").read_text(encoding="utf-8")
    return json.loads((folder / "metrics.json").read_text()), page


def on_one_worker(root):
    """Each further worker would import torch again. `test_csadbo` keeps a worker per core."""
    init_workspace(root, "demo")
    edit(root, "cluster.workers=1")
    return root


def assert_accuracies(table, rows, least=0.4):
    assert (list(table["columns"]), len(table["rows"])) == (THREE_COLUMNS, rows)
    assert "leaks" in table["columns"]["published_protocol"]
    for protocol in THREE_COLUMNS[1:]:
        means = [row[protocol]["mean"] for row in table["rows"].values()]
        assert 0 < min(means) <= 1 >= max(means) > least


def test_csadbo(tmp_path, source):
    StudyRunner("csadbo", tmp_path, source, "quick").complete()
    metrics, page = outputs(tmp_path, "csadbo")
    assert_accuracies(metrics["tables"]["table_5"], 7)
    assert_accuracies(metrics["tables"]["table_4"], 5)
    assert metrics["tables"]["table_5"]["rows"]["CSADBO-VMD-CNN-BiLSTM"]["published"] == 0.996
    assert 10 <= metrics["tables"]["table_3"]["rows"]["Repeat 1"]["leak_free"]["units"][0] <= 200
    assert page.count("<img") == 5


def test_gjo(tmp_path, source):
    StudyRunner("gjo", on_one_worker(tmp_path), source, "quick").complete()
    metrics, page = outputs(tmp_path, "gjo")
    tables = metrics["tables"]
    assert_accuracies(tables["table_4_accuracy"], 8)
    assert len(tables["table_1"]["rows"]) == 10
    assert list(tables["figure_4"]["rows"]) == ["GJO", "GWO", "PSO"]
    kept = [row["published"]["kept"] for row in tables["table_2"]["rows"].values()]
    assert kept == [True, True, False, False, False]
    clean = tables["table_4_accuracy"]["rows"]["GJO-VMD, features, CNN-SVM"]
    for protocol in THREE_COLUMNS[1:]:
        assert tables["noise"]["rows"]["-4 dB"][protocol]["mean"] < clean[protocol]["mean"]
    assert page.count("<img") == 4


def test_chba_calls_simulated_data_simulated(tmp_path):
    source = write_xjtu_lookalike(tmp_path / "raw", ["Bearing1_1", "Bearing1_2"], 1, 2)
    summary = StudyRunner("chba", on_one_worker(tmp_path), source, "quick").complete()
    tables = outputs(tmp_path, "chba")[0]["tables"]
    for data, states in (("simulated", 6), ("xjtu_sy", 2)):
        assert_accuracies(tables[f"{data}_table_6_test"], 7, least=1.5 / states)
        assert len(tables[f"{data}_table_5"]["rows"]) == states
    for key, table in tables.items():
        assert ("simulated" in table["title"]) == key.startswith("simulated")
    assert "test accuracy (%); simulated data, 6 states" in summary


def test_the_command_carries_on_as_a_prefect_flow_after_an_interruption(tmp_path):
    done = []

    def interrupt(name, collect):
        if len(done) == 40:
            raise KeyboardInterrupt
        collect()
        done.append(name)

    runner = StudyRunner("optimisers", tmp_path, None, "quick")
    with pytest.raises(KeyboardInterrupt):
        runner.complete(interrupt)
    runner._records[done[1]].write_text('{"best": ')  # As after a power cut.
    left = runner.missing()
    assert 0 < len(left) <= 2 * 23 + 1 - 40 + 1
    assert not (tmp_path / "reports").exists()

    first = shell(tmp_path, "bearingdx", "study", "optimisers", "--quick")
    assert first.stderr.count(" done ") == len(left)
    wanted = {"flows": {"name": {"any_": ["bearingdx-study"]}}}
    url = f"{os.environ['PREFECT_API_URL']}/flow_runs/filter"
    flows = httpx.post(url, json=wanted, trust_env=False, timeout=120).json()
    ended = [(run["name"], run["state_name"]) for run in flows]
    assert ended == [("optimisers (quick)", "Completed")]

    metrics, page = outputs(tmp_path, "optimisers")
    assert set(metrics["tables"]["settings"]["rows"]) == set(OPTIMISERS)
    assert "simulated" in metrics["tables"]["settings"]["title"]
    ranks = metrics["tables"]["ranks_10x40"]["rows"]
    assert np.mean([row["rank_shifted"] for row in ranks.values()]) == pytest.approx(8.5)
    assert ranks["random"]["rank_shifted"] > 12
    assert ranks["hba"]["sphere_shifted"] > 1000 * ranks["hba"]["sphere_printed"]
    assert page.count("<img") == 23

    again = shell(tmp_path, "bearingdx", "study", "optimisers", "--quick")
    assert (again.stdout, again.stderr) == (first.stdout, "")
    assert outputs(tmp_path, "optimisers") == (metrics, page)


def test_records_belong_to_their_recordings_and_budget_not_to_a_place(tmp_path, source):
    def names(root, source, budget="quick"):
        return {path.name for path in StudyRunner("gjo", root, source, budget)._records.values()}

    before = names(tmp_path, source)
    moved = source.rename(tmp_path / "moved")
    assert names(make_workspace(tmp_path / "ws", moved), None) == before
    assert not names(tmp_path, moved, "default") & before
    entry = PAPERS_FILES[3]
    savemat(moved / entry.name, {entry.variable: lookalike_signal(entry, seed=1)})
    assert not names(tmp_path, moved) & before


def test_naming_a_source_keeps_the_records_that_do_not_read_it(tmp_path, source):
    without, with_ = (StudyRunner("optimisers", tmp_path, each, "quick") for each in (None, source))
    assert len(set(without._records.values()) & set(with_._records.values())) == 2 * 23


def test_the_default_chba_windows_fit_when_two_bearings_must_also_validate(tmp_path):
    source = write_xjtu_lookalike(tmp_path / "raw", ["Bearing1_1", "Bearing1_2"], 1, 2)
    job = StudyRunner("chba", tmp_path, source, "default")._jobs["xjtu_sy: BP, leak free, repeat 1"]
    trial = job.arguments[1][0]
    runner = Runner(Workspace(tmp_path, trial.params))
    for name in ("ingest", "segment"):
        runner.run(runner.stage(name), None)
    assert len(np.load(tmp_path / "data/segment/validation/windows.npy")) >= 2


@pytest.mark.parametrize("budget", BUDGETS)
@pytest.mark.parametrize("name", STUDIES)
def test_every_budget_plans_distinct_jobs(tmp_path, name, budget):
    records = list(StudyRunner(name, tmp_path, None, budget)._records.values())
    assert len(set(records)) == len(records) > 1


@pytest.mark.parametrize("optimiser", [name for name in OPTIMISERS if name != "grid"])
def test_the_optimisers_get_equal_evaluations(optimiser, tmp_path):
    iterations = iterations_within(optimiser, 10, 20)
    spent = minimize(np.sum, [(0, 1)] * 2, method=optimiser, population=10, iterations=iterations)
    assert 200 - 10 <= spent.nfev <= 200
    result = run_function(tmp_path, "F1", True, [optimiser], 10, 20, runs=1)
    assert result["evaluations"][-1] == 200
    assert result["curves"][optimiser][-1] == result["best"][optimiser][0]
