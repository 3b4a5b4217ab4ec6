"""Keep the reports of earlier runs, in a folder that is no stage's output."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from bearingdx.tasks.cache.stamp import STAMP, Stamp
from bearingdx.tasks.report import METRICS, PAGE, STAGE
from bearingdx.tasks.workspace.folder import HISTORY

_ENTRY = "entry.json"
_KEPT = {Path(each.path).name: each.path for each in (PAGE, METRICS)}


class KeptReport(BaseModel, frozen=True):
    format_version: Literal[1] = 1
    time: datetime
    params: dict[str, Any]
    """Those that the report was made with, by dotted key."""
    hashes: dict[str, str]


@contextmanager
def keeping_history(root: Path, keep: int) -> Iterator[None]:
    """Keep the report that the block leaves. The caller holds the workspace's lock."""
    # Also the one that it finds, which may have been pulled, or left by a run that was killed.
    _keep_report(root, keep)
    yield
    _keep_report(root, keep)


def _keep_report(root: Path, keep: int) -> None:
    stamp = Stamp.read(root / STAGE.folder)
    if not keep or stamp is None or any(stamp.damage(root)):
        return
    hashes = {name: stamp.outputs[path] for name, path in _KEPT.items()}
    numbered = _numbered(root / HISTORY)
    entries = {folder: entry for _, folder in numbered if (entry := _read(folder))}
    if not entries or [*entries.values()][-1].hashes != hashes:
        written = int((root / STAGE.folder / STAMP).stat().st_mtime)
        entry = KeptReport(
            time=datetime.fromtimestamp(written, UTC), params=stamp.recipe.params, hashes=hashes
        )
        # The number gives the order, since a clock can be set back.
        number = numbered[-1][0] + 1 if numbered else 1
        folder = root / HISTORY / f"{number:04}-{entry.time:%Y%m%dT%H%M%SZ}"
        _write(root, folder, entry)
        entries[folder] = entry
    for folder in [*entries][:-keep]:
        for name in (*_KEPT, _ENTRY):
            (folder / name).unlink(missing_ok=True)
        with suppress(OSError):  # The user may have put notes there.
            folder.rmdir()


def _numbered(history: Path) -> list[tuple[int, Path]]:
    matches = (re.fullmatch(r"(\d+)-\d{8}T\d{6}Z", path.name) for path in history.glob("*"))
    return sorted((int(match[1]), history / match[0]) for match in matches if match)


def _read(folder: Path) -> KeptReport | None:
    try:
        return KeptReport.model_validate_json((folder / _ENTRY).read_bytes())
    except OSError, ValidationError:
        return None


def _write(root: Path, folder: Path, entry: KeptReport) -> None:
    draft = folder.with_name(".new")
    draft.mkdir(parents=True, exist_ok=True)
    for name, path in _KEPT.items():
        shutil.copyfile(root / path, draft / name)
    (draft / _ENTRY).write_text(entry.model_dump_json(indent=2) + "\n", encoding="utf-8")
    draft.rename(folder)
