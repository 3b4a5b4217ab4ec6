"""Fingerprint the code that a stage runs: the modules it imports, not the whole package."""

import ast
import hashlib
from collections.abc import Iterable, Iterator
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path

_PACKAGE = "bearingdx"


def fingerprint(modules: Iterable[str]) -> dict[str, str]:
    """Hash these modules and all of the package that they import, without running any of it.

    Imports inside functions count; those for type checking do not. Data files count with the
    module whose name they share, as ``cwru.csv`` does with ``cwru.py``.
    """
    hashes: dict[str, str] = {}
    pending, seen = list(modules), set()
    while pending:
        module = pending.pop()
        if module in seen or module.partition(".")[0] != _PACKAGE:
            continue
        seen.add(module)
        pending.append(module.rpartition(".")[0])
        if path := _locate(module):
            # As text, so that a checkout with Windows line endings has the same fingerprint.
            texts = {p: p.read_text("utf-8") for p in sorted(path.parent.glob(f"{path.stem}.*"))}
            hashes[module] = hashlib.sha256("".join(texts.values()).encode()).hexdigest()
            pending += _imports(texts[path])
    return dict(sorted(hashes.items()))


def _locate(module: str) -> Path | None:
    """The module's file, or None if the name is that of a function or class."""
    parent = module.rpartition(".")[0]
    # Asking for a child imports its parent. That is harmless for a package, but not for a module.
    if parent and ((home := _locate(parent)) is None or home.name != "__init__.py"):
        return None
    spec = find_spec(module)
    return Path(spec.origin) if spec and spec.origin else None


@lru_cache(maxsize=512)
def _imports(source: str) -> tuple[str, ...]:
    return tuple(_walk(ast.parse(source)))


def _walk(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        yield from (f"{node.module}.{alias.name}" for alias in node.names)
    elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            if not isinstance(child, ast.expr):
                yield from _walk(child)
