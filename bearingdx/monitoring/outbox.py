"""Every alarm that has been noticed, and who has been told of it."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import asdict
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Literal
from uuid import UUID, uuid4

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from bearingdx.files import replace_text
from bearingdx.monitoring import silence
from bearingdx.monitoring.assessment import describe
from bearingdx.monitoring.condition import Condition, Raised, full_name, grade_of
from bearingdx.monitoring.episodes import Episode
from bearingdx.monitoring.wording import evidence

Delivery = Literal["due", "tried", "sent"]
# An alarm whose last recording arrived longer ago is no news, though new settings may reveal it.
_NEWS = timedelta(days=7)


class Notice(BaseModel):
    """What version 1 did not store has a default."""

    id: UUID = Field(default_factory=uuid4)
    state: Literal["new", "kept", "tried", "sent"] = "new"
    """``kept`` if there was nobody to tell, and ``sent`` once all who should be have been told."""
    noticed: datetime = Field(default_factory=lambda: datetime.now(UTC))
    kind: Literal["bearing", "level", "silent"] = "bearing"
    asset: str
    point: str
    since: datetime
    raised: datetime
    cleared: datetime | None = None
    """Set only for an alarm that was over by the time that its recordings arrived."""
    faults: list[str] = []
    severity: str | None = None
    action: str = ""
    file: str = ""
    sha256: str | None = None
    reason: str
    worsens: bool = False
    """Whether it follows an earlier notice of the same alarm."""
    stands: bool = False
    """Whether it is the latest notice of an alarm that has not cleared."""
    deliveries: dict[str, Delivery] = {}
    """By the key of each recipient."""

    @property
    def name(self) -> str:
        return full_name(self.asset, self.point)


_NOTICES = TypeAdapter(list[Notice])


class Outbox:
    def __init__(self, out: Path) -> None:
        self._path, self._saved = out / "alarms.json", b"[]"
        self.notices: list[Notice] = []
        self.problem: str | None = None
        try:
            self.notices = _NOTICES.validate_json(self._path.read_bytes())
            self._saved = _NOTICES.dump_json(self.notices, indent=2)
        except FileNotFoundError:
            pass
        except ValidationError:
            kept = self._path.with_name(f"alarms.damaged-{datetime.now(UTC):%Y%m%dT%H%M%S}.json")
            self._path.rename(kept)
            self.problem = (
                f"{self._path}: was damaged, and is now {kept.name}; alarms are sent anew"
            )

    @property
    def is_live(self) -> bool:
        """Whether anyone could be owed a notice."""
        return any(each.stands or each.state in ("new", "tried") for each in self.notices)

    def of(self, asset: str) -> list[Notice]:
        return [each for each in self.notices if each.asset == asset]

    def notice(self, asset: str, point: str, episodes: Iterable[Episode]) -> None:
        """Add those of one point's alarms that are new or worse."""
        earlier = [each for each in self.of(asset) if each.point == point and each.kind != "silent"]
        latest = []
        for episode in episodes:
            alarm, told = describe(episode), _notices_of(episode, earlier)
            # After a notice without a severity, such as version 1's, only a severe one is news.
            is_worse = bool(told) and (
                grade_of(alarm.severity) > max(grade_of(e.severity or "moderate") for e in told)
                or not {*alarm.faults} <= {fault for each in told for fault in each.faults}
            )
            ended = episode.readings.rows.arrived.iloc[episode.alarm.cleared or -1]
            if (is_worse or not told) and (episode.stands or datetime.now(UTC) - ended < _NEWS):
                facts = asdict(alarm) | ({} if told else _as_raised(episode, alarm))
                told.append(Notice(asset=asset, point=point, worsens=is_worse, **facts))
                self.notices.append(told[-1])
                earlier.append(told[-1])
            if told and episode.stands:
                told[-1].action = told[-1].action or alarm.action  # Version 1 stored none.
                latest.append(told[-1])
        for each in earlier:
            each.stands = any(each is notice for notice in latest)

    def notice_silences(self, conditions: Collection[Condition]) -> None:
        """One notice for an asset whose points are all silent. What is retired stands no more."""
        watched = [each for each in conditions if each.state != "retired" or each.silence]
        heard = {each.asset for each in watched if not each.silence}
        silent = {(e.asset, e.point if e.asset in heard else ""): e for e in watched if e.silence}
        retired = {(each.asset, each.point) for each in conditions if each.state == "retired"}
        for each in self.notices:
            if each.kind == "silent":
                each.stands = each.stands and bool(silent.pop((each.asset, each.point), None))
            elif (each.asset, each.point) in retired:
                each.stands = False
        now = datetime.now(UTC)
        self.notices += [
            Notice(
                kind="silent",
                asset=asset,
                point=point,
                since=condition.measured or now,
                raised=now,
                action=silence.ACTION,
                reason=condition.silence or "",
                stands=True,
            )
            for (asset, point), condition in silent.items()
        ]

    def notice_outage(self, inbox: str, cause: str) -> None:
        """Once, until a round succeeds."""
        if not any(each.stands and each.reason == cause for each in self.of(inbox)):
            now = datetime.now(UTC)
            self.notices.append(
                Notice(
                    kind="silent",
                    asset=inbox,
                    point="",
                    since=now,
                    raised=now,
                    action="Check the inbox's disk or share: no bearing is watched meanwhile.",
                    reason=cause,
                    stands=True,
                )
            )

    def address(self, recipients: Callable[[str], Collection[str]]) -> None:
        """``recipients`` gives the keys for an asset.

        A new one gets the alarms that stand, and those that a URL before it did not take.
        """
        for each in self.notices:
            is_stuck = each.state == "tried" and datetime.now(UTC) - each.noticed < _NEWS
            if each.stands or each.state == "new" or is_stuck:
                for recipient in recipients(each.asset):
                    each.deliveries.setdefault(recipient, "due")
                each.state = _state(each)
        self.save()

    def unsent(self, recipient: str) -> list[Notice]:
        return [each for each in self.notices if each.deliveries.get(recipient, "sent") != "sent"]

    def mark(self, notices: Collection[Notice], recipient: str, delivery: Delivery) -> None:
        for each in notices:
            each.deliveries[recipient] = delivery
            each.state = _state(each)
        self.save()

    def save(self) -> None:
        if (text := _NOTICES.dump_json(self.notices, indent=2)) != self._saved:
            replace_text(self._path, text.decode() + "\n")
            self._saved = text


