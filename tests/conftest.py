import gc
import os
import shutil
import sys
import tempfile
from pathlib import Path
from subprocess import PIPE

import pytest
from filelock import FileLock
from hypothesis import settings

import bearingdx.flows  # noqa: F401  It turns Prefect's telemetry off before any test imports Prefect.
from bearingdx.tasks.cluster.children import start_child
from bearingdx.tasks.workspace.init import init_workspace
from tests.monitoring.inboxes import Site
from tests.own_recordings import write_label_folders
from tests.processes import Processes
from tests.workspaces import ALL_THREE, CHEAP, compute, edit, make_workspace, write_cwru_lookalike

settings.register_profile("quick", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("quick")

gc.set_threshold(20_000)  # As the command line does.
os.environ["DVC_NO_ANALYTICS"] = "1"
# DVC starts `bearingdx` by name, and no test may touch the developer's Prefect database.
os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
_PREFECT_HOME = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
os.environ["PREFECT_HOME"] = _PREFECT_HOME.name


def pytest_configure(config):
    """Start the Prefect server that all workers' flows report to, unless a test wants its own."""
    if not hasattr(config, "workerinput"):
        home = {"PREFECT_HOME": str(Path(_PREFECT_HOME.name, "shared"))}
        server = start_child(
            "bearingdx.flows.serving.server_process", stdout=PIPE, env=os.environ | home
        )
        config.add_cleanup(lambda: (server.kill(), server.communicate()))
        os.environ["PREFECT_API_URL"] = f"{server.stdout.readline().decode().strip()}/api"


@pytest.fixture(scope="session")
def shared(tmp_path_factory, worker_id):
    """``shared(name, build)`` is a workspace that the first worker to need it builds for all."""
    base = tmp_path_factory.getbasetemp()
    base = base if worker_id == "master" else base.parent

    def workspace(name, build):
        root, built = base / name / "ws", base / f"{name}.built"
        with FileLock(base / f"{name}.lock"):
            if not built.exists():
                shutil.rmtree(root.parent, ignore_errors=True)
                root.parent.mkdir()
                build(root)
                built.touch()
        return root

    return workspace


@pytest.fixture(scope="session")
def real_cwru():
    if not os.environ.get("BEARINGDX_TEST_DATA"):
        pytest.skip("set BEARINGDX_TEST_DATA to a folder that holds cwru/ to test on real data")
    return Path(os.environ["BEARINGDX_TEST_DATA"]) / "cwru"


@pytest.fixture
def source(tmp_path):
    return write_cwru_lookalike(tmp_path / "source")


def _on_cwru_lookalike(root, *assignments):
    make_workspace(root, write_cwru_lookalike(root / "raw"), "dataset.source=raw", *assignments)
    compute(root)


@pytest.fixture(scope="session")
def finished(shared):
    """A small workspace whose stages have all run. Copy it before changing it."""
    return shared("finished", _on_cwru_lookalike)


@pytest.fixture(scope="session")
def all_three(shared):
    """As `finished`, with the methods of all three papers."""
    return shared("all_three", lambda root: _on_cwru_lookalike(root, *ALL_THREE))


@pytest.fixture(scope="session")
def _cheap(shared):
    def build(root):
        source = write_label_folders(root / "raw")
        (source / "notes.txt").unlink()
        init_workspace(root, "folder", source)
        edit(root, "dataset.source=raw", *CHEAP)
        compute(root)

    return shared("cheap", build)


@pytest.fixture
def cheap(_cheap, tmp_path):
    """A finished workspace on a folder of recordings, whose method needs no torch."""
    return shutil.copytree(_cheap, tmp_path / "ws")


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path)


@pytest.fixture
def processes(tmp_path):
    """Starts real processes. The test fails if one of them tries to reach beyond loopback."""
    if sys.platform == "win32":
        pytest.skip("it sends POSIX signals to process groups")
    with Processes(tmp_path / "processes") as started:
        yield started
    assert started.hosts() <= {"127.0.0.1", "localhost", "::1"}
