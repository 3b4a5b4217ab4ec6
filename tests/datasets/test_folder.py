import json
import os
import shutil

import pandas as pd
import pytest

from bearingdx import InputError
from bearingdx.datasets import folder as module
from bearingdx.datasets.manifest import ManifestRow, read_manifest
from bearingdx.tasks.workspace import sources
from bearingdx.tasks.workspace.init import init_workspace
from bearingdx.validation.confounds import find_confounds
from tests.own_recordings import LABELS, write_label_folders, write_recording
from tests.workspaces import compute, edit

pytestmark = pytest.mark.filterwarnings("ignore:.*notes.txt")


@pytest.fixture
def source(tmp_path):
    return write_label_folders(tmp_path / "source")


@pytest.fixture
def root(tmp_path, source):
    init_workspace(tmp_path / "ws", "folder", source)
    edit(tmp_path / "ws", "segment.window=256")
    return tmp_path / "ws"


def ingested(root):
    compute(root, until="ingest")
    return pd.read_parquet(root / "data/ingest/recordings.parquet").set_index("recording")


def replace_in(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def test_init_drafts_what_the_files_say_and_leaves_the_source_alone(tmp_path, source):
    before = sorted(source.rglob("*"))
    with pytest.warns(UserWarning, match="notes.txt.*left out"):
        init_workspace(tmp_path / "ws", "folder", source)
    rows = {row.file: row for row in read_manifest(tmp_path / "ws/manifest.csv").values()}
    assert len(rows) == 10
    assert rows["内圈/b.npz"] == ManifestRow("内圈/b.npz", "内圈")
    assert "20480 samples, 25600 Hz, m/s2" in (tmp_path / "ws/manifest.csv").read_text("utf-8")
    assert sorted(source.rglob("*")) == before


def test_init_says_what_is_missing_and_the_run_names_every_bad_file(tmp_path, source):
    (source / "healthy/bare.txt").write_text("0.1\n-0.2\n0.3\n0.1\n" * 9)
    (source / "healthy/two.csv").write_text("x,y\n" + "0.1,0.4\n-0.2,0.1\n0.3,-0.5\n" * 9)
    write_recording(source / "loose.csv", "healthy", 9)
    notes = "\n".join(init_workspace(tmp_path / "ws", "folder", source))
    assert "no rate is stated in: healthy/bare.txt" in notes
    assert "label for: loose.csv" in notes
    assert "two.csv: holds 2 channels" in notes
    with pytest.raises(
        InputError, match=r"(?s)bare.txt: .*rate.*two.csv: .*loose.csv: has no label"
    ):
        ingested(tmp_path / "ws")


def test_adding_a_recording_opens_that_recording_alone(root, source, monkeypatch):
    opened = []
    for home, name in ((module, "read"), (sources, "hash_file")):
        honest = getattr(home, name)
        monkeypatch.setattr(
            home, name, lambda path, _f=honest, **k: opened.append(path.name) or _f(path, **k)
        )
    monkeypatch.setattr(sources, "_SETTLED_SECONDS", 0)
    (source / "notes.txt").unlink()
    ingested(root)
    assert len(opened) == 2 * 10 + 1
    opened.clear()
    write_recording(source / "内圈/new.csv", "内圈", 7)
    assert ingested(root).label["内圈/new.csv"] == "内圈"
    assert set(opened) == {"new.csv"}

    reused = json.loads((root / "data/ingest/stamp.json").read_text())
    shutil.rmtree(root / "data")
    ingested(root)
    assert json.loads((root / "data/ingest/stamp.json").read_text()) == reused


def test_a_file_changed_under_its_old_date_or_a_damaged_copy_is_read_again(
    root, source, monkeypatch
):
    monkeypatch.setattr(sources, "_SETTLED_SECONDS", 0)
    table, path = ingested(root), source / "healthy/a.csv"
    stored = [root / "data/ingest" / table.signal[f"healthy/{n}"] for n in ("a.csv", "d.csv")]
    before, status = [each.read_bytes() for each in stored], path.stat()
    replace_in(path, "\n0.", "\n1.")
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    stored[1].write_bytes(b"damaged")
    ingested(root)
    assert [each.read_bytes() == old for each, old in zip(stored, before, strict=True)] == [
        False,
        True,
    ]


def test_the_draft_follows_the_folders_and_the_users_edits(root, source):
    replace_in(root / "manifest.csv", ",Außenring,yes", ",Outer race,yes")
    replace_in(root / "manifest.csv", "d.csv,healthy,yes", "d.csv,healthy,no")
    write_recording(source / "Außenring/new.csv", "Außenring", 8)
    (source / "内圈/a.csv").rename(source / "healthy/moved.csv")
    labels = ingested(root).label
    assert labels["Außenring/new.csv"] == "Outer race"
    assert labels["healthy/moved.csv"] == "healthy"
    assert not {"healthy/d.csv", "内圈/a.csv"} & set(labels.index)


def test_a_renamed_file_does_not_quietly_lose_what_its_row_says(root, source):
    (source / "notes.txt").unlink()
    replace_in(root / "manifest.csv", "d.csv,healthy,yes", "d.csv,healthy,no")
    (source / "healthy/d.csv").rename(source / "healthy/e.csv")
    with pytest.raises(InputError, match=r"line \d+: there is no file .*d.csv"):
        ingested(root)
    (source / "healthy/e.csv").unlink()
    assert len(ingested(root)) == 9


def test_a_new_file_without_its_bearing_does_not_weaken_the_split(root, source):
    rows = read_manifest(root / "manifest.csv").values()
    lines = (f"{row.file},{row.label},B{number}\n" for number, row in enumerate(rows))
    (root / "manifest.csv").write_text(f"file,label,bearing_id\n{''.join(lines)}", "utf-8")
    compute(root, until="segment")
    assert json.loads((root / "split.json").read_text())["kind"] == "bearing"
    write_recording(source / "healthy/new.csv", "healthy", 7)
    with pytest.raises(InputError, match=r"(?s)split by bearing.*healthy/new.csv"):
        compute(root, until="segment")


@pytest.mark.parametrize("name", ["zeros.csv", "raw.dat", os.fsdecode(b"pr\xfcf.csv")])
def test_a_file_that_may_be_a_damaged_recording_is_never_skipped(root, source, name):
    (source / "healthy" / name).write_bytes(bytes(5000))
    with pytest.raises(InputError, match=name[:2]):
        ingested(root)


def test_a_manifest_in_the_source_is_the_whole_list(tmp_path, source):
    (source / "Manifest.CSV").write_text(
        "File;Label;Bearing;Geometry\n"
        "HEALTHY\\A.csv;Good;b1;9, 7.94, 39.04\nhealthy/d.csv;good;B1;\n"
    )
    notes = "\n".join(init_workspace(tmp_path / "ws", "folder", source))
    assert "the manifest does not list them" in notes
    assert not (tmp_path / "ws/manifest.csv").exists()
    table = ingested(tmp_path / "ws")
    assert table[["label", "bearing_id"]].to_numpy().tolist() == [["Good", "b1"]] * 2
    assert json.loads(table.orders["healthy/a.csv"])["outer"] == pytest.approx(3.585, abs=1e-3)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("healthy/z.csv,good\n", "line 2: there is no file"),
        ("healthy/a.csv,good\nhealthy/a.csv,bad\n", "healthy/a.csv twice"),
        ("", "holds no recording"),
    ],
)
def test_a_bad_manifest_stops_init_before_it_writes(tmp_path, source, rows, message):
    (source / "manifest.csv").write_text(f"file,label\n{rows}")
    with pytest.raises(InputError, match=message):
        init_workspace(tmp_path / "ws", "folder", source)
    assert not (tmp_path / "ws").exists()


