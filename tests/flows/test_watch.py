"""Alarms reach a webhook on loopback, before and whatever becomes of the report."""

import json
import os
import signal
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread
from urllib.parse import parse_qs, urlsplit

import httpx
import pytest
from click.testing import CliRunner
from prefect.settings import PREFECT_API_URL, temporary_settings

from bearingdx.cli import main
from bearingdx.flows import alarm_events
from bearingdx.monitoring import notify
from bearingdx.monitoring.outbox import Outbox
from tests.monitoring.inboxes import write

SECRET = "s3cr3t-t0ken"


class Hook(BaseHTTPRequestHandler):
    def do_POST(self):
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        status = self.server.answers.pop(0)() if self.server.answers else 200
        if status == 200:
            self.server.messages.append(message | {"path": self.path})
        self.send_response(status or 500)
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def hook(monkeypatch):
    monkeypatch.setattr(notify, "_PAUSES", (0, 0, 0))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Hook) as server:
        server.messages, server.answers = [], []
        server.url = f"json://user:{SECRET}@127.0.0.1:{server.server_port}/{SECRET}"
        Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.shutdown()


def monitor(site, *options, server=None):
    with temporary_settings({PREFECT_API_URL: server}):
        arguments = ["monitor", str(site.inbox), f"--out={site.out}", *options]
        return CliRunner().invoke(main, arguments, catch_exceptions=False)


def titles(hook):
    return [each["title"] for each in hook.messages]


def holds_secret(folder):
    return [p for p in folder.rglob("*") if p.is_file() and SECRET.encode() in p.read_bytes()]


def test_each_alarm_arrives_through_a_kill_and_a_retry(site, hook, processes):
    site.days("fan", ["inner"] * 3)
    site.days("pump", ["outer"] * 3)
    command = ("bearingdx", "monitor", "inbox", "--out=out")
    hook.answers = [lambda: 200, lambda: first.kill()]
    first = processes.start(site.inbox.parent, *command, "--notify", hook.url)
    assert first.finish() == -signal.SIGKILL
    hook.answers = [lambda: 503]
    output = processes.run(site.inbox.parent, *command, BEARINGDX_NOTIFY=hook.url)
    assert titles(hook) == ["fan: inner race fault, moderate", "pump: outer race fault, moderate"]
    assert "Plan to replace the bearing" in hook.messages[0]["message"]
    assert (SECRET in first.output + output, holds_secret(site.out)) == (False, [])
    assert not (site.out / ".bearingdx/prefect").exists()
    assert (monitor(site, "--notify", hook.url).exit_code, len(hook.messages)) == (0, 2)


def test_a_failing_url_stops_neither_another_nor_the_report_and_is_tried_again(site, hook):
    site.days("pump", ["outer"] * 3)
    write(site.inbox / "pump/asset.yaml", f"notify: {hook.url.replace('json', 'http')}/own")
    hook.answers = [lambda: 500] * 3
    result = monitor(site, "--notify", hook.url)
    assert (result.exit_code, (site.out / "index.html").exists()) == (1, True)
    assert "the next run sends the alarm of pump" in result.stderr
    assert SECRET not in result.output
    site.days("pump", ["healthy"] * 3, first=4)
    site.days("fan", ["inner"] * 3)
    assert monitor(site, "--notify", hook.url).exit_code == 0
    assert [(each["path"].endswith("own"), each["title"][:3]) for each in hook.messages] == [
        (True, "pum"),
        (False, "pum"),
        (False, "fan"),
    ]


def test_a_new_recipient_hears_of_the_alarms_that_stand(site, hook):
    site.days("fan", ["inner"] * 3 + ["healthy"] * 3)
    site.days("pump", ["outer"] * 3)
    monitor(site)
    monitor(site, "--notify", hook.url)
    assert titles(hook) == ["pump: outer race fault, moderate"]


def test_a_table_that_is_open_elsewhere_stops_no_alarm_and_no_other_file(site, hook, monkeypatch):
    def replace(self, target, sound=Path.replace):
        if target.name == "points.csv":
            assert hook.messages
            raise PermissionError(13, "Permission denied", str(self), None, str(target))
        return sound(self, target)

    site.days("pump", ["healthy"])
    monitor(site)
    site.days("pump", ["outer"] * 3, first=2)
    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", replace)
        result = monitor(site, "--notify", hook.url)
    assert (result.exit_code, "points.csv: cannot be written" in result.stderr) == (1, True)
    assert all(
        "outer" in (site.out / each).read_text() for each in ("index.html", "tables/alarms.csv")
    )
    assert monitor(site).exit_code == 0
    assert "alarm" in (site.out / "tables/points.csv").read_text()


