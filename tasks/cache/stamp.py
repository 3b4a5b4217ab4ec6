"""The record, kept in a stage's folder, of what its outputs were made from."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ValidationError

from bearingdx.errors import abridge, in_brief
from bearingdx.files import hash_file

STAMP = "stamp.json"


class Recipe(BaseModel, frozen=True):
    """Everything that a stage's result depends on. Code and files stand as SHA-256 hashes."""

    params: dict[str, Any]
    code: dict[str, str]
    sources: dict[str, str]
    inputs: dict[str, str]

    def differences(self, old: Recipe) -> Iterator[str]:
        """Say what has changed since ``old``."""
        changes = [
            f"{key} changed from {json.dumps(old.params.get(key))} to "
            f"{json.dumps(self.params.get(key))}"
            for key in _changed(old.params, self.params)
        ]
        yield from abridge(changes, 3)
        for what, names in (
            ("code", _changed(old.code, self.code)),
            ("raw file", _changed(old.sources, self.sources)),
            ("input", _changed(old.inputs, self.inputs)),
        ):
            if names:
                yield f"{what} changed: {in_brief(names, 2)}"


class Stamp(BaseModel, frozen=True):
    format_version: Literal[1] = 1
    recipe: Recipe
    outputs: dict[str, str]
    """Hashes by path from the workspace's root."""

    @classmethod
    def read(cls, folder: Path) -> Self | None:
        try:
            return cls.model_validate_json((folder / STAMP).read_bytes())
        except OSError, ValidationError:
            return None

    def damage(self, root: Path) -> Iterator[str]:
        """Say which outputs are no longer as they were written."""
        missing = [name for name in self.outputs if not (root / name).is_file()]
        if missing:
            yield f"output missing: {in_brief(missing, 2)}"
        elif altered := [n for n, known in self.outputs.items() if hash_file(root / n) != known]:
            yield f"output damaged: {in_brief(altered, 2)}"


def _changed(old: Mapping[str, Any], new: Mapping[str, Any]) -> list[str]:
    return [key for key in {**new, **old} if old.get(key, ...) != new.get(key, ...)]
