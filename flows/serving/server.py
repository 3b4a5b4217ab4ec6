"""The Prefect server that flows report to: the user's, or one that lasts as long as the command."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from pathlib import Path
from subprocess import PIPE, Popen, TimeoutExpired
from threading import Event, Thread

from filelock import FileLock

from bearingdx.errors import UnavailableError
from bearingdx.progress import announce
from bearingdx.tasks.cluster.children import start_child
from bearingdx.tasks.workspace.folder import STATE

_START_SECONDS = 300
_STOP_SECONDS = 10
_PROFILES = ".prefect/profiles.toml"
_LOCAL_SETTINGS = (".env", "prefect.toml", "pyproject.toml")
_API_URL = re.compile(rb"(?i)api_url|api\W+url|\bapi\]")


def configure_prefect(root: Path) -> None:
    """Prefect reads these when it is imported. What the user has set is kept."""
    (root / STATE).mkdir(exist_ok=True)
    defaults = {
        # A database of its own: the user's is never migrated, and workspaces do not contend for it.
        "PREFECT_HOME": str(root / STATE / "prefect"),
        # Or else the server writes its pages into the installed package.
        "PREFECT_UI_STATIC_DIRECTORY": str(root / STATE / "prefect-ui"),
        "PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL": "CRITICAL",
    }
    # A server that was named with `prefect config set` still counts.
    if "PREFECT_HOME" not in os.environ and (profiles := Path.home() / _PROFILES).is_file():
        defaults["PREFECT_PROFILES_PATH"] = str(profiles)
    os.environ.update(defaults | dict(os.environ))
    # A company's proxy cannot reach a server on this machine.
    bypassed = os.environ.get("no_proxy") or os.environ.get("NO_PROXY")
    if bypassed != "*":
        os.environ["no_proxy"] = f"{bypassed},127.0.0.1" if bypassed else "127.0.0.1"


def configured_server() -> str | None:
    """The address of the user's server. Call :func:`configure_prefect` first.

    Importing Prefect takes a second, so it is asked only where one of its sources could name one.
    """
    home = Path(os.environ["PREFECT_HOME"])
    profiles = os.environ.get("PREFECT_PROFILES_PATH", home / "profiles.toml")
    files = (Path(each).expanduser() for each in (profiles, *_LOCAL_SETTINGS))
    is_named = any(each.is_file() and _API_URL.search(each.read_bytes()) for each in files)
    if not (is_named or "PREFECT_API_URL" in os.environ or "prefect" in sys.modules):
        return None
    from prefect.settings import get_current_settings

    return get_current_settings().api.url


@contextmanager
def prefect_server(*, port: int | None = None, meanwhile: Iterable[str] = ()) -> Iterator[None]:
    """Flows that are called in the block have a server. Call :func:`configure_prefect` first.

    A ``port`` asks for a server with the UI and schedules, on that port if it is free. The modules
    in ``meanwhile`` are imported during the seconds that a server takes to start.
    """
    from prefect.events.worker import EventsWorker
    from prefect.logging.handlers import APILogWorker
    from prefect.settings import PREFECT_API_URL, get_current_settings, temporary_settings

    settings = get_current_settings()
    if settings.api.url:
        if problem := server_problem():
            raise UnavailableError(f"{problem}; start it, or unset PREFECT_API_URL")
        yield
        return
    with ExitStack() as stack:
        # Two servers must not create one database at the same time.
        with FileLock(settings.home / "starting.lock"):
            server = start_child(
                "bearingdx.flows.serving.server_process",
                *([] if port is None else [str(port)]),
                stdout=PIPE,
                spare_ctrl_c=True,  # After Ctrl-C it must still record how the run ended.
            )
            stack.callback(_stop, stack.enter_context(server))
            url = _wait_until_ready(server, meanwhile)
        if port is not None:
            stack.enter_context(_exiting_with(server))
        stack.enter_context(temporary_settings({PREFECT_API_URL: url}))
        stack.callback(EventsWorker.drain_all, timeout=_STOP_SECONDS)
        stack.callback(APILogWorker.drain_all, timeout=_STOP_SECONDS)
        yield


def server_problem() -> str | None:
    """Say so if the current server does not answer."""
    from prefect import get_client

    client = get_client(sync_client=True)
    error = client.api_healthcheck()
    return f"the Prefect server at {client.api_url} does not answer: {error}" if error else None


def _wait_until_ready(server: Popen[bytes], meanwhile: Iterable[str]) -> str:
    import httpx

    assert server.stdout
    url = f"{server.stdout.readline().decode().strip()}/api"
    pool = ThreadPoolExecutor(1)
    answer = pool.submit(httpx.get, f"{url}/health", timeout=_START_SECONDS, trust_env=False)
    pool.shutdown(wait=False)
    for module in meanwhile:
        if not answer.done():
            import_module(module)
    try:
        answer.result().raise_for_status()
    except httpx.HTTPError as error:
        raise OSError(f"Prefect's server did not start: {error}") from error
    return url


@contextmanager
def _exiting_with(server: Popen[bytes]) -> Iterator[None]:
    """Exit at once if the server dies, or Prefect would keep calling it for minutes."""
    left = Event()

    def watch() -> None:
        status = server.wait()
        if not left.is_set():
            announce(f"Error: Prefect's server ended with status {status}; start the command again")
            os._exit(1)

    Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        left.set()


def _stop(server: Popen[bytes]) -> None:
    server.terminate()
    with suppress(TimeoutExpired):
        server.wait(_STOP_SECONDS)
    server.kill()
