import shutil
from dataclasses import replace

import pytest

from bearingdx import InputError
from bearingdx.tasks.cluster.dispatch import Cluster
from bearingdx.tasks.workspace.folder import read_workspace
from bearingdx.tasks.workspace.runner import Runner
from tests.workspaces import METHOD, PER_METHOD, STAGES, compute, edit

OPTIMISE, DECOMPOSE, FEATURES, TRAIN, EVALUATE = PER_METHOD


@pytest.fixture
def root(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "ws")


def first_stale(root):
    return next(iter(Runner(read_workspace(root)).survey().items()), None)


def run_instead(root, name, function):
    runner = Runner(read_workspace(root))
    stage = runner.stage(name)
    function.__module__ = stage.compute.__module__
    runner.run(replace(stage, compute=function), Cluster(runner.params.cluster))


@pytest.mark.parametrize(
    ("assignment", "stage"),
    [
        ("seed=1", "ingest"),
        ("dataset.sizes=[7, 14]", "ingest"),
        ("segment.window=300", "segment"),
        (f"method.{METHOD}.vmd.tau=0.1", OPTIMISE),
        (f"method.{METHOD}.optimise.windows=2", OPTIMISE),
        (f"method.{METHOD}.decompose.selection.least_kurtosis=4", DECOMPOSE),
        (f"method.{METHOD}.features.log_scale=false", FEATURES),
        (f"method.{METHOD}.classifier.epochs=3", TRAIN),
        ("evaluate.snr_db=[1]", EVALUATE),
    ],
)
def test_a_parameter_first_touches_the_stage_that_uses_it(root, assignment, stage):
    edit(root, assignment)
    name, (reason, *_) = first_stale(root)
    assert name == stage
    assert reason.startswith(f"{assignment.partition('=')[0]} changed from")


def test_what_cannot_change_a_result_reruns_nothing(root):
    (root / "raw").rename(root / "moved")
    (root / "moved/105.mat").touch()
    (root / "data/segment/.DS_Store").touch()
    edit(root, "dataset.source=moved", "cluster.workers=1", "evaluate.snr_db=[0.0]")
    assert compute(root) == []


def test_a_default_that_is_left_out_reruns_nothing(root):
    path = root / "params.yaml"
    path.write_text(path.read_text().replace("      max_iter: 500\n", ""))
    assert "max_iter: 500" not in path.read_text()
    assert compute(root) == []


@pytest.mark.parametrize("name", STAGES)
def test_any_output_is_rebuilt_to_the_same_bytes_on_another_number_of_workers(root, name):
    edit(root, "cluster.workers=3")
    folder = root / Runner(read_workspace(root)).stage(name).folder
    stamp = (folder / "stamp.json").read_text()
    shutil.rmtree(folder)
    assert compute(root) == [name]
    assert (folder / "stamp.json").read_text() == stamp


def test_one_changed_byte_is_noticed(root):
    path = root / f"data/decompose/{METHOD}/test.npy"
    content = bytearray(path.read_bytes())
    content[-5] ^= 1
    path.write_bytes(content)
    assert first_stale(root) == (DECOMPOSE, [f"output damaged: data/decompose/{METHOD}/test.npy"])


def test_a_method_is_untouched_by_anothers_changes(root):
    other = (
        "{vmd: {}, optimise: {population: 2, iterations: 1}, decompose: {}, features: {}, "
        "classifier: {name: cnn-svm, epochs: 2}}"
    )
    edit(root, f"method.other={other}")
    assert compute(root) == []
    edit(root, f"methods=[{METHOD}, other]")
    assert compute(root) == [*(name.replace(METHOD, "other") for name in PER_METHOD), "report"]
    edit(root, f"methods=[{METHOD}]")
    assert compute(root) == ["report"]
    assert "other" not in (root / "reports/metrics.json").read_text()


def test_a_failed_stage_keeps_its_last_outputs(root):
    def fail(job):
        job.output("scores.json").write_text("half")
        raise OSError("disk full")

    edit(root, "evaluate.snr_db=[1]")
    with pytest.raises(OSError, match="disk full"):
        run_instead(root, EVALUATE, fail)
    edit(root, "evaluate.snr_db=[0]")
    assert compute(root) == []
    assert not (root / "data/.scratch").exists()


def test_training_cannot_open_the_test_part(root):
    edit(root, f"method.{METHOD}.classifier.epochs=3")
    with pytest.raises(RuntimeError, match="without declaring it"):
        run_instead(root, TRAIN, lambda job: job.input("data/features/{method}/test.parquet"))


def test_a_stage_refuses_to_build_on_one_that_is_out_of_date(root):
    edit(root, "segment.window=300")
    with pytest.raises(InputError, match=r"needs segment, which is out of date \(segment.window"):
        run_instead(root, TRAIN, lambda job: None)


def test_the_report_leaves_other_files_in_its_folder_alone(root):
    (root / "reports/notes.txt").write_text("mine")
    (root / "reports/index.html").unlink()
    assert compute(root) == ["report"]
    assert (root / "reports/notes.txt").read_text() == "mine"


def test_a_rerun_removes_its_own_obsolete_files_and_none_of_the_users(root):
    (root / "raw").rename(root / "data/ingest/raw")
    edit(root, "dataset.source=data/ingest/raw", "dataset.sizes=[7]")
    assert compute(root, until="ingest") == ["ingest"]
    assert len(list((root / "data/ingest/signals").iterdir())) == 4
    assert len(list((root / "data/ingest/raw").iterdir())) == 10