def test_a_workspace_inside_its_source_and_a_link_in_a_circle_add_nothing(source):
    (source / "healthy/back").symlink_to(source)
    init_workspace(source / "ws", "folder", source)
    ingested(source / "ws")
    assert compute(source / "ws", until="ingest") == []
    assert set(ingested(source / "ws").label) == set(LABELS)


def complaints(root):
    compute(root, until="validate")
    findings = json.loads((root / "data/validate/findings.json").read_text())
    return {each["rule"]: each["complaints"] for each in findings if each["complaints"]}


def test_mixed_rates_and_units_are_evened_out_and_give_nothing_away(root):
    assert not [rule for rule in complaints(root) if "away" in rule]
    windowing = json.loads((root / "data/segment/windowing.json").read_text())
    assert (windowing["unit"], windowing["band"]["fs"]) == ("g", 12_000)


@pytest.mark.parametrize(
    ("rule", "options"),
    [("rate", {"fs": 48_000}), ("unit", {"unit": "m/s2"}), ("gain", {"gain": 5})],
)
def test_what_alone_predicts_a_label_is_pointed_out(tmp_path, rule, options):
    for seed, label in enumerate([*LABELS] * 2):
        own = options if label == "内圈" else {}
        write_recording(tmp_path / f"source/{label}/{seed}.csv", label, seed, **own)
    init_workspace(tmp_path / "ws", "folder", tmp_path / "source")
    edit(tmp_path / "ws", "segment.window=256")
    (complaint,) = complaints(tmp_path / "ws")[f"no {rule} gives a class away"]
    assert "class 内圈" in complaint


def test_a_confound_that_two_classes_share_is_found():
    labels = list("abcd")
    recordings = pd.DataFrame({"label": labels, "fs": [48e3, 48e3, 12e3, 12e3], "unit": "g"})
    windows = pd.DataFrame({"label": labels, "subset": "train", "deviation": [1, 1.2, 1.4, 90]})
    found = find_confounds(recordings, windows).notna()
    assert found.sum().to_dict() == {"own_rate": 4, "own_unit": 0, "own_level": 1}
    assert found.own_level["d"]


@pytest.mark.parametrize(
    ("heading", "message"), [("acc [mm/s]", "cannot be converted"), ("acc", "states no unit")]
)
def test_units_that_cannot_be_evened_out_stop_the_run(root, source, heading, message):
    replace_in(write_recording(source / "healthy/odd.csv", "healthy", 9), "acc [g]", heading)
    with pytest.raises(InputError, match=f"odd.csv.*{message}"):
        compute(root, until="segment")
