"""A stage that is killed, interrupted or cannot write leaves the earlier results as they were."""

import errno
import shutil
import signal
from pathlib import Path

import pytest

from bearingdx import InputError, load_model
from bearingdx.tasks import ingest
from bearingdx.tasks.cache.scratch import undoable
from bearingdx.tasks.cluster.dispatch import Cluster
from bearingdx.tasks.workspace.folder import lock_workspace, read_workspace
from bearingdx.tasks.workspace.runner import Runner
from tests.faults import stage_with_fault
from tests.own_recordings import write_recording
from tests.workspaces import CHEAP_STAGES, compute, edit, results


def recovered(root):
    with lock_workspace(root):
        return results(root)


def test_no_fault_in_any_stage_loses_a_result_and_the_next_run_resumes_there(cheap):
    (cheap / "raw/healthy/d.csv").rename(cheap / "raw/healthy/e.csv")
    edit(cheap, "seed=1", "runs.keep=0")
    undisturbed = shutil.copytree(cheap, cheap.with_name("undisturbed"))
    assert compute(undisturbed) == CHEAP_STAGES

    for name in CHEAP_STAGES:
        before = results(cheap)
        assert stage_with_fault(cheap, name, "full") == 1
        assert results(cheap) == before
        assert stage_with_fault(cheap, name, "SIGKILL", at=3) == -signal.SIGKILL
        assert results(cheap) != before
        assert recovered(cheap) == before
        assert compute(cheap, until=name) == [name]
    assert results(cheap) == results(undisturbed)


@pytest.mark.parametrize("fault", ["SIGKILL", "SIGINT", "read-only"])
def test_a_fault_early_or_late_in_installing_outputs_is_undone(cheap, fault):
    # This stage removes a file, adds one and replaces others.
    (cheap / "raw/healthy/d.csv").rename(cheap / "raw/healthy/e.csv")
    for path in [*cheap.glob("raw/*/day 2"), *cheap.glob("raw/*/b.npz")]:
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    before = results(cheap)
    for at in range(0, 100, 3 if fault == "SIGKILL" else 9):
        status = stage_with_fault(cheap, "ingest", fault, at)
        if status == 0:
            break
        assert status == (-signal.SIGKILL if fault == "SIGKILL" else 1)
        assert (recovered if fault == "SIGKILL" else results)(cheap) == before
    assert at > 15
    assert compute(cheap, until="ingest") == []


def test_until_the_next_run_a_model_is_never_half_new_and_the_report_never_missing(cheap):
    edit(cheap, "method.cheap.classifier.sizes=[9]")
    files = sum(path.is_file() for path in (cheap / "data/train/cheap").rglob("*"))
    # After the journal, every old file and the first new one.
    assert stage_with_fault(cheap, "train@cheap", "SIGKILL", at=files + 2) == -signal.SIGKILL
    assert len(list((cheap / "data/train/cheap/model").iterdir())) == 1
    with pytest.raises(InputError):
        load_model(cheap / "data/train/cheap/model")

    recovered(cheap)
    compute(cheap, until="evaluate@cheap")
    page = (cheap / "reports/index.html").read_text()
    assert stage_with_fault(cheap, "report", "SIGKILL", at=2) == -signal.SIGKILL
    assert (cheap / "reports/index.html").read_text() == page


def test_a_file_that_is_rewritten_in_place_is_put_back(tmp_path):
    def write_half():
        with undoable(tmp_path, ["dvc.lock"]):
            (tmp_path / "dvc.lock").write_text("wh")
            raise OSError("disk full")

    (tmp_path / "dvc.lock").write_text("whole")
    with pytest.raises(OSError, match="disk full"):
        write_half()
    assert (tmp_path / "dvc.lock").read_text() == "whole"


def test_outputs_are_installed_across_disks(cheap, monkeypatch):
    def within_one_disk(source, target, replace=Path.replace):
        if (".scratch" in source.parts) != (".scratch" in target.parts):
            raise OSError(errno.EXDEV, "Invalid cross-device link")
        return replace(source, target)

    before = results(cheap)
    (cheap / "split.json").write_text("damaged")
    monkeypatch.setattr(Path, "replace", within_one_disk)
    assert compute(cheap) == ["segment"]
    assert results(cheap) == before


def test_a_recording_that_arrives_during_a_run_waits_for_the_next(cheap):
    runner = Runner(read_workspace(cheap), force=True)
    runner.own_recipe(ingest.STAGE)
    before = results(cheap)
    write_recording(cheap / "raw/healthy/new.csv", "healthy", 9)
    runner.run(runner.stage("ingest"), Cluster(runner.params.cluster))
    assert results(cheap) == before
    assert compute(cheap, until="ingest") == ["ingest"]
