import json

from bearingdx.tasks.workspace.history import keeping_history
from tests.workspaces import compute, edit


def test_the_newest_reports_are_kept_once_each_and_nothing_of_the_users_is_removed(cheap):
    history = cheap / "reports/history"

    def run(snr_db, keep):
        edit(cheap, f"evaluate.snr_db=[{snr_db}]")
        with keeping_history(cheap, keep):
            compute(cheap)
        kept = sorted(history.glob("*/metrics.json"))
        return [db for p in kept for db in json.loads(p.read_text())["methods"]["cheap"]["noise"]]

    assert run(0, keep=0) == []
    assert run(1, keep=2) == ["0", "1"]
    assert run(1, keep=2) == ["0", "1"]
    oldest = min(history.iterdir())
    (oldest / "notes.txt").write_text("mine")
    assert run(2, keep=2) == ["1", "2"]
    assert [path.name for path in oldest.iterdir()] == ["notes.txt"]

    newest = max(history.iterdir())
    entry = json.loads((newest / "entry.json").read_text())
    assert (entry["format_version"], entry["params"]["evaluate.snr_db"]) == (1, [2])
    assert (newest / "index.html").read_bytes() == (cheap / "reports/index.html").read_bytes()


def test_how_runs_are_kept_and_retried_reruns_nothing(cheap):
    edit(cheap, "runs={keep: 3, retries: 0, retry_seconds: 1}", "cluster.wait_seconds=1")
    assert compute(cheap) == []
    assert "retry_seconds" not in (cheap / "reports/index.html").read_text()
