import hashlib
import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import skops.io
from scipy.signal import resample_poly

from bearingdx import InputError, Recording, load_model
from bearingdx.model.storage import _checksum
from tests.workspaces import METHOD, PAPERS_FILES, lookalike_signal

MODEL = f"data/train/{METHOD}/model"


@pytest.fixture
def folder(finished, tmp_path):
    return shutil.copytree(finished / MODEL, tmp_path / "moved")


def test_a_moved_model_labels_raw_recordings_without_pickle(folder, monkeypatch):
    with monkeypatch.context() as patch:
        for name in ("load", "loads", "Unpickler"):
            patch.setattr(pickle, name, None)
        model = load_model(folder)
    for entry in PAPERS_FILES:
        prediction = model.predict(Recording(lookalike_signal(entry, seed=9) + 1, entry.fs))
        assert prediction.label == entry.state()
        assert prediction.agreement == np.mean(prediction.window_labels == entry.state())
    assert prediction.starts.tolist() == list(range(0, 12_000 - 255, 256))


def test_a_recording_at_another_rate_is_resampled(folder):
    entry = PAPERS_FILES[6]
    faster = Recording(resample_poly(lookalike_signal(entry, seed=9), 32, 15), 25_600)
    assert load_model(folder).predict(faster).label == entry.state()


def test_the_model_repeats_the_predictions_of_the_evaluate_stage(finished, folder):
    reported = pd.read_parquet(finished / "reports/predictions.parquet").query("snr_db.isna()")
    model, signals = load_model(folder), {}
    for entry in PAPERS_FILES:
        signals[entry.name] = model.band.apply(lookalike_signal(entry), entry.fs)
    windows = [signals[row.recording][row.start :][:256] for row in reported.itertuples()]
    np.testing.assert_array_equal(windows, np.load(finished / "data/segment/test/windows.npy"))
    assert model.predict_windows(windows).tolist() == reported.predicted.tolist()


@pytest.mark.parametrize("name", ["model-1", "modal-1"])
def test_a_stored_model_of_format_1_still_works(name):
    """It was trained on noise with a tone at 1 kHz, of amplitude 0.5 (weak) or 3 (strong)."""
    model = load_model(Path(__file__).parents[1] / "stored" / name)
    noise = np.random.default_rng(1).normal(size=4000)
    tone = np.sin(2 * np.pi * 1000 * np.arange(4000) / 12_000)
    for amplitude, label in ((0.5, "weak"), (3, "strong")):
        prediction = model.predict(Recording(noise + amplitude * tone, 12_000))
        assert (prediction.label, prediction.agreement > 0.8) == (label, True)


@pytest.mark.parametrize(
    ("signal", "fs", "message"),
    [
        (np.sin(np.arange(100)), 12_000, "a window takes"),
        (np.zeros(0), 48_000, "a window takes"),
        (np.ones(1000), 12_000, "is constant"),
        (np.sin(np.arange(3000)) * (np.arange(3000) < 1000), 12_000, "no signal at 0.11 s"),
        (np.ones(1000), None, "fs must be above 0"),
        (np.full(1000, np.nan), 12_000, "NaN"),
        (np.sin(np.arange(1000)), 400, "the model needs from 500"),
        (np.ones((2, 1000)), 12_000, "one channel"),
        (np.ones(1000), 0, "fs must be above 0"),
    ],
)
def test_a_bad_recording_is_named(folder, signal, fs, message):
    with pytest.raises(InputError, match=f"pump.csv: .*{message}"):
        load_model(folder).predict(Recording(signal, fs, "pump.csv"))


def describe(folder, **changes):
    path = folder / "model.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))
    return json.loads(path.read_text())


def smuggle_a_function(folder):
    content = skops.io.dumps({"svm_": shutil.which})
    (folder / "estimators.skops").write_bytes(content)
    digest = {"estimators.skops": hashlib.sha256(content).hexdigest()}
    description = describe(folder, sha256=describe(folder)["sha256"] | digest)
    del description["checksum"]
    describe(folder, checksum=_checksum(description))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda folder: describe(folder, format_version=2), "format version 2"),
        (lambda folder: (folder / "weights.safetensors").write_bytes(b"x"), "safetensors: damaged"),
        (lambda folder: (folder / "model.json").write_text("{"), "not a readable model"),
        (lambda folder: describe(folder, window=512), "model.json: damaged"),
        (shutil.rmtree, "not a readable model"),
        (smuggle_a_function, "Untrusted types"),
    ],
)
def test_a_bad_model_folder_is_named(folder, spoil, message):
    spoil(folder)
    with pytest.raises(InputError, match=f"moved.*{message}"):
        load_model(folder)
