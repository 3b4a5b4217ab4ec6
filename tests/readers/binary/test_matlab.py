import struct
from pathlib import Path

import h5py
import numpy as np
import pytest
import scipy.io

from bearingdx.errors import InputError
from bearingdx.readers.binary.matlab_layout import check_layout
from bearingdx.readers.front import read, read_channels
from tests.readers.binary_variants import FS, mat, mat73, raw, vibration

X, Y = vibration(), vibration(seed=1)
both_versions = pytest.mark.parametrize("write", [mat, mat73])


def described(path):
    return {c.name: (c.fs, c.rpm, c.unit) for c in read_channels(path)}


@both_versions
@pytest.mark.parametrize("axis", [0, 1])
def test_a_matrix_holds_channels_either_way_round(write, axis, tmp_path):
    first, second = read_channels(write(tmp_path / "a.mat", {"data": np.stack([X, Y], axis)}))
    assert (first.name, second.name) == ("data[1]", "data[2]")
    np.testing.assert_array_equal([first.signal, second.signal], [X, Y])


@pytest.mark.parametrize("shape", [(100, 200), (40, 40), (3, 4, 100)])
def test_an_array_without_an_evident_time_axis_is_refused(shape, tmp_path):
    data = np.random.default_rng(0).normal(size=shape)
    with pytest.raises(InputError, match="time cannot be told from channels"):
        read(mat(tmp_path / "a.mat", {"data": data}), fs=FS)


@both_versions
def test_each_signal_takes_the_facts_nearest_to_it(write, tmp_path):
    variables = {"a": {"x": X, "fs": 1000.0, "unit": "g"}, "b": {"x": Y}, "fs": 500.0, "rpm": 900.0}
    path = write(tmp_path / "a.mat", variables)
    assert described(path) == {"a.x": (1000, 900, "g"), "b.x": (500, 900, None)}


def test_each_struct_is_timed_by_its_own_axis(tmp_path):
    n = np.arange(600)
    path = mat(tmp_path / "a.mat", {"a": {"x": X, "t": n / 2000}, "b": {"x": Y, "t": n / 4000}})
    assert described(path) == {"a.x": (2000, None, None), "b.x": (4000, None, None)}


def test_a_rate_that_its_time_axis_contradicts_is_refused(tmp_path):
    with pytest.raises(InputError, match="rate of 4000 Hz, but its times give 2000"):
        read(mat(tmp_path / "a.mat", {"x": X, "t": np.arange(600) / 2000, "fs": 4000}))


def test_recordings_that_share_a_file_keep_their_own_speeds(tmp_path):
    variables = {"X098_DE_time": X, "X099_DE_time": Y, "X100_DE_time": -Y}
    path = mat(tmp_path / "99.mat", variables | {"X097RPM": 1796, "X098RPM": 1772, "X099RPM": 1700})
    assert [channel.rpm for channel in read_channels(path)] == [1772, 1700, None]


def test_elements_of_struct_arrays_are_numbered_as_in_matlab(tmp_path):
    runs = np.array([(X, 1000), (Y, 2000)], [("x", object), ("fs", object)])

    def add_runs(file):
        for field in ("x", "fs"):
            kept = [
                [file.create_dataset(f"#refs#/{field}{i}", data=np.atleast_2d(value)).ref]
                for i, value in enumerate(runs[field])
            ]
            file.create_dataset(f"run/{field}", data=kept, dtype=h5py.ref_dtype)

    for path in (mat(tmp_path / "a.mat", {"run": runs}), mat73(tmp_path / "b.mat", {}, add_runs)):
        assert described(path) == {"run(1).x": (1000, None, None), "run(2).x": (2000, None, None)}


def test_a_data_type_that_would_crash_scipy_is_refused(tmp_path):
    path = mat(tmp_path / "a.mat", {"x": X})
    doubles = struct.pack("<2I", 9, X.nbytes)
    raw(path, path.read_bytes().replace(doubles, b"\xc8" + doubles[1:]))
    with pytest.raises(InputError, match="is damaged near byte"):
        read_channels(path)


def test_very_many_cells_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("bearingdx.readers.channel.MAX_ITEMS", 10)
    with pytest.raises(InputError, match="more than 10 channels, variables or cells"):
        read_channels(mat(tmp_path / "a.mat", {"x": X, "notes": np.array(["a"] * 11, object)}))


def test_files_that_matlab_itself_wrote_pass_the_layout_check():
    samples = Path(scipy.io.matlab.__file__).parent / "tests" / "data"
    paths = [path for path in samples.glob("*.mat") if path.name.startswith(("test", "some_f"))]
    if not paths:
        pytest.skip("this SciPy was installed without its sample files")
    for path in paths:
        if "hdf5" not in path.name:
            check_layout(path)


@pytest.mark.parametrize("how", ["link", "storage", "virtual"])
def test_version_73_follows_nothing_out_of_the_file(how, tmp_path):
    other = str(mat73(tmp_path / "other.mat", {"x": X}))

    def point_elsewhere(file):
        if how == "link":
            file["x"] = h5py.ExternalLink(other, "x")
        elif how == "storage":
            file.create_dataset("x", (600,), "u1", external=[(other, 0, 600)])
        else:
            layout = h5py.VirtualLayout((600, 1), "f8")
            layout[:] = h5py.VirtualSource(other, "x", (600, 1))
            file.create_virtual_dataset("x", layout)

    with pytest.raises(InputError, match="never followed"):
        read(mat73(tmp_path / "a.mat", {}, point_elsewhere), fs=FS)


def test_version_73_does_not_fill_in_unwritten_parts(tmp_path):
    def write_half(file):
        file.create_dataset("x", (1200,), "f8", chunks=(600,))[:600] = X

    with pytest.raises(InputError, match="never written"):
        read(mat73(tmp_path / "a.mat", {}, write_half), fs=FS)


def test_a_struct_that_holds_itself_is_refused(tmp_path):
    path = mat73(tmp_path / "a.mat", {"s": {}}, lambda file: file["s"].update(again=file["s"]))
    with pytest.raises(InputError, match="nested more than"):
        read_channels(path)


def test_an_object_is_named_with_a_way_out(tmp_path):
    def make_object(file):
        file["x"].attrs.update(MATLAB_class=np.bytes_("timetable"), MATLAB_object_decode=3)

    with pytest.raises(InputError, match="MATLAB timetable object; save its numbers"):
        read(mat73(tmp_path / "a.mat", {"x": X}, make_object), fs=FS)
