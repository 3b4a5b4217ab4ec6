import json
import shutil

import pytest

from bearingdx import InputError
from bearingdx.tasks.workspace.folder import read_workspace
from bearingdx.tasks.workspace.runner import Runner
from tests.workspaces import CHEAP_STAGES, compute, edit, results, shell

GOING_ON = "Going on with the recordings in data/ingest"


@pytest.fixture
def clone(cheap):
    for name in ("raw", ".bearingdx"):
        shutil.rmtree(cheap / name)
    return cheap


def test_a_clone_that_pulls_computes_nothing_without_the_raw_folder(cheap, processes, tmp_path):
    with (cheap / ".gitignore").open("a") as file:
        file.write("/raw\n")
    processes.run(cheap, "bearingdx", "run")
    processes.run(cheap, "dvc", "remote", "add", "--default", "store", str(tmp_path / "store"))
    processes.run(cheap, "dvc", "push")
    shell(cheap, "git", "add", "--all")
    shell(cheap, "git", "-c", "user.name=test", "-c", "user.email=t@example.com", "commit", "-m.")
    # As Git does on Windows, which must not make the split and the metrics look damaged.
    shell(tmp_path, "git", "clone", "--config", "core.autocrlf=true", "ws", "clone")

    clone = tmp_path / "clone"
    assert not (clone / "data/ingest").exists()
    assert b"\r\n" in (clone / "params.yaml").read_bytes()
    processes.run(clone, "dvc", "pull")
    assert results(clone) == results(cheap)
    repro = processes.run(clone, "dvc", "repro")
    assert (repro.count("Running stage"), GOING_ON in repro) == (1, True)
    assert processes.run(clone, "bearingdx", "run").count(GOING_ON) == 1
    stages = json.loads((clone / "reports/run.json").read_text())["stages"]
    assert [stages[name]["status"] for name in CHEAP_STAGES] == ["cached"] * len(CHEAP_STAGES)
    assert "will run" not in processes.run(clone, "bearingdx", "status")
    shell(clone, "git", "add", "--all")  # So that Git compares the content, not the line endings.
    assert shell(clone, "git", "status", "--porcelain").stdout == ""


def test_a_clone_can_rerun_every_stage_but_ingest(clone):
    edit(clone, "evaluate.snr_db=[3]")
    with pytest.warns(UserWarning, match=GOING_ON):
        assert compute(clone) == ["evaluate@cheap", "report"]
    with (clone / "manifest.csv").open("a") as file:
        file.write("\n")
    with pytest.raises(InputError, match=r"ingest must run \(raw file changed: manifest.csv\)"):
        compute(clone)


@pytest.mark.parametrize("folder", ["mistyped", "empty"])
def test_a_copy_that_has_had_its_source_stops_without_it_unless_told_otherwise(cheap, folder):
    (cheap / "empty").mkdir()
    edit(cheap, f"dataset.source={folder}")
    with pytest.raises(InputError, match=f"{folder} is missing or empty.*runs.missing_source"):
        compute(cheap)
    edit(cheap, "runs.missing_source=warn")
    with pytest.warns(UserWarning, match=GOING_ON):
        assert Runner(read_workspace(cheap), scheduled=True).survey() == {}


@pytest.mark.parametrize(("policy", "scheduled"), [("auto", True), ("stop", False)])
def test_even_a_clone_stops_on_a_schedule_or_if_told_to(clone, policy, scheduled):
    edit(clone, f"runs.missing_source={policy}")
    with pytest.raises(InputError, match="missing or empty"):
        Runner(read_workspace(clone), scheduled=scheduled).survey()
