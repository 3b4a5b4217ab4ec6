"""Make sure that every process of a Dask cluster runs the same bearingdx as its client."""

import hashlib
import os
import socket
from collections.abc import Callable
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

import bearingdx
from bearingdx.errors import InputError

T = TypeVar("T")


@cache
def release() -> str:
    """The version and a hash of all the code.

    It is remembered, so a worker that has outlived an upgrade still names the code that it loaded.
    """
    package = Path(bearingdx.__file__).parent
    names = sorted(
        Path(folder, name).relative_to(package).as_posix()
        for folder, _, files in os.walk(package, followlinks=True)
        for name in files
        if name.endswith(".py") and not name.startswith(".")
    )
    code = "".join(name + (package / name).read_text("utf-8") for name in names)
    return f"{version('bearingdx')} (code {hashlib.sha256(code.encode()).hexdigest()[:12]})"


def check_release(who: str, answer: object, wanted: str) -> None:
    """``answer`` is what :func:`release` returned there, or raised."""
    if answer != wanted:
        has = f"runs bearingdx {answer}" if isinstance(answer, str) else f"fails with {answer!r}"
        raise InputError(f"{who} {has}; install bearingdx {wanted} there, and restart it")


def call_if_same(wanted: str, function: Callable[..., T], *arguments: Any) -> T:
    """Runs on a worker, which may have joined after the cluster was checked."""
    check_release(f"a Dask worker on {socket.gethostname()}", release(), wanted)
    return function(*arguments)
