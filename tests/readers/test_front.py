import gzip
import io
import os
import pickle
import subprocess
import sys
import zipfile

import numpy as np
import pytest

from bearingdx.errors import InputError
from bearingdx.readers import channel as limits
from bearingdx.readers.channel import Channel, NotARecordingError
from bearingdx.readers.front import FileOverridesWarning, choose_channel, read, read_channels
from tests.readers.binary_variants import FS, VARIANTS, npy, npz, raw, vibration

X = vibration()
NAMES = ["X105_DE_time", "X105_FE_time", "Horizontal_vibration_signals", "time", "ch 1", "Ch 1"]
CHANNELS = [Channel(name, X, unit="g") for name in NAMES]


@pytest.mark.parametrize(
    ("wanted", "place"),
    [
        ("DE", 0),
        ("x105_fe_TIME", 1),
        ("fe_time", 1),
        ("horizontal", 2),
        ("TIME", 3),
        ("Ch 1", 5),
        ("time [g]", 3),
        (1, 0),
        ("1", 0),
        (np.int64(6), 5),
    ],
)
def test_a_channel_is_chosen_by_name_part_or_position(wanted, place):
    assert choose_channel("a", CHANNELS, wanted) is CHANNELS[place]


@pytest.mark.parametrize("wanted", [None, "horiz", "", 0, 7, -1, "0", True, "time [mm/s]"])
def test_without_a_fitting_choice_all_channels_are_listed(wanted):
    with pytest.raises(InputError, match=r"^a: .*--channel.*1 'X105_DE_time', 2 .* 6 'Ch 1'$"):
        choose_channel("a", CHANNELS, wanted)


def test_an_ambiguous_choice_lists_what_fits():
    with pytest.raises(InputError, match=r"2 channels fit 'x105'.*2 'X105_FE_time'$"):
        choose_channel("a", CHANNELS, "x105")


def test_a_damaged_channel_is_named_and_no_other_takes_its_place(tmp_path):
    damaged = np.where(np.arange(600) == 41, np.inf, X)
    path = npz(tmp_path / "a.npz", good=X, bad=damaged, fs=FS)
    with pytest.raises(InputError, match="holds 2 channels"):
        read(path)
    with pytest.raises(InputError, match=r"'bad' has NaN or infinity in 1 of 600 .* sample 42"):
        read(path, channel="bad")
    np.testing.assert_array_equal(read(path, channel="good").signal, X)


def test_complex_values_are_named(tmp_path):
    with pytest.raises(InputError, match="complex values, as a spectrum"):
        read(npy(tmp_path / "a.npy", np.fft.rfft(X)), fs=FS)


def test_integers_become_floats_of_the_same_value(tmp_path):
    counts = (X * 2**30).astype("i4") + 1
    signal = read(npy(tmp_path / "a.npy", counts), fs=FS).signal
    assert signal.dtype == np.float64
    np.testing.assert_array_equal(signal, counts)


def test_arguments_apply_where_the_file_is_silent(tmp_path):
    path = npy(tmp_path / "a.npy", X)
    got = read(str(path), fs=100, rpm=1500, unit="m/s²")
    assert (got.name, got.fs, got.rpm, got.unit) == (str(path), 100, 1500, "m/s2")
    with pytest.raises(InputError, match=r"--fs, or fs="):
        read(path)


@pytest.mark.parametrize("given", [{"fs": FS * 1.002}, {"rpm": 900}, {"unit": "mm/s"}])
def test_the_file_wins_with_a_warning(given, tmp_path):
    path = npz(tmp_path / "a.npz", x=X, fs=FS, rpm=1500, unit="g")
    with pytest.warns(FileOverridesWarning, match=f"states {next(iter(given))} ="):
        got = read(path, **given)
    assert (got.fs, got.rpm, got.unit) == (FS, 1500, "g")


@pytest.mark.filterwarnings("error")
def test_arguments_that_agree_bring_no_warning(tmp_path):
    path = npz(tmp_path / "a.npz", x=X, fs=FS, unit="g")
    assert read(path, fs=FS * 1.0005, unit="G").fs == FS


@pytest.mark.parametrize("fs", [0, -1, np.nan, np.inf, "12k", True])
def test_an_impossible_rate_is_refused(fs, tmp_path):
    with pytest.raises(InputError, match="fs must be a number above 0"):
        read(npy(tmp_path / "a.npy", X), fs=fs)


