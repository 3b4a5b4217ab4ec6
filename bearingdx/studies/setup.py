"""What a study is given, and the jobs that it asks for."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from bearingdx.options import Plugin
from bearingdx.params.file import draft_params
from bearingdx.params.workspace import Params


@dataclass(frozen=True)
class Setup:
    budget: str
    real: Params | None
    """The default parameters on the study's real data set, if the user has said where it is."""

    @property
    def cwru(self) -> Params:
        """For a study that cannot do without CWRU, and downloads it if it must."""
        return self.real or draft_params("cwru", None)[1]

    @property
    def simulated(self) -> Params:
        return draft_params("demo", None)[1]


@dataclass(frozen=True)
class Job:
    """A call that a worker makes, and whose result is cached."""

    function: Callable[..., Any]
    """Takes a path for a folder of its own, then ``arguments``. Returns what JSON can hold."""
    arguments: tuple[Any, ...]
    recipe: Any
    """What the result depends on, other than the recordings and the code."""
    modules: tuple[str, ...]
    """The code, apart from the function's own module."""
    dataset: Plugin | None = None
