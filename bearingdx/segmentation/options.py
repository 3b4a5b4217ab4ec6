"""The section ``segment`` of ``params.yaml``."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, ValidationError, WrapValidator, model_validator

from bearingdx.options import Section, key_error, one_of

SPLITS = ("auto", "time", "recording", "condition", "bearing")


def _hertz(value: Any, validate: Any) -> Any:
    # One message for the whole union, in place of one for each of its members.
    try:
        return validate(value.strip().lower() if isinstance(value, str) else value)
    except ValidationError:
        raise ValueError(f"must be auto or from 1 to 10,000,000 Hz, got {value!r}") from None


Hertz = Annotated[float, Field(ge=1, le=1e7)]


class SegmentOptions(Section):
    split: Annotated[str, one_of(SPLITS)] = "auto"
    window: int = Field(2048, ge=64, le=2**20)
    windows_per_recording: int = Field(120, ge=1, le=10**6)
    max_overlap: float = Field(0.8, ge=0, le=0.99)
    fs: Annotated[Hertz | Literal["auto"], WrapValidator(_hertz)] = "auto"
    cutoff_hz: Annotated[Hertz | Literal["auto"] | None, WrapValidator(_hertz)] = "auto"
    test_block: int = Field(5, ge=1, le=5)
    test_groups: tuple[Annotated[str, Field(coerce_numbers_to_str=True)], ...] = ()

    @model_validator(mode="after")
    def _check_groups(self) -> Self:
        if self.test_groups and self.split in ("auto", "time"):
            raise key_error("test_groups", "needs a split by recording, condition or bearing")
        return self
