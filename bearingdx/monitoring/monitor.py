"""Which inbox is watched, and the folder that holds what is learnt about it."""

import json
import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from bearingdx.errors import InputError, UnavailableError, check_version
from bearingdx.files import readable, replace_text
from bearingdx.monitoring.settings import Settings, check_settings

FORMAT_VERSION = 2
MARKER, HISTORY, SEEN = "monitor.json", "history", ".seen"
_DEFAULT = "reports/monitor"


def is_output(folder: Path) -> bool:
    """A history is Parquet, and so could pass for recordings in an inbox that holds it."""
    return all(os.access(folder / name, os.F_OK) for name in (MARKER, HISTORY))


@dataclass(frozen=True)
class Monitor:
    """An inbox, its output folder, and the options that it is watched with."""

    inbox: Path
    out: Path
    defaults: Settings
    """They override the inbox's own ``asset.yaml``, and its subfolders' files override them."""
    timezone: str

    @classmethod
    def plan(cls, inbox: Path, out: Path | None, given: Mapping[str, Any], timezone: str) -> Self:
        """Check the folders and the options, and write nothing."""
        typed, inbox, named = inbox, inbox.resolve(), out is not None
        out = (out or Path(_DEFAULT, inbox.name)).resolve()
        # If an inbox that is being watched has gone, a round tells someone.
        if not (inbox.is_dir() or cls(inbox, out, Settings(), timezone)._is_watched()):
            raise UnavailableError(f"{typed}: the inbox must be a folder that exists")
        if out.is_relative_to(inbox) or inbox.is_relative_to(out):
            raise InputError(
                f"{out}: the history must lie apart from the inbox {inbox}, which is only read; "
                "run from another folder, or name one with --out"
            )
        values = {key: value for key, value in given.items() if value is not None}
        monitor = cls(inbox, out, check_settings(values, "the options", Path.cwd()), timezone)
        monitor._marker(may_have_moved=named)
        return monitor

    def as_json(self) -> dict[str, Any]:
        return {
            "inbox": str(self.inbox),
            "out": str(self.out),
            "defaults": self.defaults.model_dump(mode="json", exclude_unset=True),
            "timezone": self.timezone,
        }

    def claim(self) -> str:
        """Mark ``out`` as this inbox's. Returns the inbox's first name, which a move keeps."""
        old = self._marker(may_have_moved=True)
        places = [str(self.inbox)]
        with suppress(ValueError):  # On Windows, no relative path leads to another drive.
            places.append(os.path.relpath(self.inbox, self.out))
        name = str(old.get("name", readable(self.inbox.name)))
        new = {"format_version": FORMAT_VERSION, "name": name, "inbox": places}
        if not old and not (self.out / ".gitignore").exists():
            replace_text(self.out / ".gitignore", "*\n")
        if new != old:
            replace_text(self.out / MARKER, json.dumps(new, indent=2) + "\n")
        (self.out / HISTORY).mkdir(exist_ok=True)
        return name

    def _is_watched(self) -> bool:
        with suppress(InputError):
            return bool(self._marker(may_have_moved=False))
        return False

    def _marker(self, *, may_have_moved: bool) -> dict[str, Any]:
        """Empty for a folder that is still free."""
        if not any(self.out.glob("[!.]*")):
            return {}
        path = self.out / MARKER
        try:
            marker = json.loads(path.read_bytes())
            check_version(path, marker["format_version"], FORMAT_VERSION)
            places = [(self.out / place).resolve() for place in marker["inbox"]]
        except FileNotFoundError:
            raise InputError(
                f"{self.out}: holds other files; name a new or empty folder with --out"
            ) from None
        except (json.JSONDecodeError, UnicodeError, KeyError, TypeError) as error:
            raise InputError(f"{path}: is damaged ({error}); restore it from a backup") from error
        # Two sites' inboxes may share a name, and so the default folder, while one is unmounted.
        others = [each for each in places if each.is_dir() or not may_have_moved]
        if self.inbox not in places and others:
            raise InputError(
                f"{self.out}: holds the history of {others[0]}; name another folder with --out, or "
                "this one if that inbox has moved"
            )
        return marker
