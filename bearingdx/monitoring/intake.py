"""Bring an asset's history up to date with its files."""

import re
import time
import warnings
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bearingdx.errors import InputError
from bearingdx.files import FileCache, FileSnapshot, hash_file
from bearingdx.monitoring.assets import Asset, Point
from bearingdx.monitoring.history import History
from bearingdx.monitoring.settings import PASSED_ON
from bearingdx.monitoring.times import time_of
from bearingdx.progress import progress
from bearingdx.readers.listing import skip_notes

if TYPE_CHECKING:
    from bearingdx.model.trained import Model

# What browsers and copying programs call a file until it is whole.
_UNFINISHED = (".part", ".partial", ".filepart", ".crdownload", ".tmp")
_RELEASE = version("bearingdx")


@dataclass
class Tally:
    """What became of an asset's files in one round."""

    diagnosed: int = 0
    outdated: int = 0
    """Files whose rows come from other settings than today's."""
    copies: int = 0
    passed_over: dict[tuple[str, str], list[str]] = field(default_factory=dict)
    """Names, by ``waiting``, ``bad`` or ``left out``, and the cause."""

    def pass_over(self, name: str, kind: str, cause: str) -> None:
        names = self.passed_over.setdefault((kind, cause), [])
        if name not in names[-1:]:  # Each of its points may fail alike.
            names.append(name)


