"""``asset.yaml``: its keys, and how one file's values override another's."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime, tzinfo
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, SecretStr, field_validator

from bearingdx.bearing.orders import Orders, choose_orders
from bearingdx.bearing.other import other_orders
from bearingdx.errors import InputError
from bearingdx.options import Section, check_section, filled
from bearingdx.params.file import MAX_BYTES, read_yaml
from bearingdx.signal.zones import machine_class

FILE = "asset.yaml"
PASSED_ON = {"rpm", "fs", "channel", "unit", "other", "machine"}
"""The keys that a diagnosis takes as they are."""
EXAMPLE = """
    rpm: 1480        # the shaft's speed, unless the files state it
    bearing: 6205    # or geometry: 9, 7.94, 39.04, 0  or orders: inner=5.42, outer=3.58
    # channel: 1     # if the files hold several
    # fs: 25600      # in Hz, unless the files state it
    # unit: g
    # model: FOLDER  # a trained model, beside the bearing or in its place"""
NAMES = re.compile(r"asset\.ya?ml(\.txt)?", re.IGNORECASE)
_BEARING = ("bearing", "geometry", "orders")
Text = Annotated[str, Field(coerce_numbers_to_str=True)]


class PointSettings(Section):
    """How to diagnose one bearing."""

    # The lower limits catch 1.480 rpm and 25.600 Hz, whose points were meant to group digits.
    rpm: float | None = Field(None, ge=10, le=1e6)
    fs: float | None = Field(None, ge=100, le=1e7)
    bearing: Text | None = None
    geometry: Text | None = None
    orders: Text | None = None
    other: Text | None = None
    machine: str | None = None
    channel: Text | tuple[Text, ...] | None = None
    unit: str | None = None
    model: Path | None = None
    rise: float = Field(2, ge=1.2, le=100)
    """The multiple of its baseline from which a level is raised."""
    repaired: tuple[datetime, ...] = ()
    """A new baseline is learnt from each of these times."""

    @field_validator("repaired", mode="before")
    @classmethod
    def _as_times(cls, value: Any) -> Any:
        times = []
        for each in value if isinstance(value, list | tuple) else [value] if value else []:
            text = re.sub(r"^(\d{4})[./](\d\d)[./]", r"\1-\2-", str(each))
            try:
                # That day's recordings may still be of the old bearing.
                times.append(datetime.fromisoformat(text if text[10:] else f"{text} 23:59:59"))
            except ValueError:
                raise ValueError(
                    f"must start with the year, as 2026-03-01 or 2026-03-01 14:30 do, got {each}"
                ) from None
        return times

    @field_validator(*_BEARING, "other", mode="before")
    @classmethod
    def _as_typed_in_an_option(cls, value: Any) -> Any:
        if isinstance(value, Mapping):
            return "; ".join(f"{key}={each}" for key, each in value.items())
        return "; ".join(map(str, value)) if isinstance(value, list) else value

    def repairs(self, zone: tzinfo) -> list[datetime]:
        return [each.replace(tzinfo=each.tzinfo or zone) for each in self.repaired]

    def check(self, where: str) -> None:
        self.defect_orders(where)
        other_orders(self.other, f"{where}other")
        machine_class(self.machine, f"{where}machine")

    def defect_orders(self, where: str = "") -> Orders | None:
        return choose_orders({f"{where}{key}": getattr(self, key) for key in _BEARING})

    def over(self, defaults: Settings) -> Settings:
        """Override ``defaults``. An empty key cancels one; a bearing named in any form wins."""
        own = {key: getattr(self, key) for key in self.model_fields_set}
        named = any(own.get(key) for key in _BEARING)
        return defaults.model_copy(update=(dict.fromkeys(_BEARING) if named else {}) | own)

    def anchored(self, folder: Path) -> Self:
        """With the model's path taken from ``folder``."""
        if not self.model:
            return self
        return self.model_copy(update={"model": folder / self.model.expanduser()})


class Settings(PointSettings):
    points: Annotated[dict[Text, PointSettings], AfterValidator(filled)] | None = None
    """Several bearings or directions in one file, by name."""
    alarm_after: int = Field(3, ge=1, le=1000)
    settle_seconds: float = Field(5, ge=0, le=600)
    silent_after_hours: float | None = Field(None, gt=0, le=1e6)
    notify: tuple[SecretStr, ...] = ()
    ignore: tuple[Text, ...] = ()
    one_asset: bool = False

    @field_validator("ignore", mode="before")
    @classmethod
    def _one_or_many(cls, value: Any) -> Any:
        return [value] if isinstance(value, str) else value or ()

    @field_validator("notify", mode="before")
    @classmethod
    def _as_addresses(cls, value: Any) -> Any:
        addresses = value if isinstance(value, list | tuple) else [value] if value else []
        if not all(isinstance(each, str) for each in addresses):
            raise ValueError("must be a URL, or a list of them")  # The value may be a secret.
        return [url for each in addresses for url in split_addresses(each)]

    def over(self, defaults: Settings) -> Settings:
        """Those who are told of all assets are told of this one too."""
        return super().over(defaults).model_copy(update={"notify": defaults.notify + self.notify})


def split_addresses(text: str) -> list[str]:
    """
    >>> split_addresses("json://a/b, mailto://c?to=d,e")
    ['json://a/b', 'mailto://c?to=d,e']
    """
    return [each for each in re.split(r"[,;]?\s+|[,;](?=\w+://|$)", text) if each]


def settings_files(folder: Path) -> list[Path]:
    """Windows hides extensions and ignores case, so ``Asset.yml.txt`` is one too."""
    with suppress(OSError):  # Listing its recordings will say what is wrong.
        return sorted(folder / name for name in filter(NAMES.fullmatch, os.listdir(folder)))  # noqa: PTH208
    return []


def read_settings(path: Path) -> Settings:
    try:
        return _read_settings(path)
    except InputError as error:
        # A message may quote the line of a misplaced URL, and messages go on the page.
        raise InputError(re.sub(r"(?<=\w://)[^\n]*", "...", str(error))) from None


def only_addresses(path: Path) -> Settings:
    """The ``notify`` of a file that is broken, so that those whom it names can be told of that."""
    with suppress(OSError), path.open(encoding="utf-8-sig", errors="replace") as file:
        if entry := re.search(r"(?m)^notify:.*(\n[ \t-].*)*", file.read(MAX_BYTES)):
            text = re.sub(r"\s#.*", "", entry[0])
            return Settings.model_validate({"notify": re.findall(r"""\w+://[^\s'"\]]+""", text)})
    return Settings()


def _read_settings(path: Path) -> Settings:
    try:
        document = read_yaml(path)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from error
    if not isinstance(document, Mapping | None):
        raise InputError(f"{path}: must hold `key: value` lines, with a space after each colon")
    return check_settings(document or {}, str(path), path.parent)


def check_settings(values: Mapping[str, Any], where: str, folder: Path) -> Settings:
    settings = check_section(Settings, values, where).anchored(folder)
    settings.check(f"{where}: ")
    if not settings.points:
        return settings
    for name, point in settings.points.items():
        point.check(f"{where}: points.{name}.")
    points = {name: point.anchored(folder) for name, point in settings.points.items()}
    return settings.model_copy(update={"points": points})
