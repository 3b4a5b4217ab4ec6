"""`bearingdx run` and `dvc repro`, as real processes, rerun the same stages and no others."""

import json
import os
import re
import shutil
import signal
import sqlite3
import subprocess
import time
from contextlib import closing
from functools import partial
from pathlib import Path

import psutil
import pytest
from scipy.io import savemat

import bearingdx
from bearingdx.files import FileSnapshot
from tests.workspaces import (
    CHBA,
    CHEAP_STAGES,
    CSADBO,
    METHOD,
    PER_METHOD,
    STAGES,
    compute,
    edit,
    make_workspace,
    shell,
    without,
)

RUN, REPRO = ("bearingdx", "run"), ("dvc", "repro")
OPTIMISE, DECOMPOSE, FEATURES, TRAIN, EVALUATE = CHEAP_STAGES[3:-1]
either_runner = pytest.mark.parametrize("runner", [RUN, REPRO], ids=["run", "repro"])


def computed_by(runner, root, env=None, stages=CHEAP_STAGES):
    """Which stages were computed, going by their stamps and not by what the runner says."""

    def written():
        stamps = {name: root / "data" / name.replace("@", "/") / "stamp.json" for name in stages}
        return {name: path.exists() and path.stat().st_mtime_ns for name, path in stamps.items()}

    before = written()
    shell(root, *runner, env=env)
    computed = [name for name, when in written().items() if when != before[name]]
    if runner == RUN:
        record = json.loads((root / "reports/run.json").read_text())["stages"]
        assert {name: stage["status"] for name, stage in record.items()} == {
            name: "computed" if name in computed else "cached" for name in stages
        }
    assert set(json.loads(shell(root, "dvc", "status", "--json").stdout)) == {"fingerprint"}
    return computed


@pytest.fixture
def root(shared, _cheap, tmp_path):
    """A finished workspace that DVC has recorded."""

    def build(root):
        assert computed_by(RUN, shutil.copytree(_cheap, root)) == []

    return shutil.copytree(shared("recorded", build), tmp_path / "ws")


@pytest.mark.parametrize(("first", "second"), [(RUN, REPRO), (REPRO, RUN)], ids=["run", "repro"])
def test_from_nothing_both_give_the_same_predictions_and_leave_the_other_no_work(
    first, second, finished, source, tmp_path
):
    raw = {path: path.read_bytes() for path in source.iterdir()}
    root = make_workspace(tmp_path / "ws", source)
    assert computed_by(first, root, stages=STAGES) == STAGES
    assert computed_by(second, root, stages=STAGES) == []
    predictions = "reports/predictions.parquet"
    assert (root / predictions).read_bytes() == (finished / predictions).read_bytes()
    assert {path: path.read_bytes() for path in source.iterdir()} == raw


@either_runner
def test_new_noise_levels_rerun_only_evaluate_and_report(runner, root):
    edit(root, "evaluate.snr_db=[-3, 2.5]")
    assert computed_by(runner, root) == [EVALUATE, "report"]
    metrics = json.loads((root / "reports/metrics.json").read_text())
    assert list(metrics["methods"]["cheap"]["noise"]) == ["-3", "2.5"]


@either_runner
def test_a_classifier_setting_reruns_nothing_before_train(runner, root):
    edit(root, "method.cheap.classifier.sizes=[9]")
    assert computed_by(runner, root) == [TRAIN, EVALUATE, "report"]


@either_runner
def test_a_changed_raw_file_reruns_everything_even_at_the_same_size_and_date(runner, root):
    roles = json.loads((root / "split.json").read_text("utf-8"))["roles"]
    path = next(root / "raw" / n for n in roles if roles[n] == "train" and "npz" not in n)
    time.sleep(max(0, 2.1 - FileSnapshot.of(path).age()))  # Only then is its hash remembered.
    assert compute(root) == []
    before, lines = path.stat(), path.read_bytes().splitlines(keepends=True)
    path.write_bytes(b"".join([*lines[:2], *reversed(lines[2:])]))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert path.stat().st_size == before.st_size
    assert computed_by(runner, root) == CHEAP_STAGES


@either_runner
def test_changed_code_reruns_the_stages_that_run_it(runner, root, tmp_path):
    package = shutil.copytree(Path(bearingdx.__file__).parent, tmp_path / "site/bearingdx")
    env = os.environ | {"PYTHONPATH": str(package.parent)}

    def rewrite(name, old, new):
        text = (package / name).read_text()
        assert old in text
        (package / name).write_text(text.replace(old, new))

    rewrite("cli/__init__.py", "Diagnose", "Find")
    assert computed_by(runner, root, env) == []
    rewrite("features/time_domain.py", "magnitude.max(axis=-1)", "x.max(axis=-1)")
    assert computed_by(runner, root, env) == [DECOMPOSE, FEATURES, TRAIN, EVALUATE, "report"]
    rewrite("reporting/frame.css", "60rem", "61rem")
    assert computed_by(runner, root, env) == ["report"]


