import os
import socket
import time

import numpy as np
import pandas as pd
import psutil
import pytest
from distributed import LocalCluster

from bearingdx import InputError
from bearingdx.params.workspace import ClusterOptions
from bearingdx.tasks.cluster import remote
from bearingdx.tasks.cluster.dispatch import Cluster
from tests import naive
from tests.workspaces import METHOD


def test_results_come_in_order_without_drawing_all_arguments_first():
    drawn = []
    arguments = (drawn.append(n) or (n, 2) for n in range(100))
    with Cluster(ClusterOptions(workers=2)) as cluster:
        results = iter(cluster.map(pow, arguments, 100, "squares"))
        assert next(results) == 0
        assert len(drawn) <= 16
        assert list(results) == [n * n for n in range(1, 100)]
        sockets = psutil.Process().net_connections()
    assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}


def worker_of(cluster):
    return psutil.Process(*cluster.map(os.getpid, [()], 1, "pid", holds_gil=True))


def test_local_processes_listen_on_loopback_and_end_with_the_cluster_even_if_busy():
    with Cluster(ClusterOptions(workers=2), most_processes=1) as cluster:
        worker = worker_of(cluster)
        sockets = worker.net_connections()
        next(iter(cluster.map(time.sleep, [(0,), (600,)], 2, "sleep", holds_gil=True)))
    assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}
    assert not worker.is_running()


def test_another_worker_takes_over_from_a_killed_one_but_losing_all_is_an_error():
    with Cluster(ClusterOptions(workers=2)) as cluster:
        worker_of(cluster).kill()
        worker_of(cluster).kill()
        with pytest.raises(OSError, match="workers were stopped"):
            worker_of(cluster)


def test_a_given_scheduler_does_the_work():
    with (
        LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address="127.0.0.1:0") as theirs,
        Cluster(ClusterOptions(scheduler=theirs.scheduler_address)) as cluster,
    ):
        assert list(cluster.map(os.getpid, [()], 1, "pid")) == [theirs.workers[0].pid]


def test_an_unreachable_scheduler_is_named(monkeypatch):
    monkeypatch.setattr(remote, "_CONNECT_SECONDS", 0.5)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        with (
            Cluster(ClusterOptions(scheduler=address)) as cluster,
            pytest.raises(InputError, match=address),
        ):
            list(cluster.map(abs, [(1,)], 1, "abs"))


@pytest.mark.parametrize("address", ["http://127.0.0.1:8787", "127.0.0.1", "tcp://127.0.0.1:x"])
def test_what_is_no_schedulers_address_is_refused(address):
    with pytest.raises(InputError, match="must be like tcp://"):
        Cluster(ClusterOptions(scheduler=address)).connect()


def test_features_computed_on_dask_match_the_plain_version(finished):
    table = pd.read_parquet(finished / f"data/features/{METHOD}/train.parquet")
    windows = np.load(finished / "data/segment/train/windows.npy")
    setting = table.columns[-1].split("_")[:2]
    for row in (0, 100, len(table) - 1):
        expected = naive.gjo_statistics(
            windows[row].astype(float), *(int(text[1:]) for text in setting)
        )
        for name in ("rms", "kurtosis", "crest_factor"):
            assert np.exp(table[f"{'_'.join(setting)}_log_{name}"][row]) == pytest.approx(
                expected[name], rel=1e-3
            )
