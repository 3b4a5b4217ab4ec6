"""Find the files below a folder that may be recordings."""

import os
import re
import warnings
from collections.abc import Iterator
from itertools import filterfalse
from pathlib import Path

from bearingdx.errors import InputError
from bearingdx.readers.channel import NotARecordingError

MAX_FILES = 100_000
_WORKSPACE = ("params.yaml", "dvc.yaml")
_NOTES = ("", ".txt", ".log", ".ini", ".cfg", ".xml", ".rst")
# What systems, editors and people leave beside recordings. Other strays are known by their content.
_STRAY_FOLDER = re.compile(r"\..*|__macosx|.*\.tables", re.IGNORECASE | re.DOTALL)
_STRAY = re.compile(
    r"(\.|~\$).*|thumbs\.db|desktop\.ini|manifest\.csv|(readme|licen[cs]e)(\.\w+)?"
    r"|.*(~|\.(bak|bmp|docx?|dvc|gif|html?|ipynb|jpe?g|json|lnk|m|md|mp4|pdf|png|pptx?|py|rtf|svg"
    r"|tdms_index|tiff?|ya?ml|zip))",
    re.IGNORECASE | re.DOTALL,
)


def list_files(folder: Path) -> list[Path]:
    """In order of name, following links, and leaving out strays and any workspace below."""
    files = []
    for path in _walk(folder, ()):
        files.append(path)
        if len(files) > MAX_FILES:
            raise InputError(f"{folder}: holds more than the limit of {MAX_FILES:,} files")
    return files


def entries_of(folder: Path) -> list[os.DirEntry[str]]:
    """In order of name."""
    try:
        return sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        raise InputError(f"{folder}: cannot be listed: {error.strerror}") from error


def is_stray(entry: os.DirEntry[str]) -> bool:
    """Whether a file or folder is by its name no recording, or is a workspace."""
    if not entry.is_dir():
        return bool(_STRAY.fullmatch(entry.name))
    is_workspace = all(os.access(Path(entry, each), os.F_OK) for each in _WORKSPACE)
    return is_workspace or bool(_STRAY_FOLDER.fullmatch(entry.name))


def skip_notes(path: Path, error: InputError) -> bool:
    """Whether a file that could not be read is only someone's notes; if so, say that it is skipped.

    Under any other extension, a file without a signal is more likely a recording that is damaged.
    """
    notes = isinstance(error, NotARecordingError) and path.suffix.lower() in _NOTES
    if notes:
        warnings.warn(f"{error}. It is left out.", stacklevel=2)
    return notes


def _walk(folder: Path, above: tuple[Path, ...]) -> Iterator[Path]:
    if (real := folder.resolve()) in above:
        return
    for entry in filterfalse(is_stray, entries_of(folder)):
        path = folder / entry.name
        if re.search("[\ud800-\udfff]", entry.name):
            raise InputError(f"{str(path)!a}: its name is not valid Unicode; rename it")
        yield from _walk(path, (*above, real)) if entry.is_dir() else [path]
