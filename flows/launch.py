"""What ``bearingdx run`` does: the flow, on a Prefect server only if there is work for it."""

import os
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path

from bearingdx.flows.sequence import run_stages
from bearingdx.tasks.runner import Outcome, Runner
from bearingdx.tasks.workspace import STATE, lock_workspace


def launch(
    folder: Path,
    assignments: Sequence[str] = (),
    *,
    force: bool = False,
    scheduler: str | None = None,
) -> dict[str, Outcome]:
    with lock_workspace(folder, assignments) as workspace:
        runner = Runner(workspace)
        stale = runner.stages if force else runner.survey()
        if not stale:
            return run_stages(runner)
        modules = [
            module for name in stale for module in runner.own_recipe(runner.stages[name]).code
        ]
        _configure_prefect(workspace.root)
        from bearingdx.flows.pipeline import pipeline

        _start_server(meanwhile=modules)
        outcomes = pipeline(str(workspace.root), force, scheduler)
        return {name: Outcome(**outcome) for name, outcome in outcomes.items()}


def _configure_prefect(root: Path) -> None:
    """Prefect reads these when it is imported. What the user has set is kept."""
    defaults = {
        # A database of its own: the user's is never migrated, and workspaces do not contend for it.
        "PREFECT_HOME": str(root / STATE / "prefect"),
        "PREFECT_SERVER_ALLOW_EPHEMERAL_MODE": "true",
        "PREFECT_SERVER_EPHEMERAL_STARTUP_TIMEOUT_SECONDS": "300",
        "PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL": "CRITICAL",
    }
    os.environ.update(defaults | dict(os.environ))
    # A company's proxy cannot reach a server on this machine.
    bypassed = os.environ.get("no_proxy") or os.environ.get("NO_PROXY")
    if bypassed != "*":
        os.environ["no_proxy"] = f"{bypassed},127.0.0.1" if bypassed else "127.0.0.1"


def _start_server(*, meanwhile: Iterable[str]) -> None:
    """Spend the seconds that the temporary server takes to start on importing the stages' code."""
    from prefect.settings import get_current_settings

    if get_current_settings().api.url:
        return
    from prefect.server.api.server import SubprocessASGIServer

    with ThreadPoolExecutor(1) as pool:
        started = pool.submit(SubprocessASGIServer().start)
        for module in meanwhile:
            if not started.done():
                import_module(module)
        started.result()
