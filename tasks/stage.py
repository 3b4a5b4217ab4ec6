"""How a stage is declared, and what it is handed when it runs."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from bearingdx.files import hash_file
from bearingdx.tasks.cache.scratch import within

if TYPE_CHECKING:
    from bearingdx.params.method import Method
    from bearingdx.params.workspace import Params
    from bearingdx.tasks.cache.stamp import Recipe
    from bearingdx.tasks.cluster.dispatch import Cluster

METHOD = "{method}"


@dataclass(frozen=True)
class Published:
    """An output outside the stage's own folder, and how DVC should treat it."""

    path: str
    in_git: bool = False
    """Small text that Git versions, in place of DVC's cache."""
    metrics: bool = False
    plot: tuple[str, str, str] | None = None
    """The template, x and y with which ``dvc plots`` draws it."""


@dataclass(frozen=True)
class Stage:
    """The one declaration from which the stamp, ``dvc.yaml`` and the flow are all derived.

    A name that ends in ``@{method}`` declares a stage per method. In any other stage, a parameter
    or input that holds ``{method}`` stands for one per method that is run.
    """

    name: str
    compute: Callable[[StageRun], None]
    params: tuple[str, ...] = ()
    """Dotted keys of ``params.yaml``."""
    inputs: tuple[str, ...] = ()
    """Files or folders that earlier stages write."""
    published: tuple[Published, ...] = ()
    plugins: Callable[[Params, str], Iterable[str]] = lambda params, method: ()
    """The ``module:name`` targets that it loads by name, which its imports do not show."""
    sources: Callable[[Params, Path], dict[str, Path]] | None = None
    """The files of ``dataset.source`` that it reads."""

    @property
    def method(self) -> str:
        return self.name.partition("@")[2]

    @property
    def folder(self) -> str:
        return f"data/{self.name.replace('@', '/')}"

    def reads(self, path: str) -> bool:
        return any(within(path, declared) for declared in self.inputs)

    def with_methods(self, methods: Iterable[str]) -> Self:
        """Write ``{method}`` out, once for each of ``methods``."""
        names = list(methods)

        def expand(templates: Iterable[str]) -> tuple[str, ...]:
            return tuple(dict.fromkeys(t.replace(METHOD, m) for t in templates for m in names))

        (name,) = expand([self.name])
        return replace(self, name=name, params=expand(self.params), inputs=expand(self.inputs))


@dataclass(frozen=True)
class StageRun:
    """One run of a stage. It writes under ``scratch``, which mirrors the workspace."""

    stage: Stage
    params: Params
    root: Path
    scratch: Path
    cluster: Cluster
    recipe: Recipe
    earlier: Mapping[str, str] = field(default_factory=dict)
    """The hashes of the last run's outputs, for a stage that can reuse some of them."""

    @property
    def method(self) -> Method:
        return self.params.method[self.stage.method]

    def input(self, path: str) -> Path:
        """Locate an input. Refusing undeclared ones keeps stamps complete and test data unseen."""
        path = path.replace(METHOD, self.stage.method)
        if not self.stage.reads(path):
            raise RuntimeError(f"{self.stage.name} reads {path} without declaring it")
        return self.root / path

    def read_json(self, path: str) -> Any:
        return json.loads(self.input(path).read_bytes())

    def read_table(self, path: str) -> Any:
        from pandas import read_parquet

        return read_parquet(self.input(path))

    def reusable(self, name: str) -> Path | None:
        """A file of the stage's own folder, if it is still as the last run wrote it."""
        path = self.root / self.stage.folder / name
        known = self.earlier.get(f"{self.stage.folder}/{name}")
        return path if path.is_file() and hash_file(path) == known else None

    def output(self, name: str | Published) -> Path:
        """Where to write a file of the stage's own folder, or one that it publishes."""
        relative = name.path if isinstance(name, Published) else f"{self.stage.folder}/{name}"
        path = self.scratch / relative
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def write_json(self, name: str | Published, content: Any) -> None:
        self.output(name).write_text(json.dumps(content, indent=2, allow_nan=False) + "\n")


def params_in_use(params: Params) -> dict[str, Any]:
    """All that the results depend on, as JSON values."""
    unused = set(params.method) - set(params.methods)
    return params.model_dump(mode="json", exclude={"cluster": True, "method": unused})
