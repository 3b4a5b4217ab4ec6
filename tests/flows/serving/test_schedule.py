"""`bearingdx serve` as a real process, with the server that it starts."""

import json
import socket

import httpx

from bearingdx.tasks.workspace.folder import lock_workspace
from bearingdx.tasks.workspace.init import init_workspace
from tests.own_recordings import write_recording
from tests.processes import eventually
from tests.workspaces import CHEAP_STAGES, edit

SERVE = ("bearingdx", "serve", "--port", "0")
AWKWARD = "![x](y) <b>|*a*.csv"


class Server:
    def __init__(self, serve):
        self.address = serve.expect(r"Prefect's UI: (\S+)\n")[1]

    def find(self, what, **filters):
        url = f"{self.address}/api/{what}/filter"
        return httpx.post(url, json=filters, trust_env=False, timeout=120).raise_for_status().json()

    def runs(self, *states):
        return self.find("flow_runs", flow_runs={"state": {"type": {"any_": states}}})

    def stages(self, run, count=None):
        """The server learns of tasks a little after the fact."""

        def ended():
            tasks = self.find("task_runs", flow_runs={"name": {"any_": [run]}})
            done = [task for task in tasks if task["state_type"] in ("COMPLETED", "FAILED")]
            return len(done) == (count or len(CHEAP_STAGES)) and done

        return {task["name"]: (task["state_name"], task["run_count"]) for task in eventually(ended)}

    def table(self, run, key):
        filters = {"flow_runs": {"name": {"any_": [run]}}, "artifacts": {"key": {"any_": [key]}}}
        (artifact,) = self.find("artifacts", **filters)
        assert artifact["type"] == "table"
        return json.loads(artifact["data"])


def next_run(serve):
    return serve.expect(r"run (\S+): (\w+)").groups()


def test_a_schedule_computes_only_what_is_new_and_outlives_faults(cheap, processes):
    """One story, since each start of the server costs many seconds."""
    home = {"PREFECT_HOME": str(cheap / ".bearingdx/prefect")}
    edit(cheap, "runs.retry_seconds=1", "runs.retries=50")
    (cheap / "data/report/stamp.json").unlink()
    serve = processes.start(cheap, *SERVE, "--every", "2 s", "--timezone", "asia/tokyo", **home)
    serve.expect(r"every 0:00:02 \(time zone Asia/Tokyo\). First run: .* JST")
    server = Server(serve)
    assert "<html" in httpx.get(server.address, trust_env=False, timeout=120).text
    assert serve.listens_on() == {"127.0.0.1"}

    first, second = next_run(serve), next_run(serve)
    # Holding the lock keeps the next run waiting, while the test looks and changes things.
    with lock_workspace(cheap):
        assert (first[1], second[1]) == ("Completed", "Completed")
        cached = dict.fromkeys(CHEAP_STAGES, ("Cached", 1))
        assert server.stages(first[0]) == cached | {"report": ("Completed", 1)}
        assert server.stages(second[0]) == cached
        scores = json.loads((cheap / "reports/metrics.json").read_text())["methods"]["cheap"]
        (row,) = server.table(second[0], "bearingdx-metrics")
        assert (row["method"], row["accuracy"]) == ("cheap", round(scores["accuracy"], 4))

        # Ticks that come during a run are dropped.
        serve.expect("Waiting for another run")
        dropped = len(server.runs("CANCELLED"))
        assert "already on a schedule" in processes.run(cheap, *SERVE, "--every=1h", expect=2)
        eventually(lambda: len(server.runs("CANCELLED")) >= dropped + 2)
        assert len(server.runs("PENDING", "RUNNING")) == 1

        bad = write_recording(cheap / "raw/healthy" / AWKWARD, "healthy", 1)
        (cheap / "raw").rename(cheap / "unmounted")

    # A source that is not there is tried again, but a duplicate recording is not.
    serve.expect("ingest: trying again in 1 s, after: dataset.source must be a folder")
    (cheap / "unmounted").rename(cheap / "raw")
    run, state = next_run(serve)
    with lock_workspace(cheap):
        assert state == "Failed"
        stages = server.stages(run, count=3)
        assert stages["ingest"][0] == "Completed"
        assert stages["ingest"][1] > 1
        assert stages["validate"] == ("Failed", 1)
        row = server.table(run, "bearingdx-validation")[0]
        assert (row["rule"], row["result"]) == ("no duplicate recordings", "failed")
        assert f"healthy/{AWKWARD}" in row["detail"]
        write_recording(bad, "healthy", 5)

        # Killed during a run, it leaves neither that nor its server behind.
        serve.expect("Waiting for another run")
        (killed,) = server.runs("RUNNING")
        assert len(serve.descendants()) >= 2
        serve.kill()
        serve.finish()

    serve = processes.start(cheap, *SERVE, "--every", "1h", **home)
    server = Server(serve)
    run, state = next_run(serve)
    assert state == "Completed"
    assert server.stages(run) == dict.fromkeys(CHEAP_STAGES, ("Completed", 1))
    assert [each["id"] for each in server.runs("CRASHED")] == [killed["id"]]
    assert len(list((cheap / "reports/history").iterdir())) == 2

    # A second workspace shares that server, and pauses its schedule there when it is stopped.
    other = cheap.with_name("other")
    init_workspace(other, "demo")
    url = f"{server.address}/api"
    guest = processes.start(other, *SERVE, "--cron", "0 0 29 2 *", PREFECT_API_URL=url)
    assert Server(guest).address == server.address
    assert not guest.descendants()
    guest.press_ctrl_c()
    assert guest.finish() == 0
    paused = {each["name"].partition("-")[0]: each["paused"] for each in server.find("deployments")}
    assert paused == {"ws": False, "other": True}

    serve.press_ctrl_c()
    assert serve.finish() == 0
    assert "Traceback" not in serve.output + guest.output
    assert "127.0.0.1" in processes.hosts()


def test_a_server_that_does_not_answer_is_named(cheap, processes):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unused.getsockname()[1]}/api"
        output = processes.run(cheap, *SERVE, "--every=1h", expect=2, PREFECT_API_URL=url)
    assert f"the Prefect server at {url}" in output
