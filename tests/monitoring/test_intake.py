import hashlib
import os
import random
import shutil
from pathlib import Path

import numpy as np
import pytest

import bearingdx
from bearingdx.diagnosis.files import Examiner
from bearingdx.monitoring import history, intake
from tests.monitoring.inboxes import SETTINGS, Site, record, signal_of, write


@pytest.fixture
def examined(monkeypatch):
    names, examine = [], Examiner.examine
    monkeypatch.setattr(
        Examiner,
        "examine",
        lambda self, path, **k: names.append(path.name) or examine(self, path, **k),
    )
    return names


def text_of(signal):
    return "".join(f"{sample:.5f}\n" for sample in signal)


def passed_over(fleet, kind):
    return {name: cause for _, cause, names in fleet.passed_over(kind) for name in names}


def test_whatever_happens_to_the_files_each_content_is_diagnosed_once(site, examined, monkeypatch):
    monkeypatch.setattr(history, "ROWS_PER_FILE", 4)
    rng, contents = random.Random(0), set()
    for step in range(15):
        for action in rng.choices(["write", "write", "copy", "rename", "delete", "forget"], k=3):
            target, old = site.inbox / f"{rng.randrange(6)}.npy", sorted(site.inbox.glob("*.npy"))
            source = rng.choice(old) if old else None
            if action == "write" or not source:
                record(target, "stopped", rng.randrange(40))
            elif action == "copy":
                write(target, source.read_bytes())
            elif action == "rename":
                source.rename(target)
            elif action == "delete":
                source.unlink()
            else:
                shutil.rmtree(site.out / ".seen", ignore_errors=True)
        contents |= {hashlib.sha256(p.read_bytes()).hexdigest() for p in site.inbox.glob("*.npy")}
        site.round()
        assert sorted(site.rows.sha256) == sorted(contents), step
    assert len(examined) == len(contents) > 8
    assert len(list((site.out / "history").iterdir())) > 2


def test_the_inbox_is_left_as_it_is_and_unchanged_files_are_not_opened(site, examined, monkeypatch):
    def snapshot():
        return {path: path.stat().st_ctime_ns for path in (site.inbox, *site.inbox.rglob("*"))}

    site.days("pump", ["healthy"])
    write(site.inbox / "pump/cut.npy", b"\x93NUMPY")
    before = snapshot()
    first = site.round()
    monkeypatch.delattr(intake, "hash_file")
    second = site.round()
    assert len(examined) == 2
    assert list(passed_over(first, "bad")) == ["cut.npy"]
    assert passed_over(second, "bad") == passed_over(first, "bad")
    assert snapshot() == before


def test_a_logger_that_keeps_name_size_and_date_still_gets_a_new_row(site):
    for seed in (1, 2):
        os.utime(record(site.inbox / "latest.npy", "healthy", seed), (10**9, 10**9))
        site.round()
    assert list(site.rows.time_source) == ["modified"] * 2
    assert list(site.rows.rms) == pytest.approx([signal_of("healthy", s).std() for s in (1, 2)])


def test_a_fresh_file_is_waited_for_and_a_growing_one_is_left_for_later(site, monkeypatch):
    write(site.inbox / "asset.yaml", f"{SETTINGS}settle_seconds: 600")
    text = text_of(signal_of("outer", 1))
    record(site.inbox / "copied.npy", "healthy", 1)
    write(site.inbox / "growing.csv", text[:900])
    write(site.inbox / "next.csv.part", text)
    monkeypatch.setattr(intake.time, "sleep", lambda _: write(site.inbox / "growing.csv", text))
    fleet = site.round()
    assert list(passed_over(fleet, "waiting")) == ["growing.csv", "next.csv.part"]
    assert (list(site.rows.file), fleet.troubled) == (["copied.npy"], False)
    monkeypatch.setattr(intake.time, "sleep", lambda _: None)
    site.round()
    assert list(site.rows.file) == ["copied.npy", "growing.csv"]


