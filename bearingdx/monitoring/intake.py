"""Bring an asset's history up to date with its files."""

import re
import time
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bearingdx.errors import InputError
from bearingdx.files import FileCache, FileSnapshot, hash_file, readable
from bearingdx.monitoring.arrivals import Arrival, arrival_of, in_order_of_arrival
from bearingdx.monitoring.assets import Asset, Point
from bearingdx.monitoring.history import History
from bearingdx.progress import progress
from bearingdx.readers.listing import skip_notes

if TYPE_CHECKING:
    from bearingdx.model.trained import Model

# What browsers and copying programs call a file until it is whole.
_UNFINISHED = (".part", ".partial", ".filepart", ".crdownload", ".tmp")
RELEASE = version("bearingdx")
_PLACE = ["time", "time_source", "arrived", "arrival"]


@dataclass
class Tally:
    """What became of an asset's files in one round."""

    diagnosed: int = 0
    outdated: int = 0
    """Files whose rows come from other settings than today's."""
    copies: int = 0
    passed_over: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    """Names, by ``waiting``, ``bad`` or ``left out``, and the cause."""

    def pass_over(self, name: str, kind: str, cause: str) -> None:
        names = self.passed_over.setdefault(kind, {}).setdefault(readable(cause), [])
        if name not in names[-1:]:  # Each of its points may fail alike.
            names.append(name)


