"""Other people's files, each against an independent reading or what is known of it."""

import os
from pathlib import Path

import numpy as np
import pytest
from scipy.io import loadmat

from bearingdx.errors import InputError
from bearingdx.readers.front import read, read_channels
from bearingdx.readers.text.lvm import ShortFileWarning

FORMATS = {
    "binary-58b.uff",
    "catman-time-history.uff",
    "decimal-commas.lvm",
    "empty-fields.lvm",
    "scaled-channels.tdms",
    "spectrum-not-a-waveform.uff",
}


def files(name):
    if not os.environ.get("BEARINGDX_TEST_DATA"):
        pytest.skip(f"set BEARINGDX_TEST_DATA to a folder that holds {name}/ to test on real data")
    folder = Path(os.environ["BEARINGDX_TEST_DATA"]) / name
    found = sorted(path for path in folder.rglob("*") if path.is_file())
    assert found
    return found


def sample(name):
    return next(path for path in files("formats") if path.name == name)


def test_cwru():
    for path in files("cwru"):
        variables = loadmat(path, squeeze_me=True)
        channels = {channel.name: channel for channel in read_channels(path)}
        signals = [name for name in variables if name.endswith("_time")]
        assert signals
        for name in signals:
            channel, rpm = channels[name], variables.get(f"{name.split('_')[0]}RPM")
            assert np.array_equal(channel.signal, variables[name]), path
            assert (channel.fs, channel.rpm, channel.problem) == (None, rpm, None), path


def test_mfpt():
    for path in files("mfpt"):
        got, bearing = read(path), loadmat(path, simplify_cells=True)["bearing"]
        assert np.array_equal(got.signal, bearing["gs"]), path
        assert (got.fs, got.rpm) == (bearing["sr"], 60 * float(bearing["rate"])), path


def test_xjtu_sy():
    for path in files("xjtu_sy"):
        channels = read_channels(path)
        assert [(c.name, c.fs, c.problem) for c in channels] == [
            ("Horizontal_vibration_signals", None, None),
            ("Vertical_vibration_signals", None, None),
        ]
        expected = np.loadtxt(path, delimiter=",", skiprows=1).T
        assert np.array_equal([channel.signal for channel in channels], expected), path


def test_ims():
    for path in files("ims"):
        channels = read_channels(path)
        assert [(c.fs, c.problem) for c in channels] == [(None, None)] * 4, path
        assert np.array_equal([channel.signal for channel in channels], np.loadtxt(path).T), path


def test_every_sample_of_a_format_has_its_test_below():
    assert {path.name for path in files("formats")} == FORMATS


def test_binary_uff():
    path = sample("binary-58b.uff")
    got, body = read(path), path.read_bytes().split(b"\n", 13)[13]
    assert (got.fs, got.unit) == (65536, "Pa")
    np.testing.assert_array_equal(got.signal, np.frombuffer(body, "<f4", 79292))


def test_text_uff():
    path = sample("catman-time-history.uff")
    got, body = read(path), path.read_bytes().split(b"\n", 13)[13]
    assert (got.fs, got.unit) == (20000, "m/s2")
    np.testing.assert_array_equal(got.signal, [float(word) for word in body.split()[:13]])


def test_spectrum_uff():
    with pytest.raises(InputError, match="is a spectrum, not a waveform"):
        read(sample("spectrum-not-a-waveform.uff"), fs=1000)


def test_lvm_with_decimal_commas():
    path = sample("decimal-commas.lvm")
    got, rows = read(path, channel="response"), path.read_text().replace(",", ".").splitlines()
    assert (got.fs, got.unit) == (25600, "m/s2")
    np.testing.assert_array_equal(got.signal, np.loadtxt(rows[23:])[:, 1])


def test_lvm_with_empty_fields():
    path = sample("empty-fields.lvm")
    with pytest.warns(ShortFileWarning, match="7 of the 100 rows"):
        channels = read_channels(path)
    assert ["are empty" in (c.problem or "") for c in channels] == [0, 0, 1, 1, 1, 1, 0]
    good = [channel for channel in channels if not channel.problem]
    assert {channel.fs for channel in good} == {1000}
    np.testing.assert_array_equal([c.signal for c in good], np.loadtxt(path, skiprows=23).T[1:])


def test_scaled_tdms():
    path = sample("scaled-channels.tdms")
    channels = read_channels(path)
    assert [(c.fs, c.unit, c.problem) for c in channels] == [(50000, "V", None)] * 7
    # The file holds seven interleaved 16-bit channels, with 10 V at full scale.
    counts = np.round(np.stack([c.signal for c in channels], 1) * 32767 / 10).astype("<i2")
    assert counts.shape == (2000, 7)
    assert counts.tobytes() in path.read_bytes()
