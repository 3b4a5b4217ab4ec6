"""Every alarm that has been noticed, and whether its event has been sent."""

from collections.abc import Collection
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal
from uuid import UUID, uuid4

import pandas as pd
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from bearingdx.errors import InputError
from bearingdx.files import replace_text
from bearingdx.monitoring.alarms import Alarm
from bearingdx.monitoring.condition import components_named, full_name

State = Literal["new", "tried", "sent"]


class Notice(BaseModel):
    id: UUID = Field(default_factory=uuid4)
    state: State = "new"
    noticed: datetime = Field(default_factory=lambda: datetime.now(UTC))
    asset: str
    point: str
    since: datetime
    raised: datetime
    cleared: datetime | None
    """Set only for an alarm that was over by the time that its recordings arrived."""
    faults: list[str]
    file: str
    reason: str

    @property
    def name(self) -> str:
        return full_name(self.asset, self.point)


_NOTICES = TypeAdapter(list[Notice])


class Outbox:
    def __init__(self, out: Path) -> None:
        self._path = out / "alarms.json"
        try:
            self.notices = _NOTICES.validate_json(self._path.read_bytes())
        except FileNotFoundError:
            self.notices = []
        except ValidationError as error:
            raise InputError(
                f"{self._path}: is damaged; restore it from a backup, or delete it to have every "
                "alarm of the history emitted again"
            ) from error

    def notice(self, rows: pd.DataFrame, alarms: list[Alarm], *, redone: bool = False) -> None:
        """Add those of one point's alarms that are new.

        A late recording can move an alarm's times, so all that lies between two healthy runs
        counts as the same alarm, unless it was ``redone`` and now names other components.
        """
        for alarm in alarms:
            row, times = rows.iloc[alarm.raised], rows.time
            after, cleared = (
                None if place is None else times.iloc[place]
                for place in (alarm.after, alarm.cleared)
            )
            faults = components_named(rows.iloc[alarm.since : alarm.raised + 1])
            if any(
                (old.asset, old.point) == (row.asset, row.point)
                and (times.iloc[0] if after is None else after) <= old.raised
                and not (redone and faults[:1] != old.faults[:1])
                and (cleared is None or old.raised <= cleared)
                for old in self.notices
            ):
                continue
            self.notices.append(
                Notice(
                    **row[["asset", "point", "file", "reason"]],
                    since=times.iloc[alarm.since],
                    raised=row.time,
                    cleared=cleared,
                    faults=faults,
                )
            )
            self._save()

    def unsent(self) -> list[Notice]:
        return [notice for notice in self.notices if notice.state != "sent"]

    def mark(self, notices: Collection[Notice], state: State) -> None:
        for notice in notices:
            notice.state = state
        if notices:
            self._save()

    def _save(self) -> None:
        replace_text(self._path, _NOTICES.dump_json(self.notices, indent=2).decode() + "\n")