def zipped(member):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(member, "1\n2\n")
    return content.getvalue()


OTHERS = {
    "picture": b"\x89PNG\r\n\x1a\n" + bytes(40),
    "PDF": b"%PDF-1.7\n1 0 obj\n",
    "Word document": zipped("word/document.xml"),
    "a Word": b"\xd0\xcf\x11\xe0" + "WordDocument".encode("utf-16-le"),
    "archive": zipped("a.csv"),
    "unpack it": gzip.compress(b"1\n2\n"),
    "program": b"\x7fELF" + bytes(40),
    "macOS": b"\x00\x00\x00\x01Bud1" + bytes(40),
    "pickle": pickle.dumps(X),
    "no known format": np.random.default_rng(0).bytes(2000),
}


@pytest.mark.parametrize("what", OTHERS)
def test_other_files_are_told_from_damaged_recordings(what, tmp_path):
    with pytest.raises(NotARecordingError, match=what):
        read_channels(raw(tmp_path / "a.dat", OTHERS[what]))


@pytest.mark.parametrize("content", [b"RIF", bytes(2000), b"<html>Not found</html>"])
def test_a_ruined_recording_does_not_pass_for_a_stray_file(content, tmp_path):
    with pytest.raises(InputError, match="does not begin as WAV files do") as caught:
        read_channels(raw(tmp_path / "a.wav", content))
    assert not isinstance(caught.value, NotARecordingError)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda path: None, "no such file"),
        (lambda path: path.mkdir(), "is a folder"),
        (lambda path: path.touch(), "is empty"),
        (lambda path: os.mkfifo(path), "is a pipe"),
        (lambda path: os.truncate(raw(path, b"1"), limits.MAX_BYTES + 1), "limit is 2,000,000,000"),
    ],
)
def test_what_is_no_readable_file_is_named(make, message, tmp_path):
    make(tmp_path / "a.csv")
    with pytest.raises(InputError, match=message):
        read_channels(tmp_path / "a.csv")


@pytest.mark.parametrize(
    ("name", "loader"),
    [
        ("mat 4", "scipy.io.loadmat"),
        ("mat 7 nested", "scipy.io.loadmat"),
        ("mat 7.3", "bearingdx.readers.binary.matlab73._load"),
        ("flac", "soundfile.SoundFile.read"),
        ("tdms scaled", "nptdms.TdmsFile.read"),
        ("npy records", "numpy.lib.format.read_array"),
        ("npz compressed", "numpy.lib.format.read_array"),
        ("parquet", "pyarrow.parquet.ParquetFile.read"),
    ],
)
def test_too_many_samples_are_refused_before_they_are_loaded(name, loader, tmp_path, monkeypatch):
    path = VARIANTS[name](tmp_path, X, FS)
    monkeypatch.setattr(limits, "MAX_SAMPLES", 599)
    monkeypatch.setattr(loader, lambda *_, **__: pytest.fail("the samples were loaded"))
    with pytest.raises(InputError, match="the limit is 599"):
        read(path)


@pytest.mark.parametrize("name", ["uff 58", "lvm"])
def test_the_formats_that_need_most_memory_have_a_lower_limit(name, tmp_path):
    path = VARIANTS[name](tmp_path, X, FS)
    os.truncate(path, limits.MAX_PARSED_BYTES + 1)
    with pytest.raises(InputError, match="the limit is 250,000,000"):
        read(path)


def test_reading_a_wav_imports_no_other_formats_library(tmp_path):
    code = (
        "import sys; from bearingdx.readers.front import read; read(sys.argv[1]); "
        "print(*{'pandas', 'h5py', 'pyarrow', 'scipy.io', 'nptdms', 'soundfile'} & {*sys.modules})"
    )
    command = [sys.executable, "-c", code, VARIANTS["wav 16"](tmp_path, X, FS)]
    assert subprocess.check_output(command, text=True).split() == ["soundfile"]


def test_an_impossible_speed_does_not_block_the_signal(tmp_path):
    np.savez(tmp_path / "a.npz", x=np.sin(np.arange(100)), fs=1000, rpm=2e6)
    assert read(tmp_path / "a.npz", rpm=1500).rpm == 1500
