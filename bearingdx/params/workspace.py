"""The whole of ``params.yaml``."""

import re
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from bearingdx.datasets.options import DatasetPlugin
from bearingdx.errors import suggest
from bearingdx.features.options import Decibels
from bearingdx.options import Section, distinct, filled, key_error, must, one_of
from bearingdx.params.method import Method
from bearingdx.segmentation.options import SegmentOptions

FORMAT_VERSION = 1
_READABLE = must(lambda version: version == FORMAT_VERSION, "be 1 for this release of bearingdx")


class EvaluateOptions(Section):
    snr_db: Annotated[tuple[Decibels, ...], AfterValidator(distinct), Field(max_length=100)] = (
        -4, -2, 2, 4,
    )  # fmt: skip


class ClusterOptions(Section):
    """Where the work runs. Nothing here can change a result."""

    workers: int | None = Field(None, ge=1, le=4096)
    scheduler: str | None = None
    wait_seconds: float = Field(15, gt=0, le=10**6)


class RunsOptions(Section):
    """What is kept of runs, and how they meet faults. Nothing here can change a result."""

    keep: int = Field(20, ge=0, le=10**6)
    retries: int = Field(2, ge=0, le=50)
    retry_seconds: float = Field(30, ge=0, le=86_400)
    missing_source: Annotated[str, one_of(("auto", "stop", "warn"))] = "auto"


class Params(Section):
    format_version: Annotated[int, AfterValidator(_READABLE)] = FORMAT_VERSION
    seed: int = Field(ge=0)
    dataset: DatasetPlugin
    segment: SegmentOptions
    methods: Annotated[tuple[str, ...], AfterValidator(filled), AfterValidator(distinct)]
    method: dict[str, Method]
    evaluate: EvaluateOptions
    cluster: ClusterOptions = ClusterOptions()
    runs: RunsOptions = Field(RunsOptions(), exclude=True)  # So it is in no stamp and no report.

    @model_validator(mode="after")
    def _check_methods(self) -> Self:
        for name in self.method:
            # A method's name ends up in folder names, in DVC's dotted keys and in shell commands.
            if not re.fullmatch(r"[a-z][a-z0-9_-]{0,63}", name):
                raise key_error(
                    "method",
                    f"cannot define {name!r}: a name is a small letter, then up to 63 small "
                    "letters, digits, - or _",
                )
        for name in self.methods:
            if name not in self.method:
                raise key_error(
                    "methods",
                    f"lists {name!r}, which `method` does not define; {suggest(name, self.method)}",
                )
        return self
