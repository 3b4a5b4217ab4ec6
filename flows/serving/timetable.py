"""When a schedule fires: ``--cron`` and ``--every``, as people type them."""

import asyncio
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Self
from zoneinfo import ZoneInfo, available_timezones

from pydantic import TypeAdapter
from tzlocal import get_localzone_name

from bearingdx.errors import InputError

if TYPE_CHECKING:
    from prefect.schedules import Schedule

_SECONDS = {
    spelling: seconds
    for seconds, spellings in {
        1: "s sec secs second seconds",
        60: "m min mins minute minutes",
        3600: "h hr hrs hour hours hourly",
        86_400: "d day days daily",
        604_800: "w wk wks week weeks weekly",
    }.items()
    for spelling in spellings.split()
}
_TERM = re.compile(r"(\d+(?:\.\d+)?|\.\d+) *([a-z]+)(?:,? +(?:and +)?|,)?")
_CRON_HINT = "five fields in quotes (minute, hour, day, month, weekday), such as '0 2 * * *'"


def parse_duration(text: str) -> timedelta:
    """A bare number is refused, since it could be seconds as well as minutes.

    >>> [str(parse_duration(text)) for text in ("90s", "1 hour and 30 min", "day", "PT15M")]
    ['0:01:30', '1:30:00', '1 day, 0:00:00', '0:15:00']
    """
    words, seconds = text.strip().lower(), None
    if words in _SECONDS:
        seconds = float(_SECONDS[words])
    elif re.fullmatch(r"p[\d.wd]*(t[\d.hms]+)?|\d\d?:\d\d:\d\d", words):
        with suppress(ValueError):
            iso = words.upper() if words.startswith("p") else words.zfill(8)
            seconds = TypeAdapter(timedelta).validate_python(iso).total_seconds()
    elif words and not _TERM.sub("", words):
        with suppress(KeyError):
            seconds = sum(float(count) * _SECONDS[unit] for count, unit in _TERM.findall(words))
    if seconds is None:
        raise InputError(
            "--every must be a number with a unit from seconds to weeks, such as 90s, 15min, "
            f"1h30m or '2 days', got {text!r}"
        )
    # Prefect plans no further ahead than that.
    if not 1 <= seconds <= 100 * _SECONDS["day"]:
        raise InputError(f"--every must be from 1 second to 100 days, got {text!r}")
    return timedelta(seconds=seconds)


@dataclass(frozen=True)
class Timetable:
    """Either a cron expression or an interval."""

    cron: str | None
    every: timedelta | None
    timezone: str

    @classmethod
    def parse(cls, cron: str | None, every: str | None, timezone: str | None = None) -> Self:
        if (cron is None) == (every is None):
            raise InputError("give either --cron EXPR or --every DURATION")
        # Programs disagree on whether a sixth field comes first or last, and what it means.
        if cron is not None and len(cron.split()) != (1 if "@" in cron else 5):
            raise InputError(f"--cron must be {_CRON_HINT}, got {cron!r}")
        interval = None if every is None else parse_duration(every)
        return cls(cron and " ".join(cron.split()), interval, find_zone(timezone))

    def __str__(self) -> str:
        when = f"at '{self.cron}'" if self.cron else f"every {self.every}"
        return f"{when} (time zone {self.timezone})"

    def upcoming(self) -> list[datetime]:
        """The next two ticks. An interval's first is now; a cron expression imports Prefect."""
        if self.every:
            now = datetime.now(ZoneInfo(self.timezone))
            return [now, now + self.every]
        from prefect.server.schemas.schedules import CronSchedule

        try:
            schedule = CronSchedule(cron=str(self.cron), timezone=self.timezone)
            return list(asyncio.run(schedule.get_dates(n=2)))
        except ValueError:
            raise InputError(
                f"--cron must name a time that exists, in {_CRON_HINT}, got {self.cron!r}"
            ) from None

    def schedule(self) -> Schedule:
        from prefect.schedules import Schedule

        return Schedule(cron=self.cron, interval=self.every, timezone=self.timezone)


def find_zone(name: str | None) -> str:
    """The IANA spelling of a time zone; by default, this machine's."""
    known = {zone.lower(): zone for zone in available_timezones()}
    if name is None:
        with suppress(LookupError, ValueError):
            return known[str(get_localzone_name()).lower()]
        return "UTC"
    if name.strip().lower() not in known:
        raise InputError(f"--timezone must be a name such as Europe/Berlin or UTC, got {name!r}")
    return known[name.strip().lower()]
