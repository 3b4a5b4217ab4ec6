"""Sort an inbox's files into assets, each with the settings of its points."""

import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Self

from bearingdx.errors import InputError, UnavailableError
from bearingdx.files import readable
from bearingdx.monitoring.inventory import Inventory, take_inventory
from bearingdx.monitoring.monitor import Monitor
from bearingdx.monitoring.settings import (
    EXAMPLE,
    FILE,
    PASSED_ON,
    PointSettings,
    Settings,
    only_addresses,
    read_settings,
    settings_files,
)
from bearingdx.readers.listing import MAX_FILES

if TYPE_CHECKING:
    from bearingdx.diagnosis.files import Finding
    from bearingdx.model.trained import Model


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
        whole = json.dumps(recipe, sort_keys=True)
        recipe.pop("rpm", None)
        return cls(name, settings, whole, None if own_rpm else json.dumps(recipe, sort_keys=True))

    def examine(self, path: Path, model: Model | None = None) -> Finding:
        from bearingdx.diagnosis.files import Examiner  # A round with nothing new needs no Numba.

        given = self.settings.model_dump(include=PASSED_ON)
        orders = self.settings.defect_orders()
        examiner = Examiner(model=model, orders=orders, needs_speed=False, **given)
        return examiner.examine(path, rpm_is_default=bool(self.fallback))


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
    inventory: Inventory = field(default_factory=Inventory)
    problem: str | None = None
    """Why none of its files can be diagnosed."""

    @property
    def is_only_numbered(self) -> bool:
        """Whether nothing but a number sets it apart from the asset above it."""
        is_deep = "/" in self.name.removeprefix("./")
        return is_deep and self.folder.name.isdecimal() and not self.source.exists()


def find_assets(monitor: Monitor, inbox_name: str) -> list[Asset]:
    """The inbox, each of its subfolders, and any deeper folder that is not named as a date."""
    inbox = Asset(inbox_name, monitor.inbox, monitor.inbox / FILE, Settings())
    _read_own_settings(inbox)
    inbox.settings = monitor.defaults.over(inbox.settings)
    assets, visited = [inbox], {monitor.inbox}
    for parent in assets:  # The list grows as it is walked.
        inherited = parent.problem
        try:
            parent.inventory = take_inventory(
                parent.folder, parent.settings, visited, top=parent is inbox
            )
        except InputError as error:
            if parent is inbox:
                raise UnavailableError(str(error)) from error
            parent.problem = parent.problem or str(error)
        if len(parent.inventory.paths) > MAX_FILES:
            parent.problem = f"{parent.folder}: holds more than the limit of {MAX_FILES:,} files"
        # A link to an asset, such as `current`, must not take the place of its folder.
        for folder in sorted(parent.inventory.assets, key=Path.is_symlink):
            if folder.resolve() in visited:
                continue
            visited.add(folder.resolve())
            name = readable(folder.relative_to(monitor.inbox).as_posix())
            name = f"./{name}" if name == inbox_name else name
            # If a parent's asset.yaml is broken, its subfolders' settings are unknown too.
            assets.append(Asset(name, folder, folder / FILE, parent.settings, problem=inherited))
            _read_own_settings(assets[-1])
    for asset in assets:
        try:
            asset.points = [] if asset.problem else _points(asset)
        except InputError as error:
            # A folder that only groups assets, or is still empty, needs no model.
            asset.problem = str(error) if asset.inventory.paths else None
    return assets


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
            asset.settings = only_addresses(asset.source).over(asset.settings)


def _points(asset: Asset) -> list[Point]:
    points, source = asset.settings.points or {"": PointSettings()}, asset.source
    return [
        Point.of(name, own.over(asset.settings), source, own_rpm=asset.own_rpm or bool(own.rpm))
        for name, own in points.items()
    ]
