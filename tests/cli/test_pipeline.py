import shutil
import subprocess
import sys

import pytest
from click.testing import CliRunner

from bearingdx.cli import main
from bearingdx.tasks.workspace.folder import lock_workspace
from tests.workspaces import METHOD, edit, shell


@pytest.fixture
def call(tmp_path, monkeypatch):
    def invoke(*arguments, cwd=tmp_path):
        monkeypatch.chdir(cwd)
        return CliRunner().invoke(main, [str(each) for each in arguments], catch_exceptions=False)

    return invoke


def test_status_says_what_will_run_and_why_and_changes_nothing(call, finished, tmp_path):
    root = shutil.copytree(finished, tmp_path / "ws")
    edit(root, f"method.{METHOD}.classifier.epochs=3")
    before = {path: path.stat().st_mtime_ns for path in root.rglob("*")}
    lines = dict(line.split(maxsplit=1) for line in call("status", cwd=root).stdout.splitlines())
    assert lines[f"features@{METHOD}"] == "up to date"
    assert lines[f"train@{METHOD}"].endswith("classifier.epochs changed from 10 to 3")
    assert lines[f"evaluate@{METHOD}"] == f"may run, if train@{METHOD} gives new outputs"
    assert {path: path.stat().st_mtime_ns for path in root.rglob("*")} == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run"], "has no params.yaml"),
        (["status"], "has no params.yaml"),
        (["init", "ws", "--source", "."], "demo data set takes no --source"),
        (["init", "ws", "--dataset", "cwru", "--source", "."], "lacks 97.mat, 105.mat"),
        (["init", "ws", "--dataset", "cwru", "--source", "nowhere"], "must be a folder"),
        (["init", "ws", "--dataset", "crwu"], "is not one of"),
        (["init", "ws", "--dataset", "xjtu-sy"], "dataset.source"),
        (["study", "gjp"], "is not one of"),
        (["study", "gjo", "--quick", "--full"], "not both"),
        (["study", "gjo", "--source", "."], "lacks 97.mat, 105.mat"),
        (["study", "chba", "--source", "nowhere"], "must be a folder"),
    ],
)
def test_bad_usage_exits_with_2_and_writes_nothing(call, tmp_path, arguments, message):
    result = call(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "name", ["params.yaml", "dvc.yaml", "reports/index.html", "data/ingest/a.csv"]
)
def test_init_never_claims_a_file_of_the_users(call, tmp_path, name):
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / name).write_text("mine")
    assert call("init", ".").exit_code == 2
    assert (tmp_path / name).read_text() == "mine"


def test_a_source_with_an_awkward_name_survives_params_yaml(call, source, tmp_path):
    awkward = source.rename(tmp_path / "Mess: #1 'é' ${x} 轴承")
    assert call("init", "my ws", "--dataset", "CWRU", "--source", awkward).exit_code == 0
    assert call("stage", "ingest", cwd=tmp_path / "my ws").stdout.startswith("ingest: computed")
    assert call("stage", "ingest", cwd=tmp_path / "my ws").stdout.startswith("ingest: cached")


def test_a_misspelt_stage_gets_a_suggestion(call, finished):
    assert f"did you mean train@{METHOD}?" in call("stage", "train@gjo", cwd=finished).stderr


def test_a_second_run_waits_for_the_first(finished, tmp_path):
    root = shutil.copytree(finished, tmp_path / "ws")
    with lock_workspace(root):
        second = subprocess.Popen(
            ["bearingdx", "stage", "report"], cwd=root, stderr=subprocess.PIPE, text=True
        )
        assert "Waiting for another run" in second.stderr.readline()
        assert second.poll() is None
    second.communicate(timeout=120)
    assert second.returncode == 0


def test_status_imports_no_heavy_library(finished):
    log = shell(finished, sys.executable, "-X", "importtime", "-m", "bearingdx", "status").stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "bearingdx.tasks.workspace.runner" in imported
    assert not imported & {
        "torch",
        "sklearn",
        "numba",
        "pandas",
        "prefect",
        "distributed",
        "scipy",
        "dvc",
    }
