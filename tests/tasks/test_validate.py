import json

import numpy as np
import pytest

from bearingdx import InputError
from bearingdx.datasets import demo
from bearingdx.segmentation import split, windows
from tests.workspaces import (
    PAPERS_FILES,
    compute,
    lookalike_signal,
    make_workspace,
    write_cwru_lookalike,
)

ALWAYS = {"as published", "no rate gives a class away"}


def validate(tmp_path, spoil=lambda x: x, *assignments):
    """Run up to validation, with 118.mat spoilt."""

    def signal(entry):
        return (
            spoil(lookalike_signal(entry)) if entry.name == "118.mat" else lookalike_signal(entry)
        )

    root = make_workspace(
        tmp_path / "ws", write_cwru_lookalike(tmp_path / "raw", signal), *assignments
    )
    compute(root, until="validate")
    findings = json.loads((root / "data/validate/findings.json").read_text())
    return {each["rule"]: each["complaints"] for each in findings if each["complaints"]}


def put(where, value):
    def spoil(x):
        x[where] = value
        return x

    return spoil


@pytest.mark.parametrize(
    ("spoil", "complaint", "rule"),
    [
        (put(5000, np.nan), "1 samples are NaN", "finite"),
        (put(slice(None), np.nan), "12000 samples are NaN", "finite"),
        (put(11_999, np.inf), "1 samples are NaN, infinite", "finite"),
        (put(7, 1e300), "1 samples are NaN, infinite or too large", "finite"),
        (put(slice(None), 0.25), "the signal is constant", "not dead"),
        (put(slice(3000, 4200), 0), "it has a stretch without signal", "not dead"),
        (lambda x: x[:1500], "1500 samples are too few", "length"),
        (lambda x: x[:1500], "class ball_007 has no test window", "every class in every split"),
        (
            lambda x: 3 * lookalike_signal(PAPERS_FILES[1])[500:],
            "it holds the same samples as 105.mat",
            "no duplicate recordings",
        ),
    ],
)
def test_what_would_make_the_result_wrong_stops_the_run(tmp_path, spoil, complaint, rule):
    with pytest.raises(InputError, match=rf"118\.mat: {complaint}.*\[rule: {rule}\]"):
        validate(tmp_path, spoil)
    assert not (tmp_path / "ws/data/validate").exists()


def test_a_recording_that_lacks_part_of_the_band_stops_the_run(tmp_path):
    with pytest.raises(InputError, match=r"105\.mat: at 12000 Hz.*\[rule: rate\]"):
        validate(tmp_path, lambda x: x, "segment.fs=48000", "segment.cutoff_hz=10000")


@pytest.mark.parametrize(
    ("relabel", "message"),
    [
        (
            lambda label: None if label == "ball" else label,
            r"ball-1@1500rpm: it has no label \[rule: labels",
        ),
        (lambda label: "all", r"every recording is labelled all \[rule: at least two classes"),
    ],
)
def test_unusable_labels_stop_the_run(tmp_path, monkeypatch, relabel, message):
    honest = demo.Recording
    monkeypatch.setattr(
        demo, "Recording", lambda **known: honest(**known | {"label": relabel(known["label"])})
    )
    with pytest.raises(InputError, match=message):
        compute(make_workspace(tmp_path, None, "dataset.seconds=0.2"), until="validate")


def test_a_fault_in_the_windowing_would_be_caught(tmp_path, monkeypatch):
    honest = windows.stretches
    monkeypatch.setattr(
        windows, "stretches", lambda *args, **kwargs: honest(*args, **kwargs | {"gap": 0})
    )
    with pytest.raises(InputError, match="no sample shared between splits"):
        validate(tmp_path)


def test_a_fault_in_the_split_would_be_caught(tmp_path, monkeypatch):
    honest = split._split_groups
    monkeypatch.setattr(
        split, "_split_groups", lambda table, kind, *rest: honest(table, "recording", *rest)
    )
    root = make_workspace(tmp_path, None, "dataset.seconds=0.2")
    with pytest.raises(InputError, match="its bearing is both in the test and outside it"):
        compute(root, until="validate")


def test_lesser_faults_only_warn(tmp_path):
    warnings = validate(tmp_path, lambda x: np.clip(x, -0.4, 0.4)[:1400], "segment.cutoff_hz=null")
    assert set(warnings) - ALWAYS == {"clipping", "one bandwidth", "balanced classes"}
    assert [complaint[:7] for complaint in warnings["clipping"]] == ["118.mat"]
    assert warnings["one bandwidth"][0].startswith("97.mat: it was resampled from 48000 Hz")


def test_sound_files_raise_nothing_but_their_checksums_and_the_healthy_rate(tmp_path):
    assert set(validate(tmp_path)) == ALWAYS
