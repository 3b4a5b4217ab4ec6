from datetime import timedelta

import pytest

from bearingdx import InputError
from bearingdx.flows.serving.timetable import Timetable, parse_duration


@pytest.mark.parametrize(
    ("text", "minutes"),
    [
        ("90s", 1.5),
        ("15m", 15),
        (" 15 Mins ", 15),
        ("1h30m", 90),
        ("1.5h", 90),
        ("1 hour, 30 minutes", 90),
        ("1:30:00", 90),
        ("PT1H30M", 90),
        ("hourly", 60),
        ("2 days", 2880),
        ("1w", 10_080),
    ],
)
def test_durations_are_read_as_people_type_them(text, minutes):
    assert parse_duration(text) == timedelta(minutes=minutes)


@pytest.mark.parametrize(
    "text",
    ["", "15", "1h30", "1,5h", "1:30", "-5m", "0s", "500ms", "1 month", "P1M", "9" * 400 + "d"],
)
def test_a_duration_that_could_mean_two_things_or_none_is_refused(text):
    with pytest.raises(InputError, match="--every must be"):
        parse_duration(text)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((None, None), "either --cron"),
        (("@daily", "1h"), "either --cron"),
        (("", None), "five fields"),
        (("0 0 2 * * *", None), "five fields"),
        (("61 * * * *", None), "a time that exists"),
        (("0 0 30 2 *", None), "a time that exists"),
        (("@daily", None, "Berlin"), "such as Europe/Berlin"),
    ],
)
def test_a_bad_timetable_says_what_is_wanted(arguments, message):
    with pytest.raises(InputError, match=message):
        Timetable.parse(*arguments).upcoming()


def test_cron_keeps_the_time_of_its_zone():
    timetable = Timetable.parse("30  2 * * mon", None, "Asia/Kolkata")
    assert [f"{tick:%a %H:%M %z}" for tick in timetable.upcoming()] == ["Mon 02:30 +0530"] * 2
    assert timetable.schedule().timezone == "Asia/Kolkata"
