import hashlib
import shutil
import socket
import threading
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pooch
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.io import savemat

from bearingdx import InputError
from bearingdx.datasets import cwru
from bearingdx.datasets.options import CwruOptions
from tests.workspaces import PAPERS_FILES, lookalike_signal, write_cwru_lookalike


def read(source=None, **options):
    dataset = CwruOptions(source=source and str(source), **options).make(Path())
    return {recording.name: recording for recording in dataset.recordings(0)}


def test_the_default_is_the_papers_ten_files_at_their_true_rates(source):
    recordings = read(source)
    assert list(recordings) == [
        f"{n}.mat" for n in (97, 105, 118, 130, 169, 185, 197, 209, 222, 234)
    ]
    assert len({recording.label for recording in recordings.values()}) == 10
    assert [recording.fs for recording in recordings.values()] == [48_000] + [12_000] * 9
    assert not any(recording.as_published for recording in recordings.values())


def test_the_real_files_match_their_checksums(real_cwru):
    recordings = read(
        real_cwru, loads=[0, 1, 2, 3], sizes=[7, 14, 21, 28], healthy=False, label_by="fault"
    )
    assert len(recordings) == 44
    assert all(recording.as_published for recording in recordings.values())
    assert {recording.label for recording in recordings.values()} == {"inner", "outer", "ball"}


def test_files_are_found_in_subfolders_and_in_capitals(source):
    (source / "12k").mkdir()
    (source / "105.mat").rename(source / "12k" / "105.MAT")
    assert read(source)["105.mat"].label == "inner_007"


def test_the_variable_is_picked_by_name(source):
    savemat(
        source / "105.mat",
        {"X104_DE_time": np.zeros(9), "X105_FE_time": np.zeros(9), "X105_DE_time": np.ones(9)},
    )
    assert read(source)["105.mat"].signal.tolist() == [1] * 9


def two_differing_copies(source):
    (source / "old").mkdir()
    shutil.copy(source / "118.mat", source / "old" / "105.mat")


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda s: (s / "105.mat").unlink(), "lacks 105.mat. Fetch each from https://"),
        (
            lambda s: (s / "105.mat").write_text("<html>"),
            "105.mat: does not begin as MATLAB files do",
        ),
        (
            lambda s: savemat(s / "105.mat", {"x": [1, 2]}),
            "105.mat: has no variable X105_DE_time; it holds x",
        ),
        (
            lambda s: savemat(s / "105.mat", {"X105_DE_time": np.ones((9, 2))}),
            r"105.mat: has no variable X105_DE_time; it holds X105_DE_time\[1\], ",
        ),
        (lambda s: savemat(s / "105.mat", {"X105_DE_time": []}), "105.mat: holds no signal"),
        (
            lambda s: shutil.copy(s / "118.mat", s / "105.mat"),
            "105.mat: should hold inner_007.* duplicate of 118.mat",
        ),
        (two_differing_copies, "105.mat and .*105.mat differ"),
        (shutil.rmtree, "must be a folder"),
    ],
)
def test_a_bad_source_is_named(source, spoil, message):
    spoil(source)
    with pytest.raises(InputError, match=message):
        read(source)


def test_a_file_meets_the_readers_limits(source, monkeypatch):
    monkeypatch.setattr("bearingdx.readers.channel.MAX_SAMPLES", 1000)
    with pytest.raises(InputError, match=r"97\.mat: declares 48,0\d\d values or more"):
        read(source)


@given(share=st.floats(0, 0.999))
def test_a_truncated_file_is_refused(tmp_path_factory, share):
    path = write_cwru_lookalike(tmp_path_factory.getbasetemp() / "truncated") / "97.mat"
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    with pytest.raises(InputError, match=r"97\.mat"):
        read(path.parent)


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(pooch, "os_cache", lambda name: tmp_path / "cache")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return tmp_path / "cache" / "cwru"


@pytest.fixture
def publisher(source, monkeypatch):
    """Serves the generated files on loopback, with the catalogue's checksums changed to fit."""
    entries = [
        replace(e, sha256=hashlib.sha256((source / e.name).read_bytes()).hexdigest())
        for e in PAPERS_FILES
    ]
    monkeypatch.setattr(cwru, "catalogue", lambda: entries)
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=source)
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def test_downloads_once_and_again_only_if_damaged(publisher, cache, source):
    recordings = read(url=publisher)
    np.testing.assert_array_equal(recordings["105.mat"].signal, lookalike_signal(PAPERS_FILES[1]))
    assert all(recording.as_published for recording in recordings.values())

    (source / "97.mat").unlink()
    (cache / "105.mat").write_bytes(b"damaged")
    assert read(url=publisher)["105.mat"].as_published


def test_a_download_with_the_wrong_checksum_is_refused_and_not_kept(publisher, cache, source):
    shutil.copy(source / "118.mat", source / "105.mat")
    with pytest.raises(
        InputError, match=r"105\.mat could not be downloaded: it does not match its checksum"
    ):
        read(url=publisher)
    assert [path.name for path in cache.iterdir()] == ["97.mat"]


def test_offline_it_says_what_to_fetch_and_where_to_put_it(cache):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unused.getsockname()[1]}/"
        with pytest.raises(InputError) as error:
            read(url=url)
    assert all(f"{url}{entry.name}" in str(error.value) for entry in PAPERS_FILES)
    assert f"put them in {cache}" in str(error.value)
