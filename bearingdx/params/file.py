"""Read, edit and start ``params.yaml``, keeping its comments."""

import io
import json
from collections.abc import Mapping, MutableMapping, Sequence
from difflib import get_close_matches
from importlib.resources import files
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.representer import RoundTripRepresenter

from bearingdx.errors import InputError, suggest
from bearingdx.files import replace_text
from bearingdx.options import check_section
from bearingdx.params.workspace import Params

MAX_BYTES = 1_000_000


class _Representer(RoundTripRepresenter):
    """Spells out ``null``. A subclass, since DVC and Great Expectations share the base."""


_Representer.add_representer(
    type(None), lambda writer, _: writer.represent_scalar("tag:yaml.org,2002:null", "null")
)


def read_yaml(path: Path) -> Any:
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path}: larger than the limit of {MAX_BYTES:,} bytes")
    try:
        # UTF-8 alone, because DVC reads the same file.
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: save the file as UTF-8 ({error})") from None
    return _parse(text, str(path))


def read_params(path: Path, assignments: Sequence[str] = ()) -> Params:
    """Validate the file. ``KEY=VALUE`` assignments are saved to it, but only if all is valid."""
    document = read_yaml(path)
    for assignment in assignments:
        _assign(document, assignment)
    params = _validate(document, str(path))
    if assignments:
        buffer = io.StringIO()
        _yaml().dump(document, buffer)
        replace_text(path, buffer.getvalue())
    return params


def draft_params(
    dataset: str,
    source: Path | None,
    *,
    fs: float | None = None,
    channel: str | None = None,
    window: int = 2048,
) -> tuple[str, Params]:
    """Return the commented text that a new workspace starts from, and what it says."""
    from jinja2 import Template

    template = files(__package__).joinpath("template.yaml").read_text(encoding="utf-8")
    given = {"source": source and str(source), "fs": fs, "channel": channel}
    quoted = {key: json.dumps(value, ensure_ascii=False) for key, value in given.items()}
    text = Template(template, trim_blocks=True, keep_trailing_newline=True).render(
        dataset=dataset, window=window, **quoted
    )
    return text, _validate(_parse(text, "params.yaml"), "params.yaml")


def vary_params(params: Params, assignments: Sequence[str]) -> Params:
    """Apply ``KEY=VALUE`` assignments as ``--set`` would, without a file."""
    # A dump leaves out where the data set lies.
    document = {**params.model_dump(), "dataset": dict(params.dataset)}
    for assignment in assignments:
        _assign(document, assignment)
    return _validate(document, "the overrides")


def _yaml() -> YAML:
    yaml = YAML()
    yaml.width = 4096
    yaml.preserve_quotes = True
    yaml.Representer = _Representer
    return yaml


def _parse(text: str, where: str) -> Any:
    try:
        return _yaml().load(text)
    except (YAMLError, ValueError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        line = f", line {mark.line + 1}" if mark else ""
        problem = str(getattr(error, "problem", error))[:200]
        raise InputError(f"{where}{line}: not valid YAML: {problem}") from None


def _assign(document: Any, assignment: str) -> None:
    dotted, equals, value = assignment.partition("=")
    if not equals or not dotted.strip():
        raise InputError(
            f"--set must be KEY=VALUE, such as segment.window=1024, got {assignment!r}"
        )
    *parents, last = dotted.strip().split(".")
    for key in parents:
        if isinstance(document, MutableMapping):
            if key not in document and get_close_matches(key, list(map(str, document)), cutoff=0.8):
                raise InputError(
                    f"--set {assignment}: no {key}; {suggest(key, list(map(str, document)))}"
                )
            # A copy, since a YAML alias would carry the edit into every method that shares it.
            child = document.get(key, {})
            document[key] = child.copy() if isinstance(child, dict) else child
            document = document[key]
    if not isinstance(document, MutableMapping):
        raise InputError(f"--set {assignment}: {'.'.join(parents) or 'the file'} has no keys")
    document[last] = _parse(value, f"--set {assignment}")


def _validate(document: Any, where: str) -> Params:
    if not isinstance(document, Mapping):
        raise InputError(f"{where}: must hold `key: value` lines; `bearingdx init` writes them")
    return check_section(Params, document, where)
