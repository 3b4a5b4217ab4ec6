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

from bearingdx import InputError, Recording, diagnose, load_model
from bearingdx.diagnosis.files import Finding
from bearingdx.files import hash_json
from tests.workspaces import METHOD, PAPERS_FILES, lookalike_signal

MODEL = f"data/train/{METHOD}/model"
STORED = Path(__file__).parents[1] / "stored"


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


def tone_in_noise(amplitude):
    noise = np.random.default_rng(1).normal(size=4000)
    return noise + amplitude * np.sin(2 * np.pi * 1000 * np.arange(4000) / 12_000)


@pytest.mark.parametrize(
    ("name", "amplitude", "label", "agreement", "confidence"),
    [
        ("model-1", 0.5, "weak", 1, 0.95827),
        ("model-1", 3, "strong", 1, 0.96307),
        # It ignores the gain, and a tone of -9 dB is faint in 256 samples.
        ("modal-1", 0.5, "weak", 13 / 15, 0.68267),
        ("modal-1", 3, "strong", 1, 0.99910),
    ],
)
def test_a_stored_model_of_format_1_answers_as_when_it_was_released(
    name, amplitude, label, agreement, confidence
):
    """It was trained on noise with a tone at 1 kHz, of amplitude 0.5 (weak) or 3 (strong)."""
    prediction = load_model(STORED / name).predict(Recording(tone_in_noise(amplitude), 12_000))
    assert (prediction.label, prediction.agreement) == (label, agreement)
    assert prediction.confidence == pytest.approx(confidence, abs=1e-3)


@pytest.mark.parametrize(
    ("signal", "fs", "message"),
    [
        (np.sin(np.arange(100)), 12_000, "a window takes"),
        (np.zeros(0), 48_000, "a window takes"),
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


DEAD = {
    "constant": (np.ones(24_000), "is constant"),
    "silent": (np.zeros(24_000), "is constant"),
    "cut off": (np.sin(np.arange(24_000)) * (np.arange(24_000) < 8000), "drops out"),
}


@pytest.mark.parametrize("kind", DEAD)
@pytest.mark.parametrize("name", ["model-1", "modal-1"])
def test_a_dead_sensor_is_inconclusive_with_a_model_as_without(name, kind):
    signal, words = DEAD[kind]
    dead = Recording(signal, 12_000, rpm=1800, orders="6205")
    found, without = load_model(STORED / name).predict(dead), diagnose(dead)
    assert (found.verdict, found.faults, found.caveat) == (without.verdict, [], without.reason)
    assert (found.verdict, words in found.caveat) == ("inconclusive", True)
    assert sum(found.probabilities.values()) == pytest.approx(1)
    assert Finding("a.wav", dead, found).describe().startswith(f"inconclusive: {found.caveat}")


def test_one_dead_window_withholds_the_verdict(folder):
    signal = lookalike_signal(PAPERS_FILES[3], seconds=2)
    signal[5000:5600] = 0
    found = load_model(folder).predict(Recording(signal, 12_000))
    assert (found.verdict, "drops out" in found.caveat) == ("inconclusive", True)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("fs", [11_999.99, 12_000.01, 11_995])
def test_a_clock_that_is_slightly_off_changes_nothing(fs):
    model = load_model(STORED / "model-1")
    exact, near = (model.predict(Recording(tone_in_noise(3), rate)) for rate in (12_000, fs))
    assert (near.caveat, near.probabilities) == (None, exact.probabilities)


def test_a_rate_that_is_really_too_low_withholds_the_verdict():
    with pytest.warns(UserWarning, match="lacks part of the band"):
        found = load_model(STORED / "model-1").predict(Recording(tone_in_noise(3), 11_900))
    assert "lacks part of the band" in found.caveat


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
    describe(folder, checksum=hash_json(description))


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
