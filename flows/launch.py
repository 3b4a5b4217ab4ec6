"""What ``bearingdx run`` does: the flow, on a Prefect server only if there is work for it."""

import os
from collections.abc import Sequence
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
        if not runner.survey() and not force:
            return run_stages(runner)
        _configure_prefect(workspace.root)
        from bearingdx.flows.pipeline import pipeline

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
