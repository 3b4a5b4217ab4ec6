"""Where outputs are built, and how they replace the earlier ones: all of them, or none."""

import errno
import json
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from bearingdx.errors import InputError
from bearingdx.files import draft_of, replace_text, replacing

SCRATCH = "data/.scratch"
NEW = f"{SCRATCH}/new"
"""Mirrors the workspace, with the outputs that are being built."""
_OLD = f"{SCRATCH}/old"
_JOURNAL = f"{SCRATCH}/journal.json"


def install(root: Path, folder: str, names: Sequence[str], obsolete: Sequence[str]) -> None:
    """Move ``names`` from ``NEW`` into place, in order, and remove the ``obsolete`` files.

    The files of ``folder`` belong together, as a model's do, so the old ones all leave before a new
    one arrives. Any other file stands alone, and is never missing.
    """
    for name in names:
        if (root / name).is_dir():
            raise InputError(f"{root / name} is a folder, but a stage writes a file there")
    touched = [*obsolete, *names]
    with undoable(root, touched, moved=[name for name in touched if within(name, folder)]):
        for name in names:
            _move(root / NEW / name, root / name)


@contextmanager
def undoable(root: Path, names: Sequence[str], *, moved: Sequence[str] = ()) -> Iterator[None]:
    """Put these files back as they are now unless the block ends well, even after a kill.

    Those that are ``moved`` are taken away meanwhile; the others are copied.
    """
    existed, leaving = {name: (root / name).is_file() for name in names}, set(moved)
    try:
        for name in names:
            if existed[name] and name not in leaving:
                (root / _OLD / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(root / name, root / _OLD / name)
        replace_text(root / _JOURNAL, json.dumps(existed))
        for name in reversed(moved):
            if existed[name]:
                _move(root / name, root / _OLD / name)
        yield
        (root / _JOURNAL).unlink()
    finally:
        recover(root)


def recover(root: Path) -> None:
    """Undo a change that was cut short, and clear the scratch folder. The caller holds the lock."""
    try:
        existed: dict[str, bool] = json.loads((root / _JOURNAL).read_bytes())
    except FileNotFoundError, NotADirectoryError, ValueError:
        existed = {}
    for name, was_there in existed.items():
        path = root / name
        for stray in (draft_of(path), *(() if was_there else (path,))):
            if stray.is_file():
                stray.unlink()
        if (root / _OLD / name).is_file():
            _move(root / _OLD / name, path)
    if existed:
        (root / _JOURNAL).unlink()
    shutil.rmtree(root / SCRATCH, ignore_errors=True)


def _move(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        source.replace(target)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        # `data` may lie on another disk than `reports`.
        with replacing(target) as draft:
            shutil.copyfile(source, draft)
        source.unlink()


def within(path: str, folder: str) -> bool:
    """Whether a path from the workspace's root is ``folder`` or lies below it."""
    return f"{path}/".startswith(f"{folder}/")
