"""Put any flow on a timetable, and run it until this process is told to stop."""

import hashlib
import re
import socket
from collections.abc import Mapping
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from filelock import FileLock, Timeout

from bearingdx.errors import InputError
from bearingdx.flows.serving.server import configure_prefect, prefect_server
from bearingdx.flows.serving.timetable import Timetable
from bearingdx.tasks.workspace.folder import STATE


def serve_flow(
    target: str, root: Path, parameters: Mapping[str, Any], timetable: Timetable, *, port: int
) -> None:
    """Each run has a process of its own. A tick that comes during a run is dropped.

    ``target`` names the flow as ``module:name``, since Prefect must be configured before it is
    imported. ``root`` is the absolute folder that it writes to, and takes one schedule of each
    flow. ``parameters`` are JSON values. ``port`` is for a server that has to be started.
    """
    configure_prefect(root)
    timetable.upcoming()  # A bad expression should not wait for the server.
    try:
        claim = FileLock(root / STATE / f"serve-{target.partition(':')[2]}.lock").acquire(timeout=0)
    except Timeout:
        raise InputError(f"{root} is already on a schedule; stop that one first") from None
    with claim, prefect_server(port=port):
        from bearingdx.flows.serving.deployment import run_deployment

        run_deployment(resolve_name(target), _deployment_name(root), dict(parameters), timetable)


def _deployment_name(root: Path) -> str:
    """Folders of one name, on any machines, may share a server without taking each other's runs."""
    place = hashlib.sha256(socket.gethostname().encode() + bytes(root)).hexdigest()
    return re.sub(r"\W+", "-", f"{root.name}-{place[:8]}")