@either_runner
def test_deleted_and_damaged_outputs_are_rebuilt(runner, root):
    damaged = root / "data/features/cheap/test.parquet"
    content = damaged.read_bytes()
    damaged.write_bytes(content[:100])
    shutil.rmtree(root / "data/optimise/cheap")
    (root / "reports/metrics.json").unlink()
    assert computed_by(runner, root) == [OPTIMISE, FEATURES, "report"]
    assert damaged.read_bytes() == content


def test_prefect_sees_a_task_per_stage_and_is_not_started_for_nothing(root):
    env = without("PREFECT_HOME", "PREFECT_API_URL")
    database = root / ".bearingdx/prefect/prefect.db"
    shell(root, *RUN, env=env)
    assert not database.exists()

    done = shell(root, *RUN, "--set", "evaluate.snr_db=[3]", env=env)
    with closing(sqlite3.connect(database)) as connection:
        states = dict(connection.execute("select name, state_name from task_run"))
    assert states == {
        name: "Completed" if name in (EVALUATE, "report") else "Cached" for name in CHEAP_STAGES
    }
    assert [line.partition(":")[0] for line in done.stderr.splitlines()] == [EVALUATE, "report"]
    assert "Stages: 2 computed, 7 cached" in done.stdout


def test_bad_data_stops_the_flow_with_status_2_and_keeps_the_last_report(finished, tmp_path):
    root = shutil.copytree(finished, tmp_path / "ws")
    report = (root / "reports/index.html").read_bytes()
    savemat(root / "raw/105.mat", {"X105_DE_time": [float("nan")] * 12_000})
    done = shell(root, *RUN, expect=2)
    assert "105.mat: 12000 samples are NaN" in done.stderr
    assert "Traceback" not in done.stderr
    assert json.loads((root / "reports/run.json").read_text())["unfinished"] == STAGES[2:]
    assert (root / "reports/index.html").read_bytes() == report


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_an_interrupted_run_leaves_no_process_and_no_damage(root, name):
    number = signal.Signals[name]
    command = [*RUN, "--force"]
    # The test runner may itself have been started with the signal ignored.
    restore = partial(signal.signal, number, signal.SIG_DFL)
    options = {"env": without("PREFECT_API_URL"), "text": True, "preexec_fn": restore}
    with psutil.Popen(command, cwd=root, stderr=subprocess.PIPE, **options) as run:
        next(line for line in run.stderr if line.startswith("segment"))
        servers = run.children(recursive=True)
        run.send_signal(number)
        run.communicate(timeout=120)
    assert run.returncode == 1
    assert servers
    assert psutil.wait_procs(servers, timeout=10)[1] == []
    assert "will run" not in shell(root, "bearingdx", "status").stdout


def test_dvc_reruns_only_the_method_that_changed(all_three, tmp_path):
    root = shutil.copytree(all_three, tmp_path / "ws")
    shell(root, *RUN)
    edit(root, f"method.{CHBA}.optimise=null")
    ran = re.findall(r"Running stage '(.*)'", shell(root, *REPRO).stdout)
    own = [name.replace(METHOD, CHBA) for name in PER_METHOD]
    assert ran == ["fingerprint", *own, "report"]


def test_one_run_compares_the_four_methods_on_the_papers_ten_classes(real_cwru, tmp_path):
    shell(tmp_path, "bearingdx", "init", "ws", "--dataset", "cwru", "--source", str(real_cwru))
    fewer = [f"method.{name}.optimise.iterations=2" for name in (CSADBO, CHBA)]
    fewer += [f"method.{name}.vmd.max_iter=60" for name in (CSADBO, CHBA)]
    fewer += [f"method.{CSADBO}.tune=null", f"method.{CHBA}.classifier.iterations=2"]
    edit(tmp_path / "ws", *fewer, "evaluate.snr_db=[-8, -40]")
    shell(tmp_path / "ws", *RUN)
    metrics = json.loads((tmp_path / "ws/reports/metrics.json").read_text())
    assert metrics["split"] == "time"
    assert "48000 Hz sets class healthy apart" in (tmp_path / "ws/reports/index.html").read_text()
    assert metrics["methods"][METHOD]["accuracy"] >= 0.96
    assert min(metrics["methods"][name]["accuracy"] for name in (CSADBO, CHBA)) > 0.85
    modal = metrics["methods"]["modal"]
    assert modal["accuracy"] > 0.99
    assert modal["noise"]["-8"] > 0.92
    assert modal["noise"]["-40"] < 0.16
