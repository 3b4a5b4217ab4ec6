"""A scheduler and workers that `dask` starts, each in an empty folder of its own."""

import os
import shutil
import signal
import tempfile
from pathlib import Path

import pytest
from distributed import Client, SchedulerPlugin

import bearingdx
from bearingdx import InputError
from bearingdx.params.workspace import ClusterOptions
from bearingdx.tasks.cluster import remote
from bearingdx.tasks.cluster.dispatch import Cluster
from tests.workspaces import compute, edit, results

LOOPBACK = ("--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard")


class Dask:
    def __init__(self, processes, folder):
        self._processes, self._folder, self.homes = processes, folder, []
        self.scheduler = self._start("scheduler", "--port", "0")
        self.address = self.scheduler.expect(r"Scheduler at: +(\S+)\n")[1]

    def _start(self, *command, **options):
        self.homes.append(Path(tempfile.mkdtemp(dir=self._folder)))
        return self._processes.start(self.homes[-1], "dask", *command, *LOOPBACK, **options)

    def worker(self, **options):
        worker = self._start("worker", self.address, "--no-nanny", "--nthreads", "1", **options)
        worker.address = worker.expect(r"Start worker at: +(\S+)\n")[1]
        worker.expect("Registered to")
        return worker

    def cluster(self):
        return Cluster(ClusterOptions(scheduler=self.address, wait_seconds=1))


@pytest.fixture
def dask(processes, tmp_path):
    return Dask(processes, tmp_path)


def test_results_equal_the_local_ones_though_a_worker_is_killed(cheap, dask):
    class KillTheFirstToWork(SchedulerPlugin):
        """As a call is handed to a worker, so that the worker is sure to die before its end."""

        def __init__(self, pids):
            self.pids = pids

        def start(self, scheduler):
            self.tasks = scheduler.tasks

        def transition(self, key, start, finish, *args, **kwargs):
            if finish == "processing" and self.pids:
                os.kill(self.pids[self.tasks[key].processing_on.address], signal.SIGKILL)
                self.pids = None

    local = results(cheap)
    for name in ("optimise", "decompose", "features", "train", "evaluate", "report"):
        shutil.rmtree(cheap / "data" / name)
    workers = [dask.worker(), dask.worker()]
    edit(cheap, f"cluster.scheduler={dask.address}")
    assert compute(cheap, until="optimise@cheap") == ["optimise@cheap"]
    with Client(dask.address, set_as_default=False) as client:
        client.register_plugin(KillTheFirstToWork({w.address: w.process.pid for w in workers}))
    assert compute(cheap, until="decompose@cheap") == ["decompose@cheap"]
    assert {each.process.poll() for each in workers} == {None, -signal.SIGKILL}
    compute(cheap)
    assert results(cheap) == local
    assert not [path for home in dask.homes for path in home.iterdir()]


def test_a_cluster_that_cannot_do_the_work_is_an_error_that_names_the_cause(
    cheap, dask, processes, tmp_path, monkeypatch
):
    monkeypatch.setattr(remote, "_CONNECT_SECONDS", 3)
    shutil.rmtree(cheap / "data/decompose")
    command = ("run", "--scheduler", dask.address, "--set", "cluster.wait_seconds=0.1")
    assert f"{dask.address} has no worker" in processes.run(cheap, "bearingdx", *command, expect=2)

    (tmp_path / "lacking").mkdir()
    (tmp_path / "lacking/bearingdx.py").write_text("raise ModuleNotFoundError('no bearingdx')")
    lacking = dask.worker(path=[tmp_path / "lacking"])
    with dask.cluster() as cluster, pytest.raises(InputError, match=f"{lacking.address} fails"):
        cluster.connect()
    lacking.clean_up()

    good = dask.worker()
    with dask.cluster() as cluster:
        assert list(cluster.map(os.getpid, [()], 1, "pid")) == [good.process.pid]
        with pytest.raises(OSError, match="has lost all its workers"):
            list(cluster.map(signal.raise_signal, [(signal.SIGKILL,)], 1, "die"))

        # One that joins a cluster which is already in use is checked too.
        package = shutil.copytree(Path(bearingdx.__file__).parent, tmp_path / "other/bearingdx")
        with (package / "signal/indicators.py").open("a") as file:
            file.write("CHANGED = True\n")
        dask.worker(path=[package.parent])
        with pytest.raises(InputError, match=r"runs bearingdx .*; install bearingdx"):
            list(cluster.map(os.getpid, [()], 1, "pid"))

        dask.scheduler.clean_up()
        with pytest.raises(ConnectionError, match="was lost"):
            list(cluster.map(os.getpid, [()], 1, "pid"))
