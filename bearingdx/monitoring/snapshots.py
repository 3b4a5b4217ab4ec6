"""Know a file by its content, without reading it twice or while it is being written."""

import hashlib
import json
import time
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Self

from bearingdx.files import replace_text, signature

# What browsers and copying programs call a file until it is whole.
_UNFINISHED = (".part", ".partial", ".filepart", ".crdownload", ".tmp")


@dataclass(frozen=True, slots=True)
class FileSnapshot:
    """A file as it was when the round began."""

    path: Path
    name: str
    """Its path below the asset's folder."""
    signature: str
    size: int
    modified: float
    quiet_since: float
    """On the monotonic clock. A date in the future counts as now."""

    @classmethod
    def of(cls, folder: Path, path: Path) -> Self:
        name, now = path.relative_to(folder).as_posix(), time.monotonic()
        try:
            status = path.stat()
        except OSError:
            return cls(path, name, "", 0, 0, 0)  # Reading it will say what is wrong.
        age = max(0, time.time() - max(status.st_mtime, status.st_ctime))
        return cls(path, name, signature(status), status.st_size, status.st_mtime, now - age)

    def settles(self, seconds: float) -> bool:
        """Wait until it has been left alone for so long. All files of a round share that wait."""
        if self.path.suffix.lower() in _UNFINISHED or not self.is_unchanged():
            return False
        time.sleep(max(0, self.quiet_since + seconds - time.monotonic()))
        return self.is_unchanged()

    def is_unchanged(self) -> bool:
        try:
            return signature(self.path.stat()) == self.signature
        except OSError:
            return not self.signature

    def sha256(self, size: int | None = None) -> str:
        """Of the content, or of its first ``size`` bytes."""
        digest, left = hashlib.sha256(), self.size if size is None else size
        with self.path.open("rb") as file:
            while block := file.read(min(left, 1 << 20)):
                digest.update(block)
                left -= len(block)
        return digest.hexdigest()


@dataclass
class Memo:
    """What reading a file has shown."""

    signature: str
    sha256: str
    refusals: dict[str, tuple[str, str]] = field(default_factory=dict)
    """By the recipe that was tried: ``bad`` or ``left out``, and the cause."""


class Memos(dict[str, Memo]):
    """Of an asset's files, by name. Losing them costs time and nothing else."""

    def __init__(self, path: Path, files: list[FileSnapshot]) -> None:
        self._path, self._saved = path, ""
        # Another release may read what this one refuses.
        self._release = version("bearingdx")
        with suppress(OSError, ValueError, KeyError, TypeError):
            self._saved = path.read_text(encoding="utf-8")
            known = json.loads(self._saved)[self._release]
            for file in files:
                if file.name in known and known[file.name]["signature"] == file.signature:
                    self[file.name] = Memo(**known[file.name])

    def save(self) -> None:
        if (text := json.dumps({self._release: self}, default=vars, sort_keys=True)) != self._saved:
            replace_text(self._path, text)
