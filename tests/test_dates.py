from zoneinfo import ZoneInfo

import pytest

from autograder.dates import Order, UnknownZone, read_moment


@pytest.mark.parametrize(
    ("text", "possible"),
    [
        ("2026-10-05 23:41", ["2026-10-05T23:41:00"]),
        ("2026/10/05 9:05:07", ["2026-10-05T09:05:07"]),
        ("2026-10-06t06:41:00z", ["2026-10-06T06:41:00+00:00"]),
        ("Monday, 5 October 2026, 11:41\u202fPM", ["2026-10-05T23:41:00"]),
        ("Oct 5th,2026 at 12:05 a.m.", ["2026-10-05T00:05:00"]),
        ("05-Oct-26 17:00", ["2026-10-05T17:00:00"]),
        ("5.10.2026 17:00", ["2026-10-05T17:00:00"]),
        ("10/5/2026 17:00", ["2026-05-10T17:00:00", "2026-10-05T17:00:00"]),
        ("10/10/26 17:00", ["2026-10-10T17:00:00"]),
        ("8 Oct 2026", ["2026-10-08T23:59:59.999999"]),
        ("2026-10-05 23:41 UTC+3", ["2026-10-05T23:41:00+03:00"]),
        ("2026-10-05 23:41 -05:30", ["2026-10-05T23:41:00-05:30"]),
        ("2026-10-05 23:41 Europe/Paris", ["2026-10-05T23:41:00+02:00"]),
    ],
)
def test_what_a_text_can_mean(text, possible):
    assert [each.isoformat() for each in read_moment(text).possible] == possible


@pytest.mark.parametrize(
    "text",
    [
        *("", "Friday", "17:00", "Oct 8", "Oct 8 17:00", "October 2026", "10/2026", "Friday October 2026", "8 2026"),
        *("2026-13-06", "32 Oct 26", "32/10/26", "31/9/2026", "10.25.2026", "8 Oct 1926", "8 août 2026"),
        *("2026-10-08 17", "8 Oct 2026 5pm EST", "2026-10-08 17.30", "9" * 400),
    ],
)
def test_nothing_is_filled_in_or_turned_round(text):
    assert read_moment(text).possible == []


def test_a_day_past_twelve_tells_the_order():
    assert list(read_moment("25/10/2026").meanings) == [Order.DAY_FIRST]
    assert list(read_moment("10/25/2026").meanings) == [Order.MONTH_FIRST]


def test_only_the_courses_own_abbreviation_is_a_zone():
    [time] = read_moment("2026-11-01 01:30 EST", ZoneInfo("America/New_York")).possible
    assert time.isoformat() == "2026-11-01T01:30:00-05:00"
    with pytest.raises(UnknownZone, match='"EST"'):
        read_moment("2026-11-01 01:30 EST", ZoneInfo("Europe/Paris"))
