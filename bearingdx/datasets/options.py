"""The registry of data sets, with their options and defaults."""

from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field, SerializeAsAny

from bearingdx.bearing.geometry import COMPONENTS
from bearingdx.options import Plugin, distinct, filled, must, one_of, plugin_of

_SOME, _DISTINCT = AfterValidator(filled), AfterValidator(distinct)
Rpm = Annotated[float, Field(ge=60, le=20_000)]
Load = Annotated[int, Field(ge=0, le=3)]
Size = Annotated[int, AfterValidator(must((7, 14, 21, 28).__contains__, "hold 7, 14, 21 or 28"))]


def _spell_state(value: object) -> str:
    """Give each state one spelling, so that ``Outer + Inner`` cannot become a second class."""
    components = [component.strip() for component in str(value).lower().split("+")]
    if components == ["healthy"]:
        return "healthy"
    known = [component for component in COMPONENTS if component in components]
    if len(known) != len(components):
        raise ValueError(
            f"must be healthy, or any of {', '.join(COMPONENTS)} joined by + (each once), "
            f"got {value!r}"
        )
    return "+".join(known)


States = Annotated[
    tuple[Annotated[str, BeforeValidator(_spell_state)], ...],
    _DISTINCT,
    AfterValidator(must(lambda states: len(states) >= 2, "hold at least two states")),
]


class DemoOptions(Plugin):
    target = "bearingdx.datasets.demo:Demo"
    name: str = "demo"
    states: States = ("healthy", "inner", "outer", "ball", "cage", "inner+outer")
    bearings: int = Field(5, ge=1, le=1000)
    rpm: Annotated[tuple[Rpm, ...], _SOME, _DISTINCT, Field(max_length=100)] = (1500, 1800)
    seconds: float = Field(2.5, gt=0, le=600)


class CwruOptions(Plugin):
    target = "bearingdx.datasets.cwru:Cwru"
    name: str = "cwru"
    # Where the files lie cannot change a result, so these two stay out of the stamps.
    source: str | None = Field(None, exclude=True)
    url: str = Field("https://engineering.case.edu/sites/default/files/", exclude=True)
    ends: Annotated[tuple[Annotated[str, one_of(("drive", "fan"))], ...], _SOME, _DISTINCT] = (
        "drive",
    )
    loads: Annotated[tuple[Load, ...], _SOME] = (0,)
    sizes: Annotated[tuple[Size, ...], _SOME] = (7, 14, 21)
    healthy: bool = True
    label_by: Annotated[str, one_of(("size", "fault", "inner", "outer", "ball"))] = "size"


_XJTU_STATES = ("healthy", "outer", "inner", "cage", "inner+outer", "inner+outer+ball+cage")
_IN_XJTU = must(set(_XJTU_STATES).issuperset, f"be among {', '.join(_XJTU_STATES)}")


class XjtuSyOptions(Plugin):
    target = "bearingdx.datasets.xjtu_sy:XjtuSy"
    name: str = "xjtu-sy"
    source: str | None = Field(None, exclude=True)
    channel: Annotated[str, one_of(("horizontal", "vertical"))] = "horizontal"
    states: Annotated[States, AfterValidator(_IN_XJTU)] = _XJTU_STATES
    recordings_per_state: int = Field(30, ge=1, le=1000)


class FolderOptions(Plugin):
    """The rate, channel and unit are for files that state none, and have none in the manifest."""

    target = "bearingdx.datasets.folder:Folder"
    name: str = "folder"
    source: str | None = Field(None, exclude=True)
    fs: float | None = Field(None, ge=1, le=1e7)
    channel: str | None = Field(None, coerce_numbers_to_str=True)
    unit: str | None = None


DATASETS = (DemoOptions, CwruOptions, XjtuSyOptions, FolderOptions)
DatasetPlugin = Annotated[SerializeAsAny[Plugin], plugin_of(*DATASETS)]
