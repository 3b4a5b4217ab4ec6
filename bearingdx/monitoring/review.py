"""One asset's part of a round. Its outcome is kept until anything that it depends on changes."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from pydantic import TypeAdapter

from bearingdx.errors import InputError
from bearingdx.files import FileCache, FileSnapshot, file_status, hash_json, readable, replace_text
from bearingdx.monitoring.arrivals import Arrival
from bearingdx.monitoring.assessment import assess
from bearingdx.monitoring.assets import Asset
from bearingdx.monitoring.condition import Condition, Raised
from bearingdx.monitoring.history import History, stem_of
from bearingdx.monitoring.intake import RELEASE, Intake, Tally
from bearingdx.monitoring.monitor import HISTORY, SEEN
from bearingdx.monitoring.outbox import Outbox
from bearingdx.monitoring.silence import silenced, with_unread

if TYPE_CHECKING:
    from bearingdx.model.trained import Model

_MEND = "Put right what is listed under Not diagnosed."


@dataclass
class Review:
    conditions: list[Condition] = field(default_factory=list)
    tally: Tally = field(default_factory=Tally)
    written: float = 0
    """The latest date of its files, in seconds since 1970."""
    key: str = ""
    """A hash of all that it depends on."""


_REVIEW = TypeAdapter(Review)


@dataclass(frozen=True)
class Reviewer:
    out: Path
    zone: ZoneInfo
    outbox: Outbox
    load_model: Callable[[Path], Model]
    redo: bool

    def review(self, asset: Asset, stored: list[Path], *, retired: bool = False) -> Review:
        """``stored`` is its history. Whatever goes wrong becomes its ``problem``."""
        path, review = self.out / SEEN / f"{stem_of(asset.name)}.review.json", Review()
        with suppress(OSError, ValueError):
            kept = _REVIEW.validate_json(path.read_bytes())
            if kept.key == self._key(asset, stored, retired) and not self.redo:
                return kept
        try:
            history = History(self.out / HISTORY, asset.name, stored)
            is_final = self._update(review, asset, history, retired)
            self.outbox.save()
            if is_final and not asset.problem:
                key, tally = (
                    self._key(asset, history.files, retired),
                    replace(review.tally, diagnosed=0),
                )
                replace_text(
                    path, _REVIEW.dump_json(replace(review, key=key, tally=tally)).decode()
                )
        except Exception as error:  # One asset must not leave a fleet unwatched.
            asset.problem = _explain(asset, error)
            review.conditions = review.conditions or self._last_known(asset, retired)
        if asset.problem and not retired:
            review.conditions = [_unwatched(each, bool(stored)) for each in review.conditions]
        return review

    def _key(self, asset: Asset, stored: list[Path], retired: bool) -> str:
        return hash_json(
            [
                (RELEASE, str(self.zone), retired, asset.problem, asset.inventory.digest),
                [each.name for each in asset.inventory.assets],
                asset.settings.model_dump(mode="json", exclude={"notify"}),
                [point.recipe for point in asset.points],
                [(path.name, file_status(path)) for path in stored],
                [(str(e.id), e.stands) for e in self.outbox.of(asset.name) if e.kind != "silent"],
            ]
        )

    def _update(self, review: Review, asset: Asset, history: History, retired: bool) -> bool:
        """Returns whether another round over the same files would end alike."""
        files = {name: FileSnapshot.of(Path(path)) for name, path in asset.inventory.paths.items()}
        review.written = (
            max((min(f.modified_ns, f.changed_ns) for f in files.values()), default=0) / 1e9
        )
        seen = FileCache(self.out / SEEN / f"{stem_of(asset.name)}.json", files.values())
        intake = Intake(
            asset, files, history, seen, self.zone, self.load_model, review.tally, self.redo
        )
        try:
            if asset.points and files:
                intake.run()
        except Exception as error:  # What was diagnosed so far may already raise an alarm.
            asset.problem = _explain(asset, error)

        watched = {point.name: point.settings for point in asset.points}
        found = assess(history.rows, lambda point: watched.get(point, asset.settings), self.zone)
        if not files and _belongs_to_another(asset, history):
            review.conditions = [
                _retired(each.condition(intake.refused)) for each in found.values()
            ]
            return True
        for point, assessment in found.items():
            condition = assessment.condition(intake.refused)
            # A point whose settings are broken has no known limits, so it raises nothing new.
            if point in watched:
                self.outbox.notice(asset.name, point, assessment.own_alarms)
            elif retired or watched:
                condition = _retired(condition, is_gone=retired)
            review.conditions.append(condition)
        if _holds_recordings(asset, review.tally):
            review.conditions += [
                _without_rows(asset, point, intake.refused(point))
                for point in watched or ([] if found else [""])
                if point not in found
            ]
        return intake.is_final

    def _last_known(self, asset: Asset, retired: bool) -> list[Condition]:
        """Without its history, the alarms that stood still do."""
        conditions = {
            each.point: Condition(
                *(asset.name, each.point, "alarm", each.reason, each.action, each.severity),
                faults=each.faults,
                since=each.since,
                alarms=[Raised(**{key: getattr(each, key) for key in Raised.__annotations__})],
            )
            for each in self.outbox.of(asset.name)
            if each.stands and each.kind != "silent"
        }
        found = list(conditions.values()) or [_without_rows(asset, "", [])]
        return [_retired(each) if retired else each for each in found]


def _explain(asset: Asset, error: Exception) -> str:
    is_plain = isinstance(error, InputError | OSError)
    return readable(str(error) if is_plain else f"{asset.folder}: failed with {error!r:.300}")


def _holds_recordings(asset: Asset, tally: Tally) -> bool:
    """A folder that holds other assets may have notes and archives of its own."""
    inventory = asset.inventory
    if inventory.assets:
        notes = sum(map(len, tally.passed_over.get("left out", {}).values()))
        return len(inventory.paths) > notes
    return bool(inventory.paths or asset.problem)


def _without_rows(asset: Asset, point: str, refused: list[Arrival]) -> Condition:
    why = "none of its files has been diagnosed"
    condition = Condition(asset.name, point, "inconclusive", why, _MEND)
    return with_unread(condition, refused, asset.settings.alarm_after)


def _unwatched(condition: Condition, was_watched: bool) -> Condition:
    if not was_watched:
        return condition
    why = "its recordings cannot be diagnosed; the report has the cause"
    condition = silenced(condition, why, condition.measured or datetime.now(UTC))
    return replace(condition, action=_MEND) if condition.state == "silent" else condition


def _belongs_to_another(asset: Asset, history: History) -> bool:
    """Whether its last recording lies in a folder that is now an asset of its own."""
    paths = [asset.folder / name for name in history.rows.file.tail(1)]
    return any(path.is_relative_to(each) for path in paths for each in asset.inventory.assets)


def _retired(condition: Condition, *, is_gone: bool = False) -> Condition:
    """A folder can go by accident, so that is told as a silence."""
    why = "it is no longer in the inbox" if is_gone else "it is no longer watched under this name"
    silence = why if is_gone else None
    return replace(condition, state="retired", why=why, action="", severity=None, silence=silence)
