"""Make sure that every process of a Dask cluster runs the same bearingdx as its client."""

import hashlib
import socket
from collections.abc import Callable
from functools import cache
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from typing import Any

from bearingdx.errors import InputError


@cache
def release() -> str:
    """The version and a hash of all the code.

    It is remembered, so a worker that has outlived an upgrade still names the code that it loaded.
    """
    sources = {}
    # In a checkout without symbolic links, the last two do not lie inside the first.
    for package in ("bearingdx", "bearingdx.flows", "bearingdx.tasks"):
        folder = Path(import_module(package).__path__[0])
        for path in folder.rglob("[!.]*.py"):
            sources[".".join([package, *path.relative_to(folder).parts])] = path
    code = "".join(name + sources[name].read_text("utf-8") for name in sorted(sources))
    return f"{version('bearingdx')} (code {hashlib.sha256(code.encode()).hexdigest()[:12]})"


def check_release(who: str, answer: object, wanted: str) -> None:
    """``answer`` is what :func:`release` returned there, or raised."""
    if answer != wanted:
        has = f"runs bearingdx {answer}" if isinstance(answer, str) else f"fails with {answer!r}"
        raise InputError(f"{who} {has}; install bearingdx {wanted} there, and restart it")


def call_if_same[T](wanted: str, function: Callable[..., T], *arguments: Any) -> T:
    """Runs on a worker, which may have joined after the cluster was checked."""
    check_release(f"a Dask worker on {socket.gethostname()}", release(), wanted)
    return function(*arguments)