def test_a_test_message_diagnoses_nothing(site, hook):
    site.days("pump", ["outer"] * 3)
    assert "no URL to test" in monitor(site, "--test-notify").stderr
    assert monitor(site, "--test-notify", "--notify", hook.url).exit_code == 0
    assert (titles(hook), site.out.exists()) == (["bearingdx: test"], False)


@pytest.mark.parametrize(
    "text",
    [
        f"notify: jsno://{SECRET}@host",
        f"notify: {SECRET}",
        f"notify: json://{SECRET}@a\nnotify: json://{SECRET}@b",
        f"notify:json://{SECRET}@host: x",
        f"rpm: json://{SECRET}@host",
    ],
)
def test_a_mistyped_url_shows_before_any_alarm_and_keeps_its_secret(site, text):
    site.days("pump", ["healthy"])
    write(site.inbox / "pump/asset.yaml", text)
    result = monitor(site)
    assert (result.exit_code, "asset.yaml" in result.stderr) == (2, True)
    assert (SECRET in result.output, holds_secret(site.out)) == (False, [])


def test_a_later_server_gets_the_standing_alarm_though_this_clock_is_fast(site, monkeypatch):
    def emit(*arguments, sound=alarm_events.emit_event, **event):
        return sound(*arguments, occurred=notice.noticed + timedelta(minutes=3), **event)

    server = os.environ["PREFECT_API_URL"]
    site.days("pump", ["outer"] * 3)
    assert "Emitted" not in monitor(site).output
    (notice,) = Outbox(site.out).notices
    monkeypatch.setattr(alarm_events, "emit_event", emit)
    result = monitor(site, server=server)
    assert (result.exit_code, "Emitted" in result.stderr) == (0, True)
    times = {"until": (notice.noticed + timedelta(hours=1)).isoformat()}
    wanted = {"filter": {"id": {"id": [str(notice.id)]}, "occurred": times}}
    (event,) = httpx.post(f"{server}/events/filter", json=wanted, trust_env=False).json()["events"]
    assert (event["payload"]["kind"], Outbox(site.out).notices[0].state) == ("bearing", "sent")


def test_a_plain_webhook_keeps_its_query(site, hook):
    url = f"http://127.0.0.1:{hook.server_port}/hook?api-version=1&sig=a%2Bb%2F_c&to=x"
    assert monitor(site, "--test-notify", "--notify", url).exit_code == 0
    assert parse_qs(urlsplit(hook.messages[0]["path"]).query) == parse_qs(urlsplit(url).query)


@pytest.mark.parametrize("slip", ["alarm_afer: 2", "\trpm: ["])
def test_those_whom_a_broken_file_names_are_told_of_it(site, hook, slip):
    site.days("pump", ["healthy"])
    monitor(site)
    write(site.inbox / "asset.yaml", f"notify:\n  - '{hook.url}'  # not json://127.0.0.1/x\n{slip}")
    assert (monitor(site).exit_code, titles(hook)) == (2, ["pump: no usable recordings"])


def test_an_inbox_that_has_gone_is_told_once(site, hook):
    site.days("pump", ["healthy"])
    monitor(site)
    away = site.inbox.rename(site.inbox.with_name("away"))
    assert [monitor(site, "--notify", hook.url).exit_code for _ in range(2)] == [2, 2]
    away.rename(site.inbox)
    assert monitor(site, "--notify", hook.url).exit_code == 0
    assert titles(hook) == ["inbox: no usable recordings"]


def test_a_corrected_url_gets_what_the_wrong_one_did_not_take(site, hook):
    site.days("pump", ["outer"] * 3)
    hook.answers = [lambda: 401] * 3
    monitor(site, "--notify", f"{hook.url}/wrong")
    site.days("pump", ["healthy"] * 3, first=4)
    monitor(site, "--notify", hook.url)
    assert len(hook.messages) == 1
