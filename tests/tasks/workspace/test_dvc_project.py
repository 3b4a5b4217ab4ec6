import json
import os
import shutil
from pathlib import Path

import pytest

from bearingdx.params.file import read_params
from bearingdx.tasks.dvc_file import dvc_yaml
from bearingdx.tasks.workspace.dvc_project import record_run
from bearingdx.tasks.workspace.folder import read_workspace
from bearingdx.tasks.workspace.init import init_workspace
from bearingdx.tasks.workspace.runner import Runner
from tests.workspaces import METHOD, compute, shell

REPOSITORY = Path(__file__).parents[3]
AUTHOR = {
    f"GIT_{who}_{what}": value
    for who in ("AUTHOR", "COMMITTER")
    for what, value in (("NAME", "test"), ("EMAIL", "test@example.com"))
}


def test_the_repositorys_dvc_yaml_is_the_generated_one():
    hint = "run: python -m bearingdx.tasks.dvc_file > dvc.yaml"
    assert (REPOSITORY / "dvc.yaml").read_text() == dvc_yaml(), hint
    assert read_params(REPOSITORY / "params.yaml").methods


@pytest.mark.parametrize(("ignored", "own_repository"), [("", False), ("ws\n", True)])
def test_a_workspace_joins_the_repository_around_it_unless_that_ignores_it(
    tmp_path, ignored, own_repository
):
    shell(tmp_path, "git", "init")
    (tmp_path / ".gitignore").write_text(ignored)
    init_workspace(tmp_path / "ws", "demo")
    assert (tmp_path / "ws/.git").exists() == own_repository
    assert f"train@{METHOD}" in shell(tmp_path / "ws", "dvc", "stage", "list").stdout
    assert shell(tmp_path / "ws", "dvc", "config", "core.analytics").stdout.strip() == "false"


def test_a_copy_without_git_and_with_its_own_ignore_file_is_made_whole(finished, tmp_path):
    root = shutil.copytree(finished, tmp_path / "ws", ignore=shutil.ignore_patterns(".git"))
    (root / ".dvcignore").write_text("mine")
    shell(root, "bearingdx", "run")
    assert set(json.loads(shell(root, "dvc", "status", "--json").stdout)) == {"fingerprint"}
    assert (root / ".dvcignore").read_text().splitlines()[0] == "mine"


def test_a_run_does_not_record_a_stage_that_the_user_added(finished, tmp_path):
    root = shutil.copytree(finished, tmp_path / "ws")
    shell(root, "dvc", "stage", "add", "-n", "mine", "-d", "reports/metrics.json", "echo mine")
    shell(root, "bearingdx", "run")
    assert set(json.loads(shell(root, "dvc", "status", "--json").stdout)) == {"fingerprint", "mine"}


def test_dvc_restores_outputs_and_runs_experiments_with_metrics_and_plots(finished, tmp_path):
    root, env = shutil.copytree(finished, tmp_path / "ws"), os.environ | AUTHOR
    shell(root, "bearingdx", "run")
    shell(root, "git", "add", "--all")
    shell(root, "git", "commit", "--message", "baseline", env=env)
    assert "data/ingest/" not in shell(root, "git", "ls-files").stdout

    shutil.rmtree(root / "data/ingest")
    shutil.rmtree(root / f"data/train/{METHOD}")
    shell(root, "dvc", "checkout")
    assert compute(root) == []

    shell(root, "dvc", "exp", "run", "-S", "evaluate.snr_db=[-9]", env=env)
    assert f"methods.{METHOD}.noise.-9" in shell(root, "dvc", "metrics", "diff").stdout
    assert "evaluate.snr_db" in shell(root, "dvc", "params", "diff").stdout
    plots = json.loads(shell(root, "dvc", "plots", "show", "--json").stdout)
    assert not plots.get("errors")
    assert len(plots["data"]) == 3


def test_an_unchanged_run_is_not_recorded_again_unless_dvc_has_lost_it(cheap):
    def record():
        record_run(Runner(read_workspace(cheap)))
        return (cheap / ".bearingdx/recorded").stat().st_mtime_ns

    assert record() == record()
    (cheap / "dvc.lock").unlink()
    record()
    assert (cheap / "dvc.lock").is_file()
    lost = next(path for path in (cheap / ".dvc/cache/files").rglob("*") if path.is_file())
    lost.unlink()
    record()
    assert lost.is_file()
