"""When a recording was made: by its name if that says so beyond doubt, else by its file's date."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta, tzinfo

CLOCK_TOLERANCE = timedelta(days=2)
"""A logger in another time zone is ahead or behind by less than this."""
_STAMP = re.compile(
    r"""(?<!\d)(?P<year>199\d|20\d\d)(?P<d>[-_./ ]?)(?P<month>\d\d)(?P=d)(?P<day>\d\d)
    (?:
        (?:[-_./ T]{0,3}|[ _]at[ _])
        (?!20\d\d[-_./]\d\d[-_./]\d\d)  # That is a second date, and not 20:26.
        (?P<hour>\d\d)(?P<t>[-_.:h]?)(?P<minute>\d\d)
        (?:(?:(?P=t)|m)(?P<second>\d\d)(?:[.,](?P<fraction>\d{1,9}))?)?
        (?:
            [ _-]?(?P<half>[AP]M)(?![a-z])
            | (?P<utc>Z|[ _-]?UTC)(?![a-z])
            # Elsewhere than in ISO's form, -0100 is more likely a counter.
            | (?P<offset>\+\d\d[:_-]?[034][05]|(?<=T\d{6})-\d\d[034][05]|-\d\d:[034][05])
        )?
    )?(?!\d)""",
    re.VERBOSE | re.IGNORECASE,
)


def time_of(name: str, modified: float, zone: tzinfo) -> tuple[datetime, str]:
    """The time, and its source: ``name`` or ``modified``. ``name`` may include folders.

    Only dates that start with the year count, since 01-02-2024 has two readings.

    >>> print(*time_of("pump_2004.02.16.04.32.39.csv", 0, UTC))
    2004-02-16 04:32:39+00:00 name
    >>> print(*time_of("01-02-2024.csv", 0, UTC))
    1970-01-01 00:00:00+00:00 modified
    """
    written = datetime.fromtimestamp(modified, zone)
    stamp, has_hour = stamp_of(name, zone) or (None, False)
    if stamp and not is_ahead(stamp) and (has_hour or stamp.date() != written.date()):
        return stamp, "name"
    return written, "modified"


def stamp_of(name: str, zone: tzinfo) -> tuple[datetime, bool] | None:
    """The one time stamp in a name, and whether it has an hour.

    Beside a likelier stamp, a date alone or one in the future is taken for a serial number.
    """
    stamps = {}
    for match in _STAMP.finditer(name):
        with suppress(ValueError):
            stamp, has_hour = _read(match, zone), bool(match["hour"])
            stamps[stamp, has_hour] = not is_ahead(stamp), match.start() > name.rfind("/"), has_hour
    best = [stamp for stamp, rank in stamps.items() if rank == max(stamps.values())]
    return best[0] if len(best) == 1 else None


def is_ahead(time: datetime) -> bool:
    return time > datetime.now(UTC) + CLOCK_TOLERANCE


def _read(match: re.Match[str], zone: tzinfo) -> datetime:
    year, month, day, hour, minute, second = (
        int(match[key] or 0) for key in ("year", "month", "day", "hour", "minute", "second")
    )
    if match["half"]:
        hour = hour % 12 + 12 * (match["half"].upper() == "PM")
    stated: tzinfo | None = UTC if match["utc"] else None
    if offset := match["offset"]:
        stated = datetime.strptime(offset[:3] + offset[-2:], "%z").tzinfo
    microsecond = int((match["fraction"] or "").ljust(6, "0")[:6])
    return datetime(year, month, day, hour, minute, second, microsecond, stated or zone)
