"""Account for every file below an asset's folder, and tell which subfolders are other assets."""

import hashlib
import os
import re
from dataclasses import dataclass, field
from datetime import UTC, date
from fnmatch import fnmatch
from functools import cache, partial
from itertools import chain
from pathlib import Path

from bearingdx.errors import InputError
from bearingdx.files import FileSnapshot, file_status, readable
from bearingdx.monitoring.monitor import is_output
from bearingdx.monitoring.settings import NAMES, Settings, settings_files
from bearingdx.monitoring.times import stamp_of
from bearingdx.readers.listing import MAX_FILES, entries_of, is_stray

CONTAINERS = (".json", ".zip", ".gz", ".7z", ".rar", ".tar", ".tgz", ".xz", ".bz2")
"""Such a file is no format of a recording, but may hold some."""
# JSON of less than this cannot hold a thousand samples.
_LEAST_JSON_BYTES = 2000
_DATE_WORDS = (
    r"day|week|month|year|jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?"
    r"|sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?"
)
_NUMBERED = re.compile(rf"(?i)([\W\d_]|(?<=\d)[thz]|{_DATE_WORDS})+")
_YEAR = "|".join(map(str, range(2000, date.today().year + 2)))
_MONTH, _DAY = "(0[1-9]|1[0-2])", "(0[1-9]|[12][0-9]|3[01])"
_DATED = re.compile(
    rf"""{_DATE_WORDS} | ^\d\d?([-_. ])\d\d?[-_. ]\d\d$ | ^1\d{{9}}(\d{{3}})?$  # 1-3-24; Unix time
    | (?<!\d)( ({_YEAR})({_MONTH}({_DAY}\d*)?)? | 2\d{_MONTH}{_DAY} | {_DAY}{_DAY}({_YEAR}) )(?!\d)
    """,
    re.IGNORECASE | re.VERBOSE,
)


@dataclass
class Inventory:
    """Names are paths below the asset's folder."""

    paths: dict[str, str] = field(default_factory=dict)
    """Of the files that may be recordings."""
    passed_over: list[tuple[str, str, str]] = field(default_factory=list)
    """Each other name, whether it is ``bad`` or ``left out``, and why."""
    assets: list[Path] = field(default_factory=list)
    digest: str = ""
    """Changes when any of the files does."""


def take_inventory(folder: Path, settings: Settings, visited: set[Path], *, top: bool) -> Inventory:
    """``visited`` are the assets found so far. Each subfolder of the ``top`` folder is one."""
    found, digest, entered = Inventory(), hashlib.sha256(), set(visited)
    folders, ignored = [(folder, "")], settings.ignore
    for current, above in folders:  # The list grows as it is walked.
        try:
            entries = entries_of(current)
        except InputError as error:
            if not above:
                raise
            found.passed_over.append((above, "bad", str(error).removeprefix(f"{current}: ")))
            continue
        stems = cache(partial(_stems, entries))
        for entry in entries:
            name = above + readable(entry.name)
            if ignored and any(name == each or fnmatch(name, each) for each in ignored):
                found.passed_over.append((name, "left out", "matches `ignore` in asset.yaml"))
            elif NAMES.fullmatch(name):
                continue
            elif is_stray(entry) and not _may_hold_recordings(entry, stems()):
                found.passed_over.append((name, "left out", "is no recording, by its name"))
            elif not entry.is_dir():
                found.paths[name] = entry.path
                digest.update(f"{name} {file_status(entry.path)}\n".encode())
            elif is_output(path := Path(entry)):
                found.passed_over.append((name, "left out", "holds a monitor's results"))
            elif (real := path.resolve()) in entered:
                continue
            elif _is_an_asset(path, settings, top=top, below_a_date=bool(above)):
                found.assets.append(path)
            else:
                entered.add(real)
                folders.append((path, f"{name}/"))
        if len(found.paths) > MAX_FILES:
            break
    found.digest = digest.hexdigest()
    return found


def _is_an_asset(folder: Path, above: Settings, *, top: bool, below_a_date: bool) -> bool:
    """Whether a subfolder is another machine's. Its settings come last, as they take a listing."""
    if above.one_asset:
        return bool(settings_files(folder))
    if top or not _is_dated(folder.name, below_a_date=below_a_date):
        return True
    return _belies_its_year(folder) or bool(settings_files(folder))


def _is_dated(name: str, *, below_a_date: bool) -> bool:
    """A bare number names a machine, unless it is a month, day or hour within a date.

    >>> [_is_dated(name, below_a_date=False) for name in ("2024", "week 9", "01.03.24", "101")]
    [True, True, True, False]
    """
    return bool(_NUMBERED.fullmatch(name) and (below_a_date or _DATED.search(name)))


def _belies_its_year(folder: Path) -> bool:
    """Whether a folder such as ``2021`` holds stamps of other years alone, as a machine's would."""
    if not re.fullmatch(_YEAR, folder.name):
        return False
    stamps = filter(None, (stamp_of(each.name, UTC) for each in folder.glob("*")))
    return (first := next(stamps, None)) is not None and not any(
        time.year == int(folder.name) for time, _ in chain([first], stamps)
    )


def _stems(entries: list[os.DirEntry[str]]) -> set[str]:
    return {e.name.rpartition(".")[0] for e in entries if not is_stray(e)}


def _may_hold_recordings(entry: os.DirEntry[str], stems: set[str]) -> bool:
    """JSON that is named after another file, or is short, is that file's or the logger's notes."""
    stem, dot, suffix = entry.name.rpartition(".")
    if (
        entry.name.startswith(".")
        or f"{dot}{suffix}".lower() not in CONTAINERS
        or not entry.is_file()
    ):
        return False
    if suffix.lower() != "json":
        return True
    is_sidecar = stem in stems or ("." in stem and Path(entry).with_suffix("").is_file())
    return not is_sidecar and FileSnapshot.of(Path(entry)).size >= _LEAST_JSON_BYTES
