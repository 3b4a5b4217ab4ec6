"""Replace a file atomically, and tell whether one has changed since it was last read."""

import hashlib
import json
import os
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from bearingdx.errors import UnavailableError


def draft_of(path: Path) -> Path:
    """Where to write what will then be renamed to ``path``."""
    return path.with_name(f".{path.name}.new")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft to write, which then takes the place of ``path``, even across a power cut."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = draft_of(path)
    try:
        yield draft
        with draft.open("ab") as file:
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def replace_text(path: Path, text: str) -> None:
    with replacing(path.resolve()) as draft:  # A link stays a link.
        draft.write_text(text, encoding="utf-8")


def readable(text: str) -> str:
    """Spell out those bytes of a file's name that are not UTF-8, so that it can be stored."""
    return text.encode(errors="backslashreplace").decode()


def hash_file(path: Path, size: int = sys.maxsize) -> str:
    """The SHA-256 of a file, or of its first ``size`` bytes."""
    digest = hashlib.sha256()
    try:
        with path.open("rb") as file:
            while block := file.read(min(size, 1 << 18)):
                digest.update(block)
                size -= len(block)
    except OSError as error:
        raise UnavailableError(f"{path}: cannot be read: {error.strerror}") from error
    return digest.hexdigest()


def hash_json(content: Any) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


@dataclass(frozen=True, slots=True)
class FileSnapshot:
    """A file's size, inode and times at one moment. All are 0 if it cannot be reached."""

    path: Path
    size: int = 0
    inode: int = 0
    modified_ns: int = 0
    changed_ns: int = 0
    """The system sets this at any change, also when an earlier ``modified_ns`` is restored."""

    @classmethod
    def of(cls, path: Path) -> Self:
        return cls(path, *file_status(path))

    def __str__(self) -> str:
        return f"{self.size} {self.inode} {self.modified_ns} {self.changed_ns} {self.path}"

    def age(self) -> float:
        """Seconds since its last change. A date in the future counts as now."""
        return max(0, time.time_ns() - max(self.modified_ns, self.changed_ns)) / 1e9

    def is_unchanged(self) -> bool:
        return self == self.of(self.path)


class FileCache(dict[FileSnapshot, Any]):
    """What has been learnt from files, kept as JSON for as long as each file stays unchanged.

    It starts with the saved entries of ``files``. Losing them costs time and nothing else.
    """

    def __init__(self, path: Path, files: Iterable[FileSnapshot]) -> None:
        self._path, self._saved = path, ""
        with suppress(OSError, ValueError, TypeError):
            self._saved = path.read_text(encoding="utf-8")
            known = json.loads(self._saved)
            self.update((file, known[key]) for file in files if (key := str(file)) in known)

    def is_saved(self) -> bool:
        return self._text() == self._saved

    def save(self) -> None:
        if (text := self._text()) != self._saved:
            replace_text(self._path, text)
            self._saved = text

    def _text(self) -> str:
        return json.dumps({str(file): value for file, value in self.items()}, sort_keys=True)


def file_status(path: Path | str) -> tuple[int, int, int, int]:
    """The numbers of a ``FileSnapshot``, without the cost of making one."""
    try:
        status = os.stat(path)  # noqa: PTH116
        return status.st_size, status.st_ino, status.st_mtime_ns, _change_time(path, status)
    except OSError:
        return 0, 0, 0, 0  # Reading it will say what is wrong.


def _change_time(path: Path | str, status: os.stat_result) -> int:
    """On Windows ``st_ctime`` is the time of creation, so the file system is asked directly."""
    if sys.platform != "win32":
        return status.st_ctime_ns
    import pywintypes
    import win32file as win

    # With no access asked for, it opens even a folder, or a file that a logger has locked.
    how = (0, 0, None, win.OPEN_EXISTING, win.FILE_FLAG_BACKUP_SEMANTICS, None)
    try:
        with closing(win.CreateFile(str(path), *how)) as handle:
            changed = win.GetFileInformationByHandleEx(handle, win.FileBasicInfo)["ChangeTime"]
    except pywintypes.error as error:
        raise OSError(error.strerror) from error
    return round(changed.timestamp() * 1e9)
