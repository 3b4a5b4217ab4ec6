import json

import numpy as np
import pandas as pd

from bearingdx.segmentation import windows
from tests.workspaces import (
    METHOD,
    PAPERS_FILES,
    compute,
    lookalike_signal,
    make_workspace,
    write_cwru_lookalike,
)


def accuracy(root):
    return json.loads((root / "reports/metrics.json").read_text())["methods"][METHOD]["accuracy"]


def test_white_noise_with_made_up_classes_scores_at_chance(tmp_path):
    def noise(entry):
        # The same density in every file, so only its rate could give the healthy one away.
        rng = np.random.default_rng(PAPERS_FILES.index(entry))
        return rng.normal(0, np.sqrt(entry.fs), 4 * entry.fs)

    root = make_workspace(
        tmp_path / "ws",
        write_cwru_lookalike(tmp_path / "raw", noise),
        "segment.windows_per_recording=300",  # They overlap, as the papers' do.
        f"method.{METHOD}.optimise.n_modes=[3, 10]",
        f"method.{METHOD}.classifier.epochs=25",
        "evaluate.snr_db=[]",
    )
    compute(root)
    # Chance is 0.1, with a standard error of 0.016 on about 360 disjoint windows.
    assert 0.05 < accuracy(root) < 0.15


def test_shuffling_the_test_labels_changes_no_prediction(finished, source, tmp_path, monkeypatch):
    honest = windows.plan_windows

    def shuffled(*args):
        plan = honest(*args)
        test = plan.subset == "test"
        plan.loc[test, "label"] = np.random.default_rng(0).permutation(plan.label[test].to_numpy())
        return plan

    monkeypatch.setattr(windows, "plan_windows", shuffled)
    root = make_workspace(tmp_path / "ws", source)
    compute(root)
    before, after = (
        pd.read_parquet(each / "reports/predictions.parquet") for each in (finished, root)
    )
    pd.testing.assert_frame_equal(before.drop(columns="label"), after.drop(columns="label"))
    assert accuracy(finished) > 0.8
    assert accuracy(root) < 0.25


def test_other_test_samples_give_the_same_model_byte_for_byte(finished, tmp_path):
    def other_ending(entry):
        signal = lookalike_signal(entry)
        start = signal.size * 4 // 5
        signal[start:] = 7 * lookalike_signal(entry, seed=1)[start:]
        return signal

    root = make_workspace(tmp_path / "ws", write_cwru_lookalike(tmp_path / "raw", other_ending))
    compute(root)
    ours, theirs = (
        {path.name: path.read_bytes() for path in (each / f"data/train/{METHOD}/model").iterdir()}
        for each in (root, finished)
    )
    assert ours == theirs
    assert accuracy(root) < accuracy(finished)
