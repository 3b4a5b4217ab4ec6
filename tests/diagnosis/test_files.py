"""From a folder of recordings to labels for new ones, through the command line."""

import json
import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from bearingdx.cli import main
from bearingdx.tasks.workspace.init import init_workspace
from tests.own_recordings import LABELS, signal_of, write_label_folders, write_recording
from tests.workspaces import METHOD, SMALL, compute, edit, shell

MODEL = f"data/train/{METHOD}/model"


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    base = tmp_path_factory.mktemp("own")
    init_workspace(base / "ws", "folder", write_label_folders(base / "source"))
    # Half a second is 24 windows of 250 exactly, so the test's windows are consecutive too.
    edit(base / "ws", *SMALL, "segment.window=250", "segment.max_overlap=0")
    # Tones are not impulsive, so the test of kurtosis would pick modes of noise at random.
    tones = ("decompose.selection.least_kurtosis=0", "classifier.epochs=40")
    edit(base / "ws", *(f"method.{METHOD}.{each}" for each in tones))
    compute(base / "ws")
    return base / "ws"


def call(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def diagnose(root, *arguments, expect=0):
    result = call("diagnose", *arguments, "--model", root / MODEL, "--json")
    assert result.exit_code == expect, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_it_repeats_the_evaluate_stage_window_by_window(root):
    reported = pd.read_parquet(root / "reports/predictions.parquet").query("snr_db.isna()")
    source = root.parent / "source"
    found = {
        (Path(each["file"]).relative_to(source).as_posix(), window["start"]): window["label"]
        for each in diagnose(root, source)
        for window in each["windows"]
    }
    same = [row for row in reported.itertuples() if (row.recording, row.start) in found]
    assert len(same) > 24
    assert [found[row.recording, row.start] for row in same] == [row.predicted for row in same]


def test_a_moved_model_labels_files_of_any_rate_and_unit(root, tmp_path):
    shutil.copytree(root / MODEL, tmp_path / MODEL)
    for label in LABELS:
        write_recording(tmp_path / f"new/{label}.csv", label, 50, fs=44_100, unit="m/s2")
    findings = diagnose(tmp_path, tmp_path / "new")
    assert [each["label"] for each in findings] == sorted(LABELS)
    assert [each["verdict"] for each in findings] == ["fault", "healthy", "fault"]
    for each in findings:
        assert each["agreement"] > 0.9
        assert 0.8 < each["confidence"] == each["probabilities"][each["label"]] < 1
        assert sum(each["probabilities"].values()) == pytest.approx(1)


def test_a_rate_too_low_for_the_models_band_gets_a_label_but_no_verdict(root, tmp_path):
    (finding,) = diagnose(root, write_recording(tmp_path / "x.csv", "healthy", 50, fs=5000))
    assert (finding["label"] in LABELS, finding["verdict"]) == (True, "inconclusive")
    assert "train a model with segment.fs at 5000" in finding["caveat"]


def test_a_recording_that_changes_halfway_has_less_agreement_and_confidence(root, tmp_path):
    np.save(tmp_path / "x.npy", np.concatenate([signal_of(n, 12_000) for n in ("healthy", "内圈")]))
    (finding,) = diagnose(root, tmp_path / "x.npy", "--fs", 12_000)
    assert (finding["agreement"], finding["confidence"]) == pytest.approx((0.5, 0.5), abs=0.1)


def test_a_bad_file_is_reported_and_the_others_still_get_their_label(root, tmp_path):
    good = write_recording(tmp_path / "in/z.csv", "healthy", 50)
    (tmp_path / "in/cut.npz").write_bytes(
        write_recording(tmp_path / "x.npz", "内圈", 1).read_bytes()[:999]
    )
    (tmp_path / "in/speed.csv").write_text(good.read_text().replace("[g]", "[mm/s]"))
    (tmp_path / "in/notes.txt").write_text("Nothing to see.\n")
    (tmp_path / "empty").mkdir()
    paths = (tmp_path / "missing.wav", tmp_path / "empty", tmp_path / "in")
    *bad, last = diagnose(root, *paths, expect=2)
    assert [Path(each["file"]).name for each in bad] == [
        "missing.wav",
        "empty",
        "cut.npz",
        "speed.csv",
    ]
    assert {each["verdict"] for each in bad} == {"inconclusive"}
    assert "is in mm/s, but the model needs g" in bad[-1]["error"]
    assert last["label"] == "healthy"

    result = call("diagnose", *paths, "--model", root / MODEL)
    assert re.fullmatch(
        r".*z.csv: healthy \(confidence \d+ %, 24 of 24 windows agree\)\n", result.stdout
    )
    assert result.stderr.count("Error: ") == 4


def test_inspect_lists_the_channels_and_never_guesses_a_rate(tmp_path):
    path = tmp_path / "two.csv"
    path.write_text(
        "Index,X [g],Y\n" + "".join(f"{i},{3 * (-1) ** i},{i % 3}\n" for i in range(20))
    )
    first, second = json.loads(call("inspect", path, "--json").stdout)["channels"]
    assert first | {"name": "X", "fs": None, "samples": 20, "unit": "g", "rms": 3} == first
    assert "give it with --fs" in call("inspect", path).stdout
    chosen = json.loads(call("inspect", path, "--json", "--channel", "y", "--fs", 10).stdout)
    assert chosen["channels"] == [second | {"fs": 10, "seconds": 2}]
    assert call("inspect", path, "--channel", "z").exit_code == 2


@pytest.mark.parametrize(
    ("folders", "options", "held_back"),
    [
        ({"inner": "mfpt/Inner*", "outer": "mfpt/Outer*"}, [], "*_7.mat"),
        (
            {"healthy": "xjtu_sy/*/*1_1/[136]*1.csv", "outer": "xjtu_sy/*/*1_2/1[26]*.csv"},
            ["--fs", "25600", "--channel", "horizontal"],
            "*61.csv",
        ),
    ],
    ids=["mfpt", "xjtu-sy"],
)
def test_real_files_go_from_label_folders_to_a_diagnosis(
    real_cwru, tmp_path, folders, options, held_back
):
    for label, pattern in folders.items():
        for path in real_cwru.parent.glob(pattern):
            folder = tmp_path / ("new" if path.match(held_back) else "recordings") / label
            folder.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, folder)
    shell(
        tmp_path,
        "bearingdx",
        "init",
        "ws",
        "--dataset",
        "folder",
        "--source",
        "recordings",
        *options,
    )
    edit(tmp_path / "ws", "segment.windows_per_recording=8")
    compute(tmp_path / "ws")
    model = tmp_path / "ws/data/train/modal/model"
    paths = (tmp_path / "recordings", tmp_path / "new")
    result = call("diagnose", *paths, "--model", model, "--json", *options)
    assert result.exit_code == 0
    findings = map(json.loads, result.stdout.splitlines())
    labels = {Path(each["file"]): each["label"] for each in findings}
    assert set(labels) == {file for path in paths for file in path.glob("*/*")}
    assert labels == {file: file.parent.name for file in labels}
