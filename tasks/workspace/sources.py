"""The user's files: their hashes, and whether a run may go on when they are not there."""

import json
import time
import warnings
from contextlib import suppress
from functools import cache
from pathlib import Path

from bearingdx.errors import UnavailableError
from bearingdx.files import replace_text, signature
from bearingdx.tasks.cache.stamp import Stamp, hash_file
from bearingdx.tasks.ingest import STAGE
from bearingdx.tasks.workspace.folder import STATE, Workspace

# A file this fresh could change again within the same tick of a coarse clock, and look the same.
_SETTLED_NS = 2 * 10**9


class SourceHashes:
    """Goes by size, inode and both times."""

    def __init__(self, root: Path) -> None:
        self._path = root / STATE / "sources.json"
        try:
            self._known: dict[str, str] = dict(json.loads(self._path.read_bytes()))
        except (OSError, ValueError, TypeError):
            self._known = {}
        self._seen: dict[str, str] = {}
        self._used = False

    @property
    def ever_saved(self) -> bool:
        """Whether a run in this copy of the workspace has had the user's files to read."""
        return self._path.exists()

    def hash(self, path: Path) -> str:
        self._used = True
        try:
            status = path.stat()
        except OSError:
            return hash_file(path)  # It words the error.
        changed = max(status.st_mtime_ns, status.st_ctime_ns)
        settled = time.time_ns() - changed > _SETTLED_NS
        key = f"{signature(status)} {path}"
        digest = self._known.get(key) or hash_file(path)
        if settled:
            self._seen[key] = digest
        return digest

    def save(self) -> None:
        """The caller holds the workspace's lock."""
        if self._used and (self._seen != self._known or not self.ever_saved):
            replace_text(self._path, json.dumps(self._seen))
            self._known = dict(self._seen)


def stand_in_hashes(workspace: Workspace, *, scheduled: bool) -> dict[str, str] | None:
    """None if the source is there. Else the hashes that its files had, if those may stand in.

    By default they may only in a copy that has never read the source, such as a colleague's clone,
    and never on a schedule. Anywhere else a typo or an unmounted disk would pass as up to date.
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
    if policy == "stop" or (policy == "auto" and (scheduled or SourceHashes(root).ever_saved)):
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
