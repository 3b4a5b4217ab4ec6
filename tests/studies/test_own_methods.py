"""The studies of the modal method and of diagnosis without a model."""

import json

import pandas as pd

from bearingdx.datasets.cwru import catalogue
from bearingdx.params.file import draft_params
from bearingdx.segmentation.split import choose_split
from bearingdx.studies import cross_load, unseen_bearings
from bearingdx.studies.runner import StudyRunner
from bearingdx.studies.setup import Setup
from bearingdx.studies.trials import run_trials


def metrics(root, name):
    return json.loads((root / f"reports/studies/{name}/metrics.json").read_text())


def test_label_free_without_recordings_is_simulated_and_says_so(tmp_path):
    (tmp_path / "params.yaml").write_text(
        draft_params("demo", None)[0].replace("workers: null", "workers: 1")
    )
    assert "Simulated signals" in StudyRunner("label-free", tmp_path, None, "quick").complete()
    (key, table), (_, knocks) = metrics(tmp_path, "label-free")["tables"].items()
    assert knocks["rows"]["All"]["named"] == 0 < knocks["rows"]["All"]["baseline_named"]
    assert (key, table["rows"]["noise"]["inconclusive"], table["rows"]["outer"]["exactly"]) == (
        "simulated",
        20,
        2,
    )


def test_the_unseen_splits_follow_the_protocol():
    signals = pd.DataFrame(
        (f"{entry.name}{sensor}", entry.state(sensor).partition("_")[0], entry.bearing_id(sensor))
        for entry in catalogue()
        if 0 < entry.size < 28
        for sensor in ("drive", "fan")
    ).set_axis(["recording", "label", "bearing_id"], axis=1)
    splits = list(unseen_bearings.splits())
    assert (len(signals), len(splits), min(splits)[0] > 9) == (144, 100, True)
    for seed, groups in splits[:4]:
        roles = choose_split(signals, "bearing", seed=seed, test_groups=groups).roles
        tested = signals.recording.map(roles) == "test"
        assert signals.label[tested].value_counts().to_dict() == {
            "healthy": 36,
            "inner": 8,
            "outer": 8,
            "ball": 8,
        }
        assert not set(signals.bearing_id[tested]) & set(signals.bearing_id[~tested])


def run_ours(study, real_cwru, tmp_path, title):
    setup = Setup("quick", draft_params("cwru", real_cwru)[1])
    protocol, trials = study.plan(setup)[title].arguments
    return setup, run_trials(tmp_path / "work", protocol, trials[:2])


def test_on_a_new_load_ours_beats_the_baseline(real_cwru, tmp_path):
    setup, (ours, plain) = run_ours(cross_load, real_cwru, tmp_path, "trained on 1 hp, repeat 1")
    assert list(ours["by_condition"]) == ["0 hp", "2 hp", "3 hp"]
    assert ours["scores"]["clean"]["accuracy"] > max(0.93, plain["scores"]["clean"]["accuracy"])

    records = [
        {"row": method, "by_condition": {b: int(a[0]) / 4 for b in cross_load.LOADS if b != a}}
        for method in cross_load.METHODS
        for a in cross_load.LOADS
    ]
    found = cross_load.report(setup, {"": records}).metrics()
    assert found["methods"]["modal"] == {"accuracy": 0.375}
    assert found["tables"]["pairs"]["rows"]["3 hp to 0 hp"]["plain"]["mean"] == 0.75


def test_on_unseen_bearings_ours_beats_the_baseline(real_cwru, tmp_path):
    setup, records = run_ours(unseen_bearings, real_cwru, tmp_path, "split 2, by fault")
    theirs = [
        {"row": method, "auroc": {fault: 0.25, "rest": 0.9}}
        for method in unseen_bearings.PAPERS
        for fault in unseen_bearings.FAULTS
    ]
    found = unseen_bearings.report(setup, {"ours": records, "theirs": theirs}).metrics()["methods"]
    assert found["modal"]["macro_auroc"] > max(0.85, found["plain"]["macro_auroc"])
    assert found["chba-elm"]["macro_auroc"] == 0.25
