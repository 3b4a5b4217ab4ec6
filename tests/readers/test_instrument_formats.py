"""What is particular to audio, TDMS, UFF, LVM, NumPy and Parquet files."""

import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from bearingdx.errors import InputError
from bearingdx.readers.front import read, read_channels
from bearingdx.readers.text.lvm import ShortFileWarning
from tests.readers.binary_variants import (
    FS,
    VARIANTS,
    lvm_text,
    npy,
    npz,
    parquet,
    raw,
    sound,
    tdms,
    uff_function,
    vibration,
)

X, Y = vibration(), vibration(seed=1)
WITH_GAP = np.delete(np.arange(610), range(300, 310)) / FS


class Trap:
    """Leaves a file behind if it is ever unpickled."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


@pytest.mark.parametrize("name", VARIANTS)
def test_a_truncated_file_is_named_as_such(name, tmp_path):
    path = VARIANTS[name](tmp_path, X, FS)
    with pytest.raises(InputError, match=r": .*truncated"):
        read(raw(path, path.read_bytes()[:-101]), fs=FS)


def test_audio_channels_keep_their_order(tmp_path):
    path = sound(tmp_path / "a.wav", np.stack([X, Y], 1), FS)
    np.testing.assert_array_equal(read(path, channel=2).signal, Y)


def test_a_wav_that_was_never_closed_is_named_and_a_streamed_one_is_read(tmp_path):
    path = sound(tmp_path / "a.wav", X, FS)
    head, samples = path.read_bytes()[:40], path.read_bytes()[44:]
    np.testing.assert_array_equal(read(raw(path, head + b"\xff" * 4 + samples)).signal, X)
    with pytest.raises(InputError, match="never closed"):
        read(raw(path, head + bytes(4) + samples))


def test_lossy_audio_is_refused(tmp_path):
    with pytest.raises(InputError, match="lossy"):
        read(sound(tmp_path / "a.wav", X, FS, subtype="IMA_ADPCM"))


def test_tdms_channels_have_their_own_rates_and_units(tmp_path):
    fast = {"wf_increment": 1 / 48828.125, "unit_string": "m/s^2", "RPM": 1500}
    slow = {"wf_increment": 0.5, "wf_xunit_string": "ms"}
    untimed = {"wf_increment": 1.0}
    segment = [("a", "x", X, fast), ("b", "x", Y, slow), ("b", "y", -Y, untimed)]
    channels = read_channels(tdms(tmp_path / "a.tdms", segment))
    assert [(c.name, c.fs, c.rpm, c.unit) for c in channels] == [
        ("a/x", 48828.125, 1500, "m/s2"),
        ("b/x", 2000, None, None),
        ("b/y", None, None, None),
    ]


@pytest.mark.parametrize(
    ("properties", "message"),
    [
        ({"wf_xname": "Frequency", "wf_increment": 0.5}, "is a spectrum"),
        ({"NI_Number_Of_Scales": 1, "NI_Scale[0]_Scale_Type": "Odd"}, "Unsupported scale type"),
        ({"NI_Number_Of_Scales": 2**30}, "more than 100 scales"),
    ],
)
def test_tdms_that_is_no_scaled_waveform_is_refused_quietly(properties, message, tmp_path, caplog):
    with pytest.raises(InputError, match=message):
        read(tdms(tmp_path / "a.tdms", [("g", "x", X, properties)]), fs=FS)
    assert not caplog.records


def test_a_stale_tdms_index_is_not_trusted(tmp_path):
    raw(tmp_path / "a.tdms_index", b"stale" * 20)
    np.testing.assert_array_equal(read(VARIANTS["tdms scaled"](tmp_path, X, FS)).signal, X)


def test_uff_functions_are_channels_and_a_spectrum_among_them_is_named(tmp_path):
    functions = [
        uff_function(X, FS, note="Speed: 1500 rpm"),
        uff_function(Y, 2000, binary=True),
        uff_function(Y, 1, name="power", kind=9),
    ]
    first, second, third = read_channels(raw(tmp_path / "a.uff", b"".join(functions)))
    assert (first.name, first.fs, first.rpm, first.unit) == ("accel 1", FS, 1500, "g")
    assert (second.name, second.fs, second.problem) == ("accel 2", 2000, None)
    assert "spectrum" in third.problem


@pytest.mark.parametrize("ending", [b"", b"\n", b"\r\n"])
def test_a_binary_uff_may_end_its_samples_with_a_line_break(ending, tmp_path):
    content = uff_function(Y, 2000, binary=True).removesuffix(b"    -1\n") + ending + b"    -1\n"
    np.testing.assert_array_equal(read(raw(tmp_path / "a.uff", content)).signal, Y)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (uff_function(X, FS, times=WITH_GAP), "gap at sample 301"),
        (uff_function(X, FS, kind=7), "no waveform over time"),
        (uff_function(X, FS).replace(b"   600", b"   700"), "holds 600 of 700"),
        (uff_function(X, FS) + b"    -1\n", "truncated"),
        (uff_function(X, FS) + uff_function(Y, FS)[:2000], "truncated"),
        (b"    -1\n   164\nunits\n    -1\n", "no time signal"),
    ],
    ids=range(6),
)
def test_what_is_wrong_with_a_uff_is_named(content, message, tmp_path):
    with pytest.raises(InputError, match=message):
        read(raw(tmp_path / "a.uff", content))


@pytest.mark.parametrize("axes", ["No", "One", "Multi"])
def test_lvm_channels_may_differ_in_length(axes, tmp_path):
    path = raw(tmp_path / "a.lvm", lvm_text([(0, {"x": X, "y": Y[:400]})], FS, axes=axes))
    first, second = read_channels(path)
    assert [(c.fs, c.unit, c.problem) for c in (first, second)] == [(FS, "g", None)] * 2
    np.testing.assert_array_equal(second.signal, Y[:400])


def test_lvm_segments_with_a_pause_between_them_stay_apart(tmp_path):
    path = raw(tmp_path / "a.lvm", lvm_text([(0, {"x": X}), (5, {"x": Y})], FS))
    assert [channel.name for channel in read_channels(path)] == ["x segment 1", "x segment 2"]
    np.testing.assert_array_equal(read(path, channel=2).signal, Y)


def test_lvm_empty_fields_and_spectra_are_named(tmp_path):
    holed = np.where(np.arange(600) == 9, np.nan, X)
    with pytest.raises(InputError, match=r"empty field.* first in row 10"):
        read(raw(tmp_path / "a.lvm", lvm_text([(0, {"x": holed})], FS)))
    with pytest.raises(InputError, match="is a spectrum"):
        read(raw(tmp_path / "a.lvm", lvm_text([(0, {"x": X})], 2, over="Frequency")))


def test_an_lvm_cut_between_rows_is_named(tmp_path):
    def cut(headings):
        lines = lvm_text([(0, {"x": X})], FS, headings=headings).splitlines(keepends=True)
        return raw(tmp_path / "a.lvm", b"".join(lines[:-100]))

    with pytest.raises(InputError, match="holds 500 of the 600 rows"):
        read(cut("Yes"))
    with pytest.warns(ShortFileWarning, match="holds 500 of the 600 rows"):
        np.testing.assert_array_equal(read(cut("No")).signal, X[:500])


def test_nothing_is_unpickled(tmp_path):
    trap = Trap(tmp_path / "sprung")
    lvm = VARIANTS["lvm"](tmp_path, X, FS)
    raw(tmp_path / "a.lvm.pkl", pickle.dumps(trap))
    read(lvm)
    read(npz(tmp_path / "a.npz", x=X, fs=FS, notes=np.array(trap)))
    with pytest.raises(InputError, match="pickled"):
        read(npy(tmp_path / "a.npy", np.array(trap)), fs=FS)
    assert not trap.path.exists()


def test_arrays_appended_to_an_npy_are_not_dropped_silently(tmp_path):
    path = npy(tmp_path / "a.npy", X)
    with pytest.raises(InputError, match="several arrays"):
        read(raw(path, path.read_bytes() * 2), fs=FS)


def test_a_data_frames_attributes_and_index_are_understood(tmp_path):
    frame = pd.DataFrame({"x": X}, index=pd.Index(np.arange(600) / FS, name="time"))
    frame.attrs = {"rpm": 1500, "unit": "g"}
    frame.to_parquet(tmp_path / "a.parquet")
    got = read(tmp_path / "a.parquet")
    assert (got.fs, got.rpm, got.unit) == (FS, 1500, "g")


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"x": [1, 5, None, 2]}, "NaN .* first at sample 3"),
        ({"time": WITH_GAP, "x": X}, "gap"),
        ({"x": [list(X)]}, "one sample in each row"),
    ],
)
def test_what_is_wrong_with_a_parquet_table_is_named(columns, message, tmp_path):
    with pytest.raises(InputError, match=message):
        read(parquet(tmp_path / "a.parquet", columns), fs=FS)