@dataclass
class Intake:
    """The history alone says what has been diagnosed, so a crash can neither skip nor repeat."""

    asset: Asset
    history: History
    seen: FileCache
    """Each file's ``sha256``, and why it was refused under each recipe that was tried."""
    zone: tzinfo
    load_model: Callable[[Path], "Model"]
    redo: bool = False
    tally: Tally = field(default_factory=Tally)

    def run(self) -> None:
        """Raises ``InputError`` only for what concerns the whole asset, such as its model."""
        files = self.asset.files
        try:
            self._identify([name for name, file in files.items() if file not in self.seen])
            due = self._due()
            # Of two identical files, the one with a time stamp in its name is diagnosed.
            times = {name: self._time_of(name) for name in due}
            order = sorted(due, key=lambda name: (times[name][1] != "name", times[name][0]))
            done = set()
            for name in progress(order, len(order), self.asset.name):
                content = self.seen[files[name]]["sha256"]
                points = [each for each in due[name] if (content, each[0].name) not in done]
                stored = self._diagnose(name, points, *times[name])
                done |= {(content, point) for point in stored}
                self.tally.diagnosed += bool(stored)
        finally:
            self.seen.save()

    def times_refused(self) -> list[datetime]:
        passed_over = self.tally.passed_over
        bad = {name for (kind, _), names in passed_over.items() if kind == "bad" for name in names}
        return [self._time_of(name)[0] for name in bad]

    def _time_of(self, name: str) -> tuple[datetime, str]:
        return time_of(name, self.asset.files[name].modified_ns / 1e9, self.zone)

    def _identify(self, names: list[str]) -> None:
        """Hash new and changed files."""
        if not names:
            return
        rows = self.history.rows
        rows = rows[rows.file.isin(names)].sort_values("diagnosed")
        last = rows.drop_duplicates("file", keep="last")
        earlier = dict(zip(last.file, zip(last.bytes, last.sha256, strict=True), strict=True))
        for name in names:
            if not self._settles(file := self.asset.files[name]):
                self._wait(name)
                continue
            size, content = earlier.get(name, (file.size, ""))
            try:
                if not (file.changed_ns and file.path.is_file()):  # A pipe would block for ever.
                    raise InputError("is a broken link, or no ordinary file")
                has_grown = size < file.size and hash_file(file.path, size) == content
                self.seen[file] = {"sha256": hash_file(file.path, file.size)}
            except InputError as error:
                self.tally.pass_over(name, "bad", _cause(error, file))
                continue
            if has_grown:  # It was diagnosed while incomplete, so its rows are replaced.
                self.history.drop(content)

    def _settles(self, file: FileSnapshot) -> bool:
        """Wait until it has been unchanged for ``settle_seconds``. All files share that wait."""
        if file.path.suffix.lower() in _UNFINISHED or not file.is_unchanged():
            return False
        unchanged_for = max(file.age(), time.monotonic() - self.asset.listed)
        time.sleep(max(0, self.asset.settings.settle_seconds - unchanged_for))
        return file.is_unchanged()

    def _due(self) -> dict[str, list[tuple[Point, bool]]]:
        """The points to diagnose for each file, and whether each has a row already."""
        counts = Counter(entry["sha256"] for entry in self.seen.values())
        rows = self.history.rows
        rows = rows.loc[rows.sha256.isin(list(counts)), ["sha256", "point", "settings", "verdict"]]
        known = {(content, point): rest for content, point, *rest in rows.to_numpy().tolist()}
        self.tally.copies = sum(counts[content] - 1 for content in {key[0] for key in known})
        due: dict[str, list[tuple[Point, bool]]] = {}
        for name, file in self.asset.files.items():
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
                    self.tally.pass_over(name, *refusal)
                else:
                    due.setdefault(name, []).append((point, bool(verdict)))
            self.tally.outdated += outdated
        return due

    def _diagnose(
        self, name: str, points: list[tuple[Point, bool]], when: datetime, source: str
    ) -> list[str]:
        """Returns the names of the points that got a row."""
        rows = [(self._examine(name, point, source), again) for point, again in points]
        if not (file := self.asset.files[name]).is_unchanged():
            del self.seen[file]
            self._wait(name)
            return []
        facts = {
            "asset": self.asset.name,
            "file": name,
            "time": when,
            "time_source": source,
            "sha256": self.seen[file]["sha256"],
            "bytes": file.size,
            "diagnosed": datetime.now(UTC),
        }
        if new := [row | facts for row, again in rows if row and not again]:
            self.history.add(new)
        for row, again in rows:
            if row and again:
                self.history.replace(row | facts)
        return [row["point"] for row, _ in rows if row]

    def _examine(self, name: str, point: Point, time_source: str) -> dict[str, Any] | None:
        from bearingdx.diagnosis.files import Examiner
        from bearingdx.monitoring.measures import measure

        file, settings = self.asset.files[name], point.settings
        examiner = Examiner(
            model=self.load_model(settings.model) if settings.model else None,
            orders=settings.defect_orders(),
            **settings.model_dump(include=PASSED_ON),
        )
        try:
            finding = examiner.examine(file.path, rpm_is_default=bool(point.fallback))
            row = measure(finding)
        except InputError as error:
            with warnings.catch_warnings(action="ignore"):  # The report lists it.
                # A file with a time stamp in its name is a recording, even if it holds no signal.
                notes = time_source != "name" and skip_notes(file.path, error)
            refusal = ("left out" if notes else "bad", _cause(error, file))
            # A disk, network or memory error may be transient, so it is not remembered.
            if not (
                getattr(error.__cause__, "errno", None) or isinstance(error.__cause__, MemoryError)
            ):
                self.seen[file][_attempt(point)] = refusal
            self.tally.pass_over(name, *refusal)
        except Exception as error:  # One odd file must not leave a fleet unwatched.
            self.tally.pass_over(name, "bad", f"could not be diagnosed: {error!r:.300}")
        else:
            as_given = finding.recording and finding.recording.rpm == settings.rpm
            recipe = point.recipe if as_given else point.fallback or point.recipe
            return row | {"point": point.name, "settings": recipe}
        return None

    def _wait(self, name: str) -> None:
        self.tally.pass_over(name, "waiting", "is still being written")


def _attempt(point: Point) -> str:
    """The key of a refusal. Other settings, or another release, may be able to read the file."""
    return f"{_RELEASE} {point.recipe}"


def _cause(error: InputError, file: FileSnapshot) -> str:
    cause = str(error).removeprefix(str(file.path)).lstrip(":, ")
    return re.sub(r"(\w+)= in Python", r"`\1:` in asset.yaml", cause)
