import json

import pandas as pd
import pytest
from click.testing import CliRunner

from bearingdx.cli import main
from bearingdx.reporting.csv_files import write_tables
from bearingdx.reporting.study.page import Cell, Chapter, StudyReport, Table
from tests.own_recordings import write_recording
from tests.reporting.awkward import read_table

ONE, TWO = pd.DataFrame({"n": [1]}), pd.DataFrame({"n": [2]})


def test_text_stays_text_and_numbers_stay_numbers(tmp_path):
    risky = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "007", "1-2"]
    plain = ["<script>", "a\r=1+1", 'a,"b"\n=c', "内圈"]
    table = pd.DataFrame({"=label": risky + plain, "snr": -4.5, "gap": float("nan")})
    write_tables(tmp_path, {"../a table": table, "empty": table[:0]})
    assert read_table(tmp_path / "_a_table.csv") == [
        {"'=label": text, "snr": "-4.5", "gap": ""} for text in [f"'{r}" for r in risky] + plain
    ]
    assert (tmp_path / "empty.csv").read_text("utf-8") == "\ufeff'=label,snr,gap\n"


def test_only_its_own_untouched_files_are_replaced_or_removed(tmp_path):
    write_tables(tmp_path, dict.fromkeys(("kept", "edited", "obsolete", "annotated"), ONE))
    theirs = {"edited.csv": "n\n5\n", "annotated.csv": "n\n6\n", "pump.csv": "0.1\n0.2\n"}
    for name, text in theirs.items():
        (tmp_path / name).write_text(text)
    with pytest.warns(UserWarning, match="(edited|pump).csv: left alone") as warned:
        write_tables(tmp_path, dict.fromkeys(("kept", "edited", "pump"), TWO))
    assert len(warned) == 2
    found = {path.name: path.read_text("utf-8-sig") for path in tmp_path.glob("*.csv")}
    assert found == theirs | {"kept.csv": "n\n2\n"}

    with pytest.warns(UserWarning, match="is not a folder"):
        write_tables(tmp_path / "pump.csv", {"kept": ONE})


def test_a_studys_spread_has_a_column_for_each_of_its_parts(tmp_path):
    rows = {"=a": [Cell.absent(), Cell.shares([0.5, 1])], "b": [Cell("9", 0.09), Cell.shares([1])]}
    table = Table("t", "Title", {"theirs": "Published", "ours": "Ours (leaks)"}, rows)
    report = StudyReport("", "", "", [Chapter("", [table])], simulated=True)
    write_tables(tmp_path, report.frames("quick"))
    first, second = read_table(tmp_path / "t.csv")
    assert (first["row"], first["Published"], second["Published"]) == ("'=a", "", "0.09")
    assert (first["Ours (leaks): mean"], first["Ours (leaks): runs"]) == ("0.75", "[0.5, 1.0]")
    assert (first["budget"], first["simulated"]) == ("quick", "True")


def test_a_diagnosis_has_tables_and_leaves_the_recording_of_the_same_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    before = write_recording(tmp_path / "=pump.csv", "healthy", 0, seconds=2).read_bytes()
    options = ["--rpm=1797", "--bearing=6205", "--json", "--report", "=pump.html"]
    result = CliRunner().invoke(main, ["diagnose", "=pump.csv", "missing.csv", *options])
    found, _ = map(json.loads, result.stdout.splitlines())
    assert (tmp_path / "=pump.csv").read_bytes() == before
    good, bad = read_table(tmp_path / "=pump.tables/verdicts.csv")
    assert (good["file"], good["verdict"]) == ("'=pump.csv", found["verdict"])
    assert (bad["verdict"], "missing.csv" in bad["why"]) == ("inconclusive", True)
    evidence = read_table(tmp_path / "=pump.tables/evidence.csv")
    assert len(evidence) == 4
    assert {row["part"]: float(row["score"]) for row in evidence} == {
        part: own["score"] for part, own in found["evidence"].items()
    }