@dataclass
class Intake:
    """The history alone says what has been diagnosed, so a crash can neither skip nor repeat."""

    asset: Asset
    files: dict[str, FileSnapshot]
    history: History
    seen: FileCache
    """Each file's ``sha256``, and why it was refused under each recipe that was tried."""
    zone: tzinfo
    load_model: Callable[[Path], Model]
    tally: Tally
    redo: bool = False
    began: float = field(default_factory=time.monotonic)
    """When the ``files`` were looked at."""
    bad: dict[str | None, set[str]] = field(default_factory=lambda: defaultdict(set))
    """The files that gave a point no row; under None, those that gave none to any."""
    is_final: bool = True
    """Whether another round over the same files would end alike."""

    def run(self) -> None:
        """Raises ``InputError`` only for what concerns the whole asset, such as its model."""
        try:
            self._identify([name for name, file in self.files.items() if file not in self.seen])
            if due := self._due():
                self._diagnose_all(due)
        finally:
            self.seen.save()

    def refused(self, point: str) -> list[Arrival]:
        names = self.bad[point] | self.bad[None]
        return [arrival_of(name, self.files[name], self.zone) for name in names]

    def _diagnose_all(self, due: dict[str, list[Point]]) -> None:
        rows = self.history.rows
        last = int(rows.arrival.max()) if len(rows) else 0
        # A recording that is diagnosed again, or for a new point, keeps its place.
        again = rows[rows.sha256.isin([self._content(name) for name in due])]
        places = again.drop_duplicates("sha256").set_index("sha256")[_PLACE].to_dict("index")
        known = set(zip(again.sha256, again.point, strict=True))
        order = in_order_of_arrival(due, self.files, rows, self.zone)
        # Of two identical files, the one with a time stamp in its name is diagnosed.
        stamped = {self._content(each.name) for each in order if each.source == "name"}
        order.sort(key=lambda each: each.source != "name" and self._content(each.name) in stamped)
        done = set[tuple[str, str]]()
        for number, each in enumerate(progress(order, len(order), self.asset.name), last + 1):
            content = self._content(each.name)
            place = dict(zip(_PLACE, (each.time, each.source, each.arrived, number), strict=True))
            points = [point for point in due[each.name] if (content, point.name) not in done]
            new = [row | places.get(content, place) for row in self._diagnose(each, points)]
            if added := [row for row in new if (content, row["point"]) not in known]:
                self.history.add(added)
            for row in new:
                if (content, row["point"]) in known:
                    self.history.replace(row)
                done.add((content, row["point"]))
            self.tally.diagnosed += bool(new)

    def _content(self, name: str) -> str:
        return str(self.seen[self.files[name]]["sha256"])

    def _identify(self, names: list[str]) -> None:
        """Hash new and changed files."""
        if not names:
            return
        rows = self.history.rows
        rows = rows[rows.file.isin(names)].sort_values("diagnosed")
        last = rows.drop_duplicates("file", keep="last")
        earlier = dict(zip(last.file, zip(last.bytes, last.sha256, strict=True), strict=True))
        for name in names:
            if not self._settles(file := self.files[name]):
                self._wait(name)
                continue
            size, content = earlier.get(name, (file.size, ""))
            try:
                if not (file.changed_ns and file.path.is_file()):  # A pipe would block for ever.
                    raise InputError("is a broken link, or no ordinary file")
                has_grown = size < file.size and hash_file(file.path, size) == content
                self.seen[file] = {"sha256": hash_file(file.path, file.size)}
            except InputError as error:
                self._refuse(name, None, "bad", _cause(error, file))
                self.is_final = False
                continue
            if has_grown:  # It was diagnosed while incomplete, so its rows are replaced.
                self.history.drop(content)

    def _settles(self, file: FileSnapshot) -> bool:
        """Wait until it has been unchanged for ``settle_seconds``. All files share that wait."""
        if file.path.suffix.lower() in _UNFINISHED or not file.is_unchanged():
            return False
        unchanged_for = max(file.age(), time.monotonic() - self.began)
        time.sleep(max(0, self.asset.settings.settle_seconds - unchanged_for))
        return file.is_unchanged()

    def _due(self) -> dict[str, list[Point]]:
        """The points to diagnose for each file."""
        counts = Counter(entry["sha256"] for entry in self.seen.values())
        rows = self.history.rows
        rows = rows.loc[rows.sha256.isin(list(counts)), ["sha256", "point", "settings", "verdict"]]
        known = {(content, point): rest for content, point, *rest in rows.to_numpy().tolist()}
        self.tally.copies = sum(counts[content] - 1 for content in {key[0] for key in known})
        due: dict[str, list[Point]] = {}
        for name, file in self.files.items():
            if not (entry := self.seen.get(file)):
                continue
            outdated = False
            for point in self.asset.points:
                recipe, verdict = known.get((entry["sha256"], point.name), (None, None))
                if recipe and recipe in (point.recipe, point.fallback):
                    continue
                # The machine may have changed since, so only --redo replaces a verdict.
                if verdict in ("healthy", "fault") and not self.redo:
                    outdated = True
                elif refusal := entry.get(_attempt(point)):
                    self._refuse(name, point.name, *refusal)
                else:
                    due.setdefault(name, []).append(point)
            self.tally.outdated += outdated
        return due

    def _diagnose(self, arrival: Arrival, points: list[Point]) -> list[dict[str, Any]]:
        name = arrival.name
        rows = [self._examine(name, point, arrival.source) for point in points]
        if not (file := self.files[name]).is_unchanged():
            del self.seen[file]
            self._wait(name)
            return []
        facts = {
            "asset": self.asset.name,
            "file": name,
            "sha256": self._content(name),
            "bytes": file.size,
            "diagnosed": datetime.now(UTC),
        }
        return [row | facts for row in rows if row]

    def _examine(self, name: str, point: Point, time_source: str) -> dict[str, Any] | None:
        from bearingdx.monitoring.measures import measure

        file, settings = self.files[name], point.settings
        model = self.load_model(settings.model) if settings.model else None
        try:
            finding = point.examine(file.path, model)
            row = measure(finding)
        except InputError as error:
            with warnings.catch_warnings(action="ignore"):  # The report lists it.
                # A file with a time stamp in its name is a recording, even if it holds no signal.
                notes = time_source != "name" and skip_notes(file.path, error)
            refusal = ("left out" if notes else "bad", _cause(error, file))
            # A disk, network or memory error may be transient, so it is not remembered.
            if getattr(error.__cause__, "errno", None) or isinstance(error.__cause__, MemoryError):
                self.is_final = False
            else:
                self.seen[file][_attempt(point)] = refusal
            self._refuse(name, point.name, *refusal)
        except Exception as error:  # One odd file must not leave a fleet unwatched.
            self._refuse(name, point.name, "bad", f"could not be diagnosed: {error!r:.300}")
            self.is_final = False
        else:
            as_given = finding.recording and finding.recording.rpm == settings.rpm
            recipe = point.recipe if as_given else point.fallback or point.recipe
            return row | {"point": point.name, "settings": recipe}
        return None

    def _refuse(self, name: str, point: str | None, kind: str, cause: str) -> None:
        self.tally.pass_over(name, kind, cause)
        if kind == "bad":
            self.bad[point].add(name)

    def _wait(self, name: str) -> None:
        self.is_final = False
        self.tally.pass_over(name, "waiting", "is still being written")


def _attempt(point: Point) -> str:
    """The key of a refusal. Other settings, or another release, may be able to read the file."""
    return f"{RELEASE} {point.recipe}"


def _cause(error: InputError, file: FileSnapshot) -> str:
    cause = str(error).removeprefix(str(file.path)).lstrip(":, ")
    return re.sub(r"(\w+)= in Python", r"`\1:` in asset.yaml", cause)
