"""The modal method through the stages, on generated machines."""

import json
import shutil
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from bearingdx import InputError, Recording, load_model
from bearingdx.diagnosis.files import Examiner
from bearingdx.params.file import draft_params, vary_params
from bearingdx.tasks.workspace.init import init_workspace
from tests.machines import BEARING, ORDERS, machine
from tests.workspaces import compute, edit

STATES = ("healthy", "inner", "outer", "inner+outer")
FEW = ("segment.windows_per_recording=8", "method.modal.decompose.augment={varied: 1, noisy: 2}")


def of_state(state, **options):
    return machine(*[part for part in state.split("+") if part != "healthy"], **options)


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    source, rows = tmp_path_factory.mktemp("source"), ["file,label,fs,rpm,bearing_id,geometry"]
    for place, state in enumerate(STATES):
        for number, rpm in enumerate((1400, 1480, 1560, 1640)):
            name = f"{place}{number}"
            signal = of_state(state, rpm=rpm, seed=int(name), seconds=4.2).signal
            np.save(source / f"{name}.npy", 10.0 ** (number - 2) * signal)
            rows.append(f"{name}.npy,{state},16000,{rpm},b{name},12 8 52")
    (source / "manifest.csv").write_text("\n".join(rows))
    root = tmp_path_factory.mktemp("ws")
    init_workspace(root, "folder", source)
    edit(root, *FEW, "evaluate.snr_db=[0, -40]")
    compute(root)
    return root


@pytest.fixture(scope="module")
def model(root):
    return load_model(root / "data/train/modal/model")


def test_it_is_the_default_and_gets_a_window_that_resolves_the_orders(root, model):
    metrics = json.loads((root / "reports/metrics.json").read_text())
    assert (list(metrics["methods"]), metrics["split"], model.window) == (
        ["modal"],
        "bearing",
        8192,
    )
    scores = metrics["methods"]["modal"]
    assert scores["accuracy"] > 0.95
    assert scores["noise"]["0"] > 0.8
    assert scores["noise"]["-40"] < 0.45


def test_no_test_window_is_augmented(root):
    kinds = {
        part: set(pd.read_parquet(root / f"data/features/modal/{part}.parquet")["copy"])
        for part in ("train", "test")
    }
    assert kinds == {"train": {0, 1, 2, 3}, "test": {0}}


def test_the_model_repeats_the_evaluate_stage(root, model):
    windows = np.load(root / "data/segment/test/windows.npy")
    expected = pd.read_parquet(root / "reports/predictions.parquet").query("snr_db.isna()")
    known = pd.read_parquet(root / "data/ingest/recordings.parquet").set_index("recording")
    for name, rows in expected.groupby("recording").indices.items():
        given = {"rpm": known.rpm[name], "orders": json.loads(known.orders[name])}
        assert model.predict_windows(windows[rows], **given).tolist() == list(
            expected.predicted.iloc[rows]
        )


@pytest.mark.parametrize("state", STATES)
def test_a_new_machine_is_named_in_full_with_or_without_its_speed(model, state):
    new = of_state(state, seed=99, rpm=1520)
    for recording in (new, Recording(1e4 * new.signal, new.fs)):
        found = model.predict(recording)
        assert (found.label, found.caveat) == (state, None)
        assert set(found.faults) == set(state.split("+")) - {"healthy"}
        assert found.verdict == ("healthy" if state == "healthy" else "fault")


@pytest.mark.parametrize(
    "change",
    [
        lambda x: np.cumsum(x) - np.convolve(np.cumsum(x), np.ones(9) / 9, "same"),
        lambda x: x + 8 * np.sin(2.2 * np.arange(x.size)),
        lambda x: np.random.default_rng(0).normal(size=x.size),
    ],
    ids=["filtered", "a new tone", "only noise"],
)
def test_a_recording_unlike_the_training_data_is_inconclusive(model, change):
    new = of_state("outer", seed=99)
    found = model.predict(replace(new, signal=change(new.signal)))
    assert (found.verdict, found.faults) == ("inconclusive", [])
    assert "unlike" in found.caveat


def test_some_of_the_orders_are_as_good_as_none_and_it_says_so(model):
    new = of_state("outer", seed=99)
    with pytest.warns(UserWarning, match="all four orders"):
        partial = model.predict(replace(new, orders={"BPFI": 6.9}))
    assert partial.probabilities == model.predict(replace(new, orders=None)).probabilities


@pytest.mark.parametrize(
    "bearing",
    [
        BEARING,
        "12, 8, 52",
        dict(zip(("BPFI", "BPFO", "ball", "FTF"), ORDERS.values(), strict=True)),
    ],
)
def test_the_bearing_is_used_however_it_is_named(model, bearing):
    new = of_state("outer", seed=99)
    named, plain, without = (
        model.predict(replace(new, orders=each)).probabilities for each in (bearing, ORDERS, None)
    )
    assert named == plain != without


def test_healthy_is_withheld_on_any_sign_against_it(model, tmp_path):
    sound, faulty = (of_state(state, seed=99, seconds=5) for state in ("healthy", "outer"))
    partly = np.concatenate([sound.signal[:50_000], faulty.signal[50_000:]])
    for change, words in (({"signal": partly}, "do not look healthy"), ({"rpm": 0}, "stopped")):
        found = model.predict(replace(sound, **change))
        assert (found.label, found.verdict, words in found.caveat) == (
            "healthy",
            "inconclusive",
            True,
        )

    np.save(tmp_path / "cage.npy", machine("cage").signal)
    sure = model.predict(sound)
    blind = SimpleNamespace(predict=lambda recording: sure)
    line = (
        Examiner(model=blind, orders=ORDERS, rpm=1480, fs=16_000)
        .examine(tmp_path / "cage.npy")
        .as_json()
    )
    assert (sure.verdict, line["verdict"], line["label_free"]["faults"]) == (
        "healthy",
        "inconclusive",
        ["cage"],
    )


@pytest.mark.parametrize(
    ("assignment", "words"),
    [
        ("method.gjo-cnn-svm.decompose.augment={}", "follows the gain"),
        ("method.modal.classifier={name: elm}", "takes no augmented windows"),
        ("method.modal.optimise.n_modes=[3, 8]", "must be one value"),
        ("segment.test_groups=[a]", "needs a split by"),
    ],
)
def test_parts_that_do_not_fit_together_are_refused(assignment, words):
    with pytest.raises(InputError, match=words):
        vary_params(draft_params("demo", None)[1], [assignment])


@pytest.mark.parametrize(
    "optimise",
    ["{n_modes: 8, alpha: 2000}", "{optimiser: random, n_modes: [8, 8], alpha: [2000, 2000]}"],
)
def test_a_fixed_setting_is_not_searched(root, tmp_path, optimise):
    copy = shutil.copytree(root, tmp_path / "ws")
    edit(copy, f"method.modal.optimise={optimise}")
    compute(copy, until="optimise@modal")
    searches = json.loads((copy / "data/optimise/modal/searches.json").read_text())
    fixed = {"settings": [[8, 2000]], "fitness": [], "evaluations": 0, "computed": 0}
    assert searches == dict.fromkeys(STATES, fixed)
    assert compute(copy, until="decompose@modal") == []
