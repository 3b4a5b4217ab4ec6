"""`bearingdx run` and `dvc repro`, as real processes, rerun the same stages and no others.

`run` obeys the stamps alone, whose rules `tests/tasks` holds. DVC decides for itself first, so most
changes are made here under `dvc repro`.
"""

import json
import os
import re
import shutil
import signal
import sqlite3
import subprocess
from contextlib import closing
from functools import partial
from pathlib import Path

import psutil
import pytest
from scipy.io import savemat

import bearingdx
from tests.workspaces import (
    CHBA,
    CSADBO,
    METHOD,
    PAPERS_FILES,
    PER_METHOD,
    STAGES,
    edit,
    lookalike_signal,
    make_workspace,
    shell,
)

RUN, REPRO = ("bearingdx", "run"), ("dvc", "repro")
OPTIMISE, DECOMPOSE, FEATURES, TRAIN, EVALUATE = PER_METHOD


def computed_by(runner, root, env=None):
    """Which stages were computed, going by their stamps and not by what the runner says."""

    def written():
        stamps = {name: root / "data" / name.replace("@", "/") / "stamp.json" for name in STAGES}
        return {name: path.exists() and path.stat().st_mtime_ns for name, path in stamps.items()}

    before = written()
    shell(root, *runner, env=env)
    computed = [name for name, when in written().items() if when != before[name]]
    if runner == RUN:
        stages = json.loads((root / "reports/run.json").read_text())["stages"]
        assert {name: stage["status"] for name, stage in stages.items()} == {
            name: "computed" if name in computed else "cached" for name in STAGES
        }
    assert set(json.loads(shell(root, "dvc", "status", "--json").stdout)) == {"fingerprint"}
    return computed


@pytest.fixture
def root(finished, tmp_path):
    root = shutil.copytree(finished, tmp_path / "ws")
    assert computed_by(RUN, root) == []
    return root


@pytest.mark.parametrize(("first", "second"), [(RUN, REPRO), (REPRO, RUN)], ids=["run", "repro"])
def test_from_nothing_both_give_the_same_predictions_and_leave_the_other_no_work(
    first, second, finished, source, tmp_path
):
    raw = {path: path.read_bytes() for path in source.iterdir()}
    root = make_workspace(tmp_path / "ws", source)
    assert computed_by(first, root) == STAGES
    assert computed_by(second, root) == []
    predictions = "reports/predictions.parquet"
    assert (root / predictions).read_bytes() == (finished / predictions).read_bytes()
    assert {path: path.read_bytes() for path in source.iterdir()} == raw


def test_a_classifier_setting_and_new_noise_levels_rerun_nothing_before_train(root):
    edit(root, "evaluate.snr_db=[-3, 2.5]", f"method.{METHOD}.classifier.learning_rate=0.02")
    assert computed_by(REPRO, root) == [TRAIN, EVALUATE, "report"]
    metrics = json.loads((root / "reports/metrics.json").read_text())
    assert list(metrics["methods"][METHOD]["noise"]) == ["-3", "2.5"]


def test_a_changed_raw_file_reruns_everything_even_at_the_same_size_and_date(root):
    entry = PAPERS_FILES[3]
    path = root / "raw" / entry.name
    before = path.stat()
    savemat(path, {entry.variable: lookalike_signal(entry, seed=5)[:, None]})
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert path.stat().st_size == before.st_size
    assert computed_by(REPRO, root) == STAGES


def test_changed_code_reruns_the_stages_that_run_it(root, tmp_path):
    package = shutil.copytree(Path(bearingdx.__file__).parent, tmp_path / "site/bearingdx")
    env = os.environ | {"PYTHONPATH": str(package.parent)}

    def rewrite(name, old, new):
        text = (package / name).read_text()
        assert old in text
        (package / name).write_text(text.replace(old, new))

    rewrite("cli/__init__.py", "Diagnose", "Find")
    assert computed_by(RUN, root, env) == []
    rewrite("features/time_domain.py", "magnitude.max(axis=-1)", "x.max(axis=-1)")
    assert computed_by(RUN, root, env) == [DECOMPOSE, FEATURES, TRAIN, EVALUATE, "report"]
    rewrite("reporting/frame.css", "60rem", "61rem")
    assert computed_by(REPRO, root, env) == ["report"]


def test_deleted_and_damaged_outputs_are_rebuilt(root):
    damaged = root / f"data/features/{METHOD}/test.parquet"
    content = damaged.read_bytes()
    damaged.write_bytes(content[:100])
    shutil.rmtree(root / f"data/optimise/{METHOD}")
    (root / "reports/metrics.json").unlink()
    assert computed_by(REPRO, root) == [OPTIMISE, FEATURES, "report"]
    assert damaged.read_bytes() == content


def test_prefect_sees_a_task_per_stage_and_is_not_started_for_nothing(root):
    env = {key: value for key, value in os.environ.items() if key != "PREFECT_HOME"}
    database = root / ".bearingdx/prefect/prefect.db"
    shell(root, *RUN, env=env)
    assert not database.exists()

    done = shell(root, *RUN, "--set", "evaluate.snr_db=[3]", env=env)
    with closing(sqlite3.connect(database)) as connection:
        states = dict(connection.execute("select name, state_name from task_run"))
    assert states == {
        name: "Completed" if name in (EVALUATE, "report") else "Cached" for name in STAGES
    }
    assert [line.partition(":")[0] for line in done.stderr.splitlines()] == [EVALUATE, "report"]
    assert "Stages: 2 computed, 7 cached" in done.stdout


def test_bad_data_stops_the_flow_with_status_2_and_keeps_the_last_report(root):
    report = (root / "reports/index.html").read_bytes()
    savemat(root / "raw/105.mat", {"X105_DE_time": [float("nan")] * 12_000})
    done = shell(root, *RUN, expect=2)
    assert "105.mat: 12000 samples are NaN" in done.stderr
    assert "Traceback" not in done.stderr
    assert json.loads((root / "reports/run.json").read_text())["unfinished"] == STAGES[2:]
    assert (root / "reports/index.html").read_bytes() == report


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_an_interrupted_run_leaves_no_process_and_no_damage(cheap, name):
    root = cheap
    number = signal.Signals[name]
    command = [*RUN, "--force"]
    # The test runner may itself have been started with the signal ignored.
    restore = partial(signal.signal, number, signal.SIG_DFL)
    with psutil.Popen(
        command, cwd=root, stderr=subprocess.PIPE, text=True, preexec_fn=restore
    ) as run:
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
