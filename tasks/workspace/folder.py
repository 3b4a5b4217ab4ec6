"""A folder with ``params.yaml``: where things lie in it, and the lock on it."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from filelock import FileLock, Timeout

from bearingdx.errors import InputError
from bearingdx.params.file import read_params
from bearingdx.params.workspace import Params
from bearingdx.tasks.cache.scratch import recover

PARAMS = "params.yaml"
RUN_RECORD = "reports/run.json"
HISTORY = "reports/history"
STATE = ".bearingdx"
"""Holds what belongs to this machine alone: the lock, Prefect's database, studies' records."""


@dataclass(frozen=True)
class Workspace:
    root: Path
    params: Params


def find_root(folder: str | PathLike[str]) -> Path:
    root = Path(folder).resolve()
    if not (root / PARAMS).is_file():
        raise InputError(
            f"{root} has no {PARAMS}; change to a workspace, or make one with `bearingdx init DIR`"
        )
    return root


def read_workspace(folder: str | PathLike[str]) -> Workspace:
    """Open a workspace to look at it."""
    root = find_root(folder)
    return Workspace(root, read_params(root / PARAMS))


@contextmanager
def lock_workspace(
    folder: str | PathLike[str], assignments: Sequence[str] = ()
) -> Iterator[Workspace]:
    """Open a workspace to change it, waiting for any other run in it to end."""
    root = find_root(folder)
    with lock_folder(root / STATE):
        recover(root)
        yield Workspace(root, read_params(root / PARAMS, assignments))


@contextmanager
def lock_folder(folder: Path) -> Iterator[None]:
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / "lock", is_singleton=True)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        print("Waiting for another run in this workspace to end.", file=sys.stderr)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
