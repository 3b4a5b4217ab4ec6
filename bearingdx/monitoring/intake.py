"""Bring an asset's history up to date with its files."""

import re
import warnings
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bearingdx.errors import InputError
from bearingdx.monitoring.assets import Asset, Point
from bearingdx.monitoring.history import History
from bearingdx.monitoring.snapshots import FileSnapshot, Memo, Memos
from bearingdx.monitoring.times import time_of
from bearingdx.progress import progress
from bearingdx.readers.listing import skip_notes

if TYPE_CHECKING:
    from bearingdx.model.trained import Model


@dataclass
class Tally:
    """What became of an asset's files in one round."""

    diagnosed: int = 0
    outdated: int = 0
    """Files whose rows come from other settings than today's."""
    copies: int = 0
    passed_over: dict[tuple[str, str], list[str]] = field(default_factory=dict)
    """Names, by ``waiting``, ``bad`` or ``left out``, and the cause."""

    def pass_over(self, file: FileSnapshot, kind: str, cause: str) -> None:
        names = self.passed_over.setdefault((kind, cause), [])
        if file.name not in names[-1:]:  # Each of its points may fail alike.
            names.append(file.name)


@dataclass
class Intake:
    """The history alone says what has been diagnosed, so a crash can neither skip nor repeat."""

    asset: Asset
    history: History
    memos: Memos
    zone: tzinfo
    load_model: Callable[[Path], "Model"]
    redo: bool = False
    tally: Tally = field(default_factory=Tally)

    def run(self) -> None:
        """Raises ``InputError`` only for what concerns the whole asset, such as its model."""
        try:
            self._identify([file for file in self.asset.files if file.name not in self.memos])
            due = self._due()
            # Of two identical files, the one with a time stamp in its name is diagnosed.
            times = {file: time_of(file.name, file.modified, self.zone) for file in due}
            order = sorted(due, key=lambda file: (times[file][1] != "name", times[file][0]))
            done = set()
            for file in progress(order, len(order), self.asset.name):
                content = self.memos[file.name].sha256
                points = [each for each in due[file] if (content, each[0].name) not in done]
                stored = self._diagnose(file, points, *times[file])
                done |= {(content, name) for name in stored}
                self.tally.diagnosed += bool(stored)
        finally:
            self.memos.save()

    def times_refused(self) -> list[datetime]:
        passed_over = self.tally.passed_over
        bad = {name for (kind, _), names in passed_over.items() if kind == "bad" for name in names}
        return [
            time_of(f.name, f.modified, self.zone)[0] for f in self.asset.files if f.name in bad
        ]

    def _identify(self, files: list[FileSnapshot]) -> None:
        """Hash new and changed files."""
        if not files:
            return
        rows = self.history.rows
        rows = rows[rows.file.isin([file.name for file in files])].sort_values("diagnosed")
        last = rows.drop_duplicates("file", keep="last")
        earlier = dict(zip(last.file, zip(last.bytes, last.sha256, strict=True), strict=True))
        for file in files:
            try:
                if not file.settles(self.asset.settings.settle_seconds):
                    self._wait(file)
                    continue
                if not file.path.is_file():  # Opening a pipe would wait for ever.
                    self.tally.pass_over(file, "bad", "is a broken link, or no ordinary file")
                    continue
                size, content = earlier.get(file.name, (file.size, ""))
                has_grown = size < file.size and file.sha256(size) == content
                memo = Memo(file.signature, file.sha256())
            except OSError as error:
                self.tally.pass_over(file, "bad", f"cannot be read: {error.strerror}")
                continue
            if has_grown:  # It was diagnosed while incomplete, so its rows are replaced.
                self.history.drop(content)
            self.memos[file.name] = memo

    def _due(self) -> dict[FileSnapshot, list[tuple[Point, bool]]]:
        """The points to diagnose for each file, and whether each has a row already."""
        counts = Counter(memo.sha256 for memo in self.memos.values())
        rows = self.history.rows
        rows = rows.loc[rows.sha256.isin(list(counts)), ["sha256", "point", "settings", "verdict"]]
        known = {(content, point): rest for content, point, *rest in rows.to_numpy().tolist()}
        self.tally.copies = sum(counts[content] - 1 for content in {key[0] for key in known})
        due: dict[FileSnapshot, list[tuple[Point, bool]]] = {}
        for file in self.asset.files:
            if not (memo := self.memos.get(file.name)):
                continue
            outdated = False
            for point in self.asset.points:
                recipe, verdict = known.get((memo.sha256, point.name), (None, None))
                if recipe == point.recipe:
                    continue
                # The machine may have changed since, so only --redo replaces a verdict.
                if verdict in ("healthy", "fault") and not self.redo:
                    outdated = True
                elif refusal := memo.refusals.get(point.recipe):
                    self.tally.pass_over(file, *refusal)
                else:
                    due.setdefault(file, []).append((point, bool(verdict)))
            self.tally.outdated += outdated
        return due

    def _diagnose(
        self, file: FileSnapshot, points: list[tuple[Point, bool]], time: datetime, source: str
    ) -> list[str]:
        """Returns the names of the points that got a row."""
        rows = [(self._examine(file, point, source), again) for point, again in points]
        if not file.is_unchanged():
            del self.memos[file.name]
            self._wait(file)
            return []
        facts = {
            "asset": self.asset.name,
            "file": file.name,
            "time": time,
            "time_source": source,
            "sha256": self.memos[file.name].sha256,
            "bytes": file.size,
            "diagnosed": datetime.now(UTC),
        }
        if new := [row | facts for row, again in rows if row and not again]:
            self.history.add(new)
        for row, again in rows:
            if row and again:
                self.history.replace(row | facts)
        return [row["point"] for row, _ in rows if row]

    def _examine(self, file: FileSnapshot, point: Point, time_source: str) -> dict[str, Any] | None:
        from bearingdx.diagnosis.files import Examiner
        from bearingdx.monitoring.measures import measure

        settings = point.settings
        examiner = Examiner(
            model=self.load_model(settings.model) if settings.model else None,
            orders=settings.defect_orders(),
            **settings.model_dump(include={"rpm", "channel", "fs", "unit"}),
        )
        try:
            row = measure(examiner.examine(file.path))
        except InputError as error:
            cause = str(error).removeprefix(str(file.path)).lstrip(":, ")
            cause = re.sub(r"(\w+)= in Python", r"`\1:` in asset.yaml", cause)
            with warnings.catch_warnings(action="ignore"):  # The report lists it.
                # A file with a time stamp in its name is a recording, even if it holds no signal.
                notes = time_source != "name" and skip_notes(file.path, error)
            refusal = ("left out" if notes else "bad", cause)
            # A disk, network or memory error may be transient, so it is not remembered.
            if not (
                getattr(error.__cause__, "errno", None) or isinstance(error.__cause__, MemoryError)
            ):
                self.memos[file.name].refusals[point.recipe] = refusal
            self.tally.pass_over(file, *refusal)
        except Exception as error:  # One odd file must not leave a fleet unwatched.
            self.tally.pass_over(file, "bad", f"could not be diagnosed: {error!r:.300}")
        else:
            return row | {"point": point.name, "settings": point.recipe}
        return None

    def _wait(self, file: FileSnapshot) -> None:
        self.tally.pass_over(file, "waiting", "is still being written")