def _as_raised(episode: Episode, alarm: Raised) -> dict[str, str]:
    """An alarm's first notice names the recording that raised it, even if worse have followed."""
    if (place := episode.alarm.raised) == episode.deciding:
        return {}
    reason = f"{evidence(episode, place)}; and later, in {alarm.file}: {alarm.reason}"
    return {**episode.readings.rows.iloc[place][["file", "sha256"]], "reason": reason}


def _state(notice: Notice) -> Literal["kept", "tried", "sent"]:
    if not notice.deliveries:
        return "sent" if notice.state == "sent" else "kept"
    return "sent" if {*notice.deliveries.values()} == {"sent"} else "tried"


def _notices_of(episode: Episode, notices: list[Notice]) -> list[Notice]:
    """A late recording can move an alarm's times, so all between two healthy runs is one alarm."""
    after, cleared = episode.alarm.after, episode.alarm.cleared
    rows = episode.readings.rows.iloc[0 if after is None else after + 1 : cleared]
    contents, files = {*rows.sha256.tolist()}, {*rows.file.tolist()}

    def is_among_rows(notice: Notice) -> bool:
        if (episode.readings.rows.sha256 == notice.sha256).any():
            return notice.sha256 in contents
        # A notice of version 1 has no hash, and a file that has grown has another.
        return notice.file in files and (rows.time[rows.file == notice.file] == notice.raised).any()

    return [
        each
        for each in notices
        if each.kind == episode.kind
        and not (each.cleared and episode.stands)
        and is_among_rows(each)
    ]
