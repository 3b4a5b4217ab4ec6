"""The record, kept in a stage's folder, of what its outputs were made from."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ValidationError

from bearingdx.errors import UnavailableError

STAMP = "stamp.json"


class Recipe(BaseModel, frozen=True):
    """Everything that a stage's result depends on. Code and files stand as SHA-256 hashes."""

    params: dict[str, Any]
    code: dict[str, str]
    sources: dict[str, str]
    inputs: dict[str, str]

    def differences(self, old: "Recipe") -> Iterator[str]:
        """Say what has changed since ``old``."""
        keys = _changed(old.params, self.params)
        for key in keys[:3]:
            before, after = (json.dumps(recipe.params.get(key)) for recipe in (old, self))
            yield f"{key} changed from {before} to {after}"
        if keys[3:]:
            yield f"{len(keys) - 3} more parameters changed"
        for what, names in (
            ("code", _changed(old.code, self.code)),
            ("raw file", _changed(old.sources, self.sources)),
            ("input", _changed(old.inputs, self.inputs)),
        ):
            if names:
                yield f"{what} changed: {_abridge(names)}"


class Stamp(BaseModel, frozen=True):
    format_version: Literal[1] = 1
    recipe: Recipe
    outputs: dict[str, str]
    """Hashes by path from the workspace's root."""

    @classmethod
    def read(cls, folder: Path) -> Self | None:
        try:
            return cls.model_validate_json((folder / STAMP).read_bytes())
        except (OSError, ValidationError):
            return None

    def damage(self, root: Path) -> Iterator[str]:
        """Say which outputs are no longer as they were written."""
        missing = [name for name in self.outputs if not (root / name).is_file()]
        if missing:
            yield f"output missing: {_abridge(missing)}"
        elif altered := [n for n, known in self.outputs.items() if hash_file(root / n) != known]:
            yield f"output damaged: {_abridge(altered)}"


def hash_file(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise UnavailableError(f"{path}: cannot be read: {error.strerror}") from error


def _changed(old: Mapping[str, Any], new: Mapping[str, Any]) -> list[str]:
    return [key for key in {**new, **old} if old.get(key, ...) != new.get(key, ...)]


def _abridge(names: list[str]) -> str:
    return ", ".join(names[:2]) + (f" and {len(names) - 2} more" if names[2:] else "")
