import os
import shutil
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

import bearingdx.flows  # noqa: F401  It turns Prefect's telemetry off before any test imports Prefect.
from bearingdx.tasks.workspace.init import init_workspace
from tests.monitoring.inboxes import Site
from tests.own_recordings import write_label_folders
from tests.processes import Processes
from tests.workspaces import ALL_THREE, CHEAP, compute, edit, make_workspace, write_cwru_lookalike

settings.register_profile("quick", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("quick")

os.environ["DVC_NO_ANALYTICS"] = "1"
# DVC starts `bearingdx` by name, and no test may reach a Prefect server of the developer's.
os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
os.environ.pop("PREFECT_API_URL", None)
_PREFECT_HOME = tempfile.TemporaryDirectory()
os.environ["PREFECT_HOME"] = _PREFECT_HOME.name


@pytest.fixture(scope="session")
def real_cwru():
    if not os.environ.get("BEARINGDX_TEST_DATA"):
        pytest.skip("set BEARINGDX_TEST_DATA to a folder that holds cwru/ to test on real data")
    return Path(os.environ["BEARINGDX_TEST_DATA"]) / "cwru"


@pytest.fixture
def source(tmp_path):
    return write_cwru_lookalike(tmp_path / "source")


@pytest.fixture(scope="session")
def finished(tmp_path_factory):
    """A small workspace whose stages have all run. Copy it before changing it."""
    root = tmp_path_factory.mktemp("finished") / "ws"
    make_workspace(root, write_cwru_lookalike(root / "raw"), "dataset.source=raw")
    compute(root)
    return root


@pytest.fixture(scope="session")
def all_three(tmp_path_factory):
    """As `finished`, with the methods of all three papers."""
    root = tmp_path_factory.mktemp("all_three") / "ws"
    make_workspace(root, write_cwru_lookalike(root / "raw"), "dataset.source=raw", *ALL_THREE)
    compute(root)
    return root


@pytest.fixture(scope="session")
def _cheap(tmp_path_factory):
    root = tmp_path_factory.mktemp("cheap") / "ws"
    source = write_label_folders(root / "raw")
    (source / "notes.txt").unlink()
    init_workspace(root, "folder", source)
    edit(root, "dataset.source=raw", *CHEAP)
    compute(root)
    return root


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
