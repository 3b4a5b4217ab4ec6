"""Small workspaces on generated files, and the ways of running them."""

import os
import re
import subprocess

import numpy as np
from scipy.io import savemat

from bearingdx.datasets.cwru import catalogue
from bearingdx.params.file import read_params
from bearingdx.tasks.cluster.dispatch import Cluster
from bearingdx.tasks.workspace.folder import read_workspace
from bearingdx.tasks.workspace.init import init_workspace
from bearingdx.tasks.workspace.runner import Runner

METHOD = "gjo-cnn-svm"
PER_METHOD = [
    f"{stage}@{METHOD}" for stage in ("optimise", "decompose", "features", "train", "evaluate")
]
STAGES = ["ingest", "segment", "validate", *PER_METHOD, "report"]
SMALL = (
    f"methods=[{METHOD}]",
    "segment.window=256",
    "segment.windows_per_recording=40",
    "evaluate.snr_db=[0]",
    f"method.{METHOD}.optimise.population=4",
    f"method.{METHOD}.optimise.iterations=3",
    f"method.{METHOD}.optimise.n_modes=[2, 4]",
    f"method.{METHOD}.classifier.epochs=10",
)
CSADBO, CHBA = "csadbo-cnn-bilstm", "chba-elm"
ALL_THREE = (
    f"methods=[{METHOD}, {CSADBO}, {CHBA}]",
    *(f"method.{name}.optimise.population=4" for name in (CSADBO, CHBA)),
    *(f"method.{name}.optimise.iterations=2" for name in (CSADBO, CHBA)),
    f"method.{CSADBO}.classifier.epochs=10",
    f"method.{CSADBO}.tune={{population: 3, iterations: 2, epochs: 4, units: [10, 20], "
    "learning_rate: [0.01, 0.05]}",
    f"method.{CHBA}.decompose.statistics.group_size=50",
    f"method.{CHBA}.classifier={{name: elm, sizes: [40], optimiser: chba, iterations: 2}}",
)
CHEAP = (
    "methods=[cheap]",
    "method.cheap={vmd: {}, optimise: {population: 2, iterations: 1, n_modes: [2, 3]}, "
    "decompose: {}, features: {}, classifier: {name: elm, sizes: [20]}}",
    "segment.window=256",
    "segment.windows_per_recording=10",
    "evaluate.snr_db=[0]",
    "cluster.workers=1",
)
CHEAP_STAGES = [name.replace(METHOD, "cheap") for name in STAGES]
PAPERS_FILES = [
    entry for entry in catalogue() if entry.load == 0 and entry.size < 28 and entry.end != "fan"
]


def lookalike_signal(entry, seconds=1.0, seed=0):
    """Noise with a tone that tells the class."""
    rank = PAPERS_FILES.index(entry) + 1
    time = np.arange(int(seconds * entry.fs)) / entry.fs
    noise = np.random.default_rng([seed, rank]).normal(0, 0.1, time.size)
    return noise + 0.1 * 1.4**rank * np.sin(2 * np.pi * 311.3 * rank * time)


def write_cwru_lookalike(folder, signal=lookalike_signal):
    """Generated signals under the names, variables and rates of the papers' ten files."""
    folder.mkdir(parents=True, exist_ok=True)
    for entry in PAPERS_FILES:
        savemat(folder / entry.name, {entry.variable: signal(entry)[:, None]})
    return folder


def make_workspace(root, source=None, *assignments):
    init_workspace(root, "cwru" if source else "demo", source)
    edit(root, *SMALL, *assignments)
    return root


def edit(root, *assignments):
    return read_params(root / "params.yaml", assignments)


def compute(root, until="report"):
    """Run the stages in this process, and return the names of those that were computed."""
    runner, computed = Runner(read_workspace(root)), []
    with Cluster(runner.params.cluster) as cluster:
        for name, stage in runner.stages.items():
            if runner.run(stage, cluster).status == "computed":
                computed.append(name)
            if name == until:
                break
    return computed


def results(root):
    """The content of every output and stamp."""
    paths = [root / "split.json", *root.glob("data/**/*"), *root.glob("reports/**/*")]
    names = {path.relative_to(root).as_posix(): path for path in paths if path.is_file()}
    others = r"\.gitignore|^data/fingerprints|^reports/(history|run.json)"
    return {name: path.read_bytes() for name, path in names.items() if not re.search(others, name)}


def without(*names):
    """The environment less these variables. Without PREFECT_API_URL a command starts a server."""
    return {name: value for name, value in os.environ.items() if name not in names}


def shell(root, *command, expect=0, env=None):
    done = subprocess.run(command, cwd=root, env=env, capture_output=True, text=True, timeout=600)
    assert done.returncode == expect, done.stdout + done.stderr
    return done
