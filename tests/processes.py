"""Real processes for tests: start them, read their output, watch their sockets, and end them."""

import os
import re
import signal
import time
from contextlib import ExitStack, suppress

import psutil

from tests.workspaces import without

# Python runs this in each process, and in those that it starts. Nothing beyond loopback is let out.
_WATCHER = """
import pathlib, sys

def watch(event, arguments):
    if event in ("socket.bind", "socket.connect", "socket.sendto", "socket.sendmsg"):
        host = arguments[1][0] if isinstance(arguments[1], tuple) else None
    elif event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"):
        host = arguments[0].decode() if isinstance(arguments[0], bytes) else arguments[0]
    else:
        return
    if host is not None:
        with pathlib.Path(__file__).with_name("hosts").open("a") as log:
            log.write(f"{host or 'every interface'}\\n")
        if host not in ("127.0.0.1", "localhost", "::1"):
            raise PermissionError(f"{event} {host!r}")

sys.addaudithook(watch)
"""


def eventually(condition):
    """Wait for a true value. The limit only keeps a failing test from hanging."""
    deadline = time.monotonic() + 300
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return value


def running(process):
    """An orphan that has ended stays a zombie where nothing reaps it, as in many containers."""
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def _restore_signals():
    # The test runner may itself have been started with them ignored.
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


class Started:
    def __init__(self, command, log, **options):
        self._log, self._position, self.family = log, 0, set()
        with log.open("w") as file:
            self.process = psutil.Popen(
                command,
                stdout=file,
                stderr=file,
                process_group=0,
                preexec_fn=_restore_signals,
                **options,
            )

    @property
    def output(self):
        return self._log.read_text()

    def expect(self, pattern):
        """Wait for output that comes after the last match."""

        def found():
            ended = self.process.poll() is not None
            match = re.compile(pattern).search(self.output, self._position)
            assert match or not ended, self.output
            return match

        match = eventually(found)
        self._position = match.end()
        return match

    def descendants(self):
        with suppress(psutil.NoSuchProcess):
            self.family |= set(self.process.children(recursive=True))
        return [each for each in self.family if running(each)]

    def listens_on(self):
        """From the system, which also sees the sockets that compiled code opens."""
        hosts = set()
        for each in (self.process, *self.descendants()):
            with suppress(psutil.NoSuchProcess):
                hosts |= {c.laddr.ip for c in each.net_connections() if c.status == "LISTEN"}
        return hosts

    def press_ctrl_c(self):
        self.descendants()
        os.killpg(self.process.pid, signal.SIGINT)

    def kill(self):
        self.descendants()
        self.process.kill()

    def finish(self):
        """The exit status, once every process that it was seen to have started has ended too."""
        status = self.process.wait(300)
        eventually(lambda: not any(map(running, self.family)))
        return status

    def clean_up(self):
        for each in (*self.descendants(), self.process):
            with suppress(psutil.NoSuchProcess):
                each.kill()
        self.process.wait()


class Processes(ExitStack):
    def __init__(self, folder):
        super().__init__()
        folder.mkdir()
        (folder / "sitecustomize.py").write_text(_WATCHER)
        (folder / "hosts").touch()
        self._folder, self._count = folder, 0

    def start(self, cwd, *command, path=(), **variables):
        paths = [*path, self._folder, *filter(None, [os.environ.get("PYTHONPATH")])]
        variables = {"PYTHONPATH": os.pathsep.join(map(str, paths))} | variables
        env = without("PREFECT_API_URL") | variables
        self._count += 1
        started = Started(command, self._folder / f"{self._count}.log", cwd=cwd, env=env)
        self.callback(started.clean_up)
        return started

    def run(self, cwd, *command, expect=0, **variables):
        started = self.start(cwd, *command, **variables)
        assert started.finish() == expect, started.output
        return started.output

    def hosts(self):
        """Every host that any of them has looked up, bound or connected to."""
        return set((self._folder / "hosts").read_text().splitlines())
