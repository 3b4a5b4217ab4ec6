"""The user's files: their hashes, and whether a run may go on when they are not there."""

import warnings
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path

from bearingdx.errors import UnavailableError
from bearingdx.files import FileCache, FileSnapshot, hash_file
from bearingdx.tasks.cache.stamp import Stamp
from bearingdx.tasks.ingest import STAGE
from bearingdx.tasks.workspace.folder import STATE, Workspace

# A file this fresh could change again within the same tick of a coarse clock, and look the same.
_SETTLED_SECONDS = 2
_HASHES = f"{STATE}/sources.json"
"""It exists once a run in this copy of the workspace has read the user's files."""


def hash_sources(root: Path, paths: Mapping[str, Path]) -> tuple[dict[str, str], FileCache]:
    """Open only the files that have changed. The cache is for the lock's holder to save."""
    files = {name: FileSnapshot.of(path) for name, path in paths.items()}
    cache, hashes = FileCache(root / _HASHES, files.values()), {}
    for name, file in files.items():
        settled = file.age() >= _SETTLED_SECONDS
        hashes[name] = cache.get(file) or hash_file(file.path)
        if settled:
            cache[file] = hashes[name]
    return hashes, cache


def stand_in_hashes(workspace: Workspace, *, scheduled: bool) -> dict[str, str] | None:
    """None if the source is there. Else the hashes that its files had, if those may stand in.

    By default that is allowed only in a copy that has never read the source, such as a colleague's
    clone, and never on a schedule. Anywhere else a typo or an unmounted disk would pass as up to
    date.
    """
    root, policy = workspace.root, workspace.params.runs.missing_source
    source = getattr(workspace.params.dataset, "source", None)
    if source is None:
        return None
    folder = root / Path(source).expanduser()
    with suppress(OSError):
        if any(folder.iterdir()):  # The place of a disk that is not mounted is an empty folder.
            return None
    problem = f"dataset.source must be a folder of recordings, but {folder} is missing or empty"
    stamp = Stamp.read(root / STAGE.folder)
    if stamp is None:
        raise UnavailableError(problem)
    if policy == "stop" or (policy == "auto" and (scheduled or (root / _HASHES).exists())):
        raise UnavailableError(
            f"{problem}. Correct or mount it; or, to go on with the recordings in {STAGE.folder}, "
            "set runs.missing_source to warn."
        )
    _warn(folder)
    # A manifest in the workspace is still there to be edited.
    return {
        name: hash_file(root / name) if (root / name).is_file() else digest
        for name, digest in stamp.recipe.sources.items()
    }


@cache
def _warn(folder: Path) -> None:
    warnings.warn(
        f"dataset.source ({folder}) is missing or empty. Going on with the recordings in "
        f"{STAGE.folder}; new or changed ones cannot be seen.",
        stacklevel=1,
    )