def test_half_a_recording_gives_way_to_the_whole(site):
    signal = signal_of("outer", 1)
    for samples in (3000, signal.size):
        write(site.inbox / "a.csv", text_of(signal[:samples]))
        site.round()
    assert list(site.rows.verdict) == ["fault"]


def test_a_file_that_changes_while_it_is_read_gets_no_row(site, monkeypatch):
    path, examine = record(site.inbox / "a.npy", "healthy", 1), Examiner.examine
    monkeypatch.setattr(
        Examiner, "examine", lambda self, _, **k: examine(self, record(path, "outer", 2), **k)
    )
    assert list(passed_over(site.round(), "waiting")) == ["a.npy"]
    assert site.rows.empty


def test_bad_files_and_assets_stop_no_others_and_are_diagnosed_once_mended(tmp_path):
    site = Site(tmp_path, "")
    for asset in ("good", "no file", "no rate"):
        site.days(asset, ["healthy"])
    write(site.inbox / "good/asset.yaml", SETTINGS)
    write(site.inbox / "no rate/asset.yaml", "rpm: 1800\nbearing: 6205")
    cut = write(site.inbox / "good/cut.npy", b"\x93NUMPY")
    stamped = write(site.inbox / "good/2024.01.02.03.04.05", "Sensor fault\nNo data\n")
    write(site.inbox / "good/notes.txt", "Greased on Monday.\nAsk about the coupling.\n")
    os.mkfifo(pipe := site.inbox / "good/pipe")
    fleet = site.round()
    bad = passed_over(fleet, "bad")
    assert set(bad) == {"cut.npy", stamped.name, "pipe", "2024-03-01_12-00.npy"}
    assert "truncated" in bad["cut.npy"]
    assert "`fs:` in asset.yaml" in bad["2024-03-01_12-00.npy"]
    assert list(passed_over(fleet, "left out")) == ["notes.txt"]
    assert list(site.rows.asset) == ["good"]
    assert [asset.name for asset, _, _ in fleet.passed_over("bad")][-2:] == ["no file", "no rate"]

    record(cut, "healthy", 2)
    pipe.unlink()
    stamped.unlink()
    for asset in ("no file", "no rate"):
        write(site.inbox / asset / "asset.yaml", SETTINGS)
    fleet = site.round()
    assert (fleet.diagnosed, fleet.troubled, len(site.rows)) == (3, False, 4)


def test_new_settings_revisit_what_was_inconclusive_and_the_rest_only_on_request(site):
    site.days("pump", ["healthy", "outer"])
    site.round(rpm=18)
    assert list(site.rows.verdict) == ["inconclusive"] * 2
    site.round()
    assert list(site.rows.verdict) == ["healthy", "fault"]
    before = list(site.rows.velocity_rms)
    fleet = site.round(unit="m/s2")
    assert (fleet.diagnosed, list(site.rows.velocity_rms)) == (0, before)
    assert "other settings than today's: 2" in fleet.describe()
    assert not site.round(unit="m/s2", redo=True).remarks()
    assert list(site.rows.velocity_rms) == pytest.approx(np.divide(before, 9.80665))


def test_a_model_gives_the_label_and_the_confidence(tmp_path):
    site = Site(tmp_path, "fs: 12000\nmodel: ../model")
    shutil.copytree(Path(__file__).parents[1] / "stored/model-1", tmp_path / "model")
    path = record(site.inbox / "pump/a.npy", "outer", 1)
    site.round()
    expected = bearingdx.load_model(tmp_path / "model").predict(bearingdx.read(path, fs=12_000))
    (row,) = site.rows.itertuples()
    assert (row.label, row.confidence) == (expected.label, expected.confidence)
    assert row.verdict == expected.verdict
    assert np.isnan([row.outer_score, row.velocity_rms]).all()
