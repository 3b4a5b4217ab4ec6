import json
import shutil
from pathlib import Path

from bearingdx.flows.sequence import run_stages
from bearingdx.tasks.workspace.folder import lock_workspace
from bearingdx.tasks.workspace.runner import Runner
from tests.workspaces import edit

STORED = Path(__file__).parents[2] / "stored/workspace-1"


def test_a_workspace_of_format_1_keeps_its_split_its_setting_and_its_history(tmp_path):
    """Bearings were added after its first run, so a fresh workspace would draw another split."""
    root = shutil.copytree(STORED, tmp_path / "ws")
    edit(root, "runs.keep=2")
    with lock_workspace(root) as workspace:
        runner = Runner(workspace)
        assert runner.survey()["segment"][0].startswith("code changed")
        run_stages(runner, dvc=False)
    assert (root / "split.json").read_bytes() == (STORED / "split.json").read_bytes()
    assert json.loads((root / "data/optimise/modal/bank.json").read_text()) == [[8, 2000]]
    first, second = sorted((root / "reports/history").iterdir())
    assert (first / "entry.json").read_bytes() == next(STORED.rglob("entry.json")).read_bytes()
    assert second.name.startswith("0002-")
