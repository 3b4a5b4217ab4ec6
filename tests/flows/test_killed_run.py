import sys

from tests.processes import eventually
from tests.workspaces import edit, results

# Far more sweeps than anyone would wait for, so that the kill lands in this stage.
ENDLESS = "method.cheap.vmd={tol: 0, max_iter: 100000}", "method.cheap.optimise.iterations=1000"


def test_a_killed_run_leaves_no_process_and_one_that_waited_finds_nothing_lost(cheap, processes):
    before = results(cheap)
    edit(cheap, *ENDLESS, "cluster.workers=2")
    (cheap / "data/segment/stamp.json").unlink()
    first = processes.start(cheap, "bearingdx", "run")
    first.expect("segment: ")
    back = ("--set=method.cheap.vmd={}", "--set=method.cheap.optimise.iterations=1")
    second = processes.start(cheap, "bearingdx", "run", *back)
    second.expect("Waiting for another run")
    first.expect("optimise@cheap: ")
    assert first.descendants()
    assert first.listens_on() == {"127.0.0.1"}
    first.kill()
    first.finish()

    assert second.finish() == 0, second.output
    assert "Stages: 0 computed, 9 cached" in second.output
    assert results(cheap) == before
    assert "127.0.0.1" in processes.hosts()


def test_a_busy_local_worker_dies_with_its_client(tmp_path, processes):
    script = """if True:
        from bearingdx.params.workspace import ClusterOptions
        from bearingdx.tasks.cluster.dispatch import Cluster

        work = "open('busy', 'w').close(); import time; time.sleep(3600)"
        with Cluster(ClusterOptions(workers=2), most_processes=1) as cluster:
            list(cluster.map(exec, [(work, {})], 1, "sleep", holds_gil=True))
    """
    client = processes.start(tmp_path, sys.executable, "-c", script)
    eventually((tmp_path / "busy").exists)
    assert len(client.descendants()) == 1
    client.kill()
    client.finish()
    assert not client.descendants()
