"""Sort an inbox's files into assets, each with the settings of its points."""

import hashlib
import json
import re
import time
from dataclasses import dataclass, field
from fnmatch import fnmatch
from pathlib import Path
from typing import Self

from bearingdx.errors import InputError
from bearingdx.files import FileSnapshot
from bearingdx.monitoring.monitor import Monitor, is_output
from bearingdx.monitoring.settings import (
    EXAMPLE,
    FILE,
    PASSED_ON,
    PointSettings,
    Settings,
    read_settings,
    settings_files,
)
from bearingdx.readers.listing import list_files

_DATED = re.compile(
    r"(?i)([\W\d_]|(?<=\d)[thz]|day|week|month|year|jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may"
    r"|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?)+"
)


@dataclass(frozen=True)
class Point:
    """One bearing in an asset's files. An asset without ``points`` has one, with an empty name."""

    name: str
    settings: Settings
    recipe: str
    """All that a diagnosis depends on besides the file, as JSON."""
    fallback: str | None
    """If ``rpm`` is only a default, the recipe for a file that states another speed."""

    @classmethod
    def of(cls, name: str, settings: Settings, source: Path, *, own_rpm: bool) -> Self:
        recipe = settings.model_dump(include=PASSED_ON, exclude_none=True)
        if orders := settings.defect_orders():
            recipe["orders"] = {component: round(order, 5) for component, order in orders.items()}
        if settings.model:
            try:
                description = (settings.model / "model.json").read_bytes()
            except OSError as error:
                raise InputError(
                    f"{source}: model must be a trained model's folder, such as "
                    f"ws/data/train/modal/model, got {settings.model} ({error.strerror})"
                ) from error
            recipe["model"] = hashlib.sha256(description).hexdigest()[:12]
        elif not orders:
            lack = f"names no bearing or model{name and f' for {name}'}"
            raise InputError(
                f"{source}: {lack if source.exists() else 'is missing'}. Write, for example:"
                f"{EXAMPLE}"
            )
        whole = json.dumps(recipe, sort_keys=True)
        recipe.pop("rpm", None)
        return cls(name, settings, whole, None if own_rpm else json.dumps(recipe, sort_keys=True))


@dataclass
class Asset:
    name: str
    folder: Path
    source: Path
    """Its own ``asset.yaml``, which need not exist."""
    settings: Settings
    own_rpm: bool = False
    """Whether that file gives a speed. If not, any inherited speed is only a default."""
    points: list[Point] = field(default_factory=list)
    files: dict[str, FileSnapshot] = field(default_factory=dict)
    """By their path below the folder, as they were when the round began."""
    listed: float = 0
    """When that was, on the monotonic clock."""
    problem: str | None = None
    """Why none of its files can be diagnosed."""


def find_assets(monitor: Monitor, inbox_name: str) -> list[Asset]:
    """The inbox, each of its subfolders, and any deeper folder that is not named as a date."""
    inbox = Asset(inbox_name, monitor.inbox, monitor.inbox / FILE, Settings())
    _read_own_settings(inbox)
    inbox.settings = monitor.defaults.over(inbox.settings)
    assets, visited = [inbox], {monitor.inbox}
    for parent in assets:  # The list grows as it is walked.
        # A link to an asset, such as `current`, must not take the place of its folder.
        for folder in sorted(
            _gather_files(parent, visited, top=parent is inbox), key=Path.is_symlink
        ):
            if folder.resolve() in visited:
                continue
            visited.add(folder.resolve())
            name = folder.relative_to(monitor.inbox).as_posix()
            name = f"./{name}" if name == inbox_name else name
            # If a parent's asset.yaml is broken, its subfolders' settings are unknown too.
            assets.append(
                Asset(name, folder, folder / FILE, parent.settings, problem=parent.problem)
            )
            _read_own_settings(assets[-1])
    for asset in assets:
        try:
            asset.points = [] if asset.problem else _points(asset)
        except InputError as error:
            # A folder that only groups assets, or is still empty, needs no bearing.
            asset.problem = str(error) if asset.files else None
    return assets


def _gather_files(asset: Asset, visited: set[Path], *, top: bool) -> list[Path]:
    """Fill in ``files``, and return the subfolders that are assets."""
    others = []

    def wanted(path: Path) -> bool:
        name = path.relative_to(asset.folder).as_posix()
        return not any(name == each or fnmatch(name, each) for each in asset.settings.ignore)

    def enter(folder: Path) -> bool:
        if not wanted(folder) or is_output(folder) or folder.resolve() in visited:
            return False
        split = (top or not _DATED.fullmatch(folder.name)) and not asset.settings.one_asset
        if apart := split or settings_files(folder):
            others.append(folder)
        return not apart

    try:
        paths = filter(wanted, list_files(asset.folder, enter))
        named = {p.relative_to(asset.folder).as_posix(): p for p in paths if p != asset.source}
        asset.files = {name: FileSnapshot.of(path) for name, path in named.items()}
        asset.listed = time.monotonic()
    except InputError as error:
        asset.problem = asset.problem or str(error)
    return others


def _read_own_settings(asset: Asset) -> None:
    found = settings_files(asset.folder)
    if found[1:]:
        asset.problem = f"{asset.folder}: holds both {found[0].name} and {found[1].name}; keep one"
    elif found:
        asset.source = found[0]
        try:
            own = read_settings(asset.source)
            asset.settings, asset.own_rpm = own.over(asset.settings), own.rpm is not None
        except InputError as error:
            asset.problem = f"{error}\n  A valid file, for comparison:{EXAMPLE}"


def _points(asset: Asset) -> list[Point]:
    points, source = asset.settings.points or {"": PointSettings()}, asset.source
    return [
        Point.of(name, own.over(asset.settings), source, own_rpm=asset.own_rpm or bool(own.rpm))
        for name, own in points.items()
    ]
