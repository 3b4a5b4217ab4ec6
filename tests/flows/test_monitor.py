"""`bearingdx monitor` as real processes, with real kills and Prefect's real server."""

import shutil
import signal
import sys

import httpx
import pandas as pd
from click.testing import CliRunner
from prefect.settings import PREFECT_API_URL, temporary_settings
from scipy.stats import spearmanr

from bearingdx.cli import main
from bearingdx.flows import alarm_events
from bearingdx.monitoring.outbox import Outbox
from bearingdx.tasks.workspace.folder import lock_folder
from tests.monitoring.inboxes import Site, record, write

# The command, but killed just before a draft is renamed to a file of some ending for the nth time.
KILLED = """
import os, signal, sys
from bearingdx.cli import main
ending, count = sys.argv.pop(1), [int(sys.argv.pop(1))]
def watch(event, arguments):
    if event == "os.rename" and str(arguments[1]).endswith(ending):
        count[0] -= 1
        if not count[0]:
            os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(watch)
main()
"""


def kill_before(processes, site, ending, count, **variables):
    command = (sys.executable, "-c", KILLED, ending, str(count), "monitor", "inbox", "--out=out")
    processes.run(site.inbox.parent, *command, expect=-signal.SIGKILL, **variables)


def test_ims_in_three_batches_with_a_crash_gives_a_row_each_and_a_rising_trend(
    real_cwru, tmp_path, processes
):
    site = Site(tmp_path, "rpm: 2000\nbearing: ZA-2115\nfs: 20000\nchannel: 1\nunit: g")
    snapshots = sorted((real_cwru.parent / "ims/2nd_test").iterdir())
    third = len(snapshots) // 3

    def drop(paths):
        for path in paths:
            shutil.copy(path, site.inbox)

    drop(snapshots[:third])
    assert site.round().conditions[0].state == "healthy"
    drop(snapshots[third : 2 * third])
    kill_before(processes, site, ".parquet", 5)
    assert len(site.rows) == third + 4
    drop(snapshots[2 * third :])
    fleet = site.round()

    rows, (condition,) = site.rows, fleet.conditions
    assert list(rows.file) == [path.name for path in snapshots]
    assert list(rows.time.dt.strftime("%Y.%m.%d.%H.%M.%S")) == list(rows.file)
    assert fleet.diagnosed == len(snapshots) - third - 4
    running = rows[rows.verdict != "inconclusive"]
    for column in ("outer_score", "outer_strength", "rms"):
        assert spearmanr(running.index, running[column]).statistic > 0.85
    # The last snapshots are of a machine that has stopped.
    assert (rows.verdict.iloc[-1], condition.state) == ("inconclusive", "alarm")
    (notice,) = Outbox(site.out).notices
    assert (f"{notice.since:%m-%d %H:%M}", notice.faults) == ("02-16 04:32", ["outer"])


def test_two_monitors_at_once_share_the_work_and_start_no_server(tmp_path, processes):
    site, out = Site(tmp_path, "fs: 12000"), tmp_path / "reports/monitor/inbox"
    site.days("pump", ["healthy"] * 3)
    command = ("bearingdx", "monitor", "inbox", "--rpm=1800", "--bearing=6205")
    with lock_folder(out / ".bearingdx"):
        both = [processes.start(tmp_path, *command) for _ in range(2)]
        for each in both:
            each.expect("Waiting for another run")
    assert sorted(each.expect(r"Files: (\d+) diagnosed")[1] for each in both) == ["0", "3"]
    assert [each.finish() for each in both] == [0, 0]
    assert list(pd.read_parquet(out / "history").verdict) == ["healthy"] * 3
    assert "127.0.0.1" not in processes.hosts()


def test_bad_input_exits_with_2(tmp_path, monkeypatch):
    def refusal(*arguments):
        result = CliRunner().invoke(main, ["monitor", *arguments], catch_exceptions=False)
        assert result.exit_code == 2
        return result.stderr

    site = Site(tmp_path)
    monkeypatch.chdir(site.inbox)
    assert "name one with --out" in refusal(".")
    monkeypatch.chdir(tmp_path)
    assert "not in the catalogue" in refusal("inbox", "--bearing=1")
    assert "--redo is for one run" in refusal("inbox", "--redo", "--every=1h")
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["asset.yaml", "inbox"]
    record(site.inbox / "good.npy", "healthy", 1)
    write(site.inbox / "empty.csv", "")
    assert "empty.csv: is empty" in refusal("inbox", "--out=out")
    assert list(site.rows.file) == ["good.npy"]


def test_each_alarm_is_one_event_whatever_is_killed(tmp_path, processes, monkeypatch):
    """One story, since each start of the server costs many seconds."""
    site = Site(tmp_path)
    site.days("pump", ["outer"] * 3)
    site.round()  # As if killed once the alarm was noticed, before any server was up.
    home = {"PREFECT_HOME": str(tmp_path / "prefect")}
    command = ("bearingdx", "monitor", "inbox", "--out=out")
    serve = processes.start(tmp_path, *command, "--every=1h", "--port=0", **home)
    url = serve.expect(r"Prefect's UI: (\S+)\n")[1] + "/api"
    assert serve.expect(r"run \S+: (\w+)")[1] == "Completed"
    assert serve.listens_on() == {"127.0.0.1"}

    def events():
        wanted = {"filter": {"event": {"prefix": ["bearingdx."]}, "order": "ASC"}}
        answer = httpx.post(f"{url}/events/filter", json=wanted, trust_env=False, timeout=120)
        return answer.raise_for_status().json()["events"]

    (event,) = events()
    assert event["event"] == "bearingdx.alarm.raised"
    assert event["resource"]["prefect.resource.id"] == "bearingdx.asset.pump"
    assert (event["payload"]["faults"], event["payload"]["since"][:10]) == (["outer"], "2024-03-01")

    # Killed after the server has the next event, but before that is written down.
    site.days("fan", ["inner"] * 3)
    site.round()
    kill_before(processes, site, "alarms.json", 3, PREFECT_API_URL=url)
    before = events()
    assert [each["payload"]["asset"] for each in before] == ["pump", "fan"]
    assert [notice.state for notice in Outbox(site.out).notices] == ["sent", "tried"]
    emitted = []
    monkeypatch.setattr(alarm_events, "emit_event", lambda *_, **event: emitted.append(event))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with temporary_settings({PREFECT_API_URL: url}):
        (key,) = Outbox(site.out).notices[0].deliveries
        alarm_events.send_alarms(Outbox(site.out), key)
    assert (emitted, events(), Outbox(site.out).unsent(key)) == ([], before, [])

    (server,) = (p for p in serve.descendants() if "server_process" in " ".join(p.cmdline()))
    server.kill()
    assert serve.finish() == 1
    assert "Error: Prefect's server ended" in serve.output
    assert "Traceback" not in serve.output
