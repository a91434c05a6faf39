"""Due times, extensions and days late."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta

from autograder.model import Assignment
from autograder.spreadsheet import read_number

Extension = timedelta | datetime
DATE_FORMATS = ["%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d %b %y"]
EITHER_WAY_ROUND = ["%d %m %Y", "%m %d %Y", "%d %m %y", "%m %d %y"]
CLOCK = r"[t ,]+(?:at )?(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)? ?([ap]m)? ?(z|utc|[+-]\d\d:?\d\d)?$"


def in_course_zone(moment: datetime, assignment: Assignment) -> datetime:
    """The moment on the course's clock. A time with no zone is taken to be on it already."""
    zone = assignment.timezone or (assignment.due.tzinfo if assignment.due else None)
    if zone is None:
        return moment
    return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)


def deadline(assignment: Assignment, extensions: Iterable[Extension]) -> datetime | None:
    """The latest of the due time and its extensions."""
    if assignment.due is None:
        return None
    due = in_course_zone(assignment.due, assignment)
    extended = (due + each if isinstance(each, timedelta) else in_course_zone(each, assignment) for each in extensions)
    return max([due, *extended], key=datetime.timestamp)


def days_late(handed_in: datetime, due: datetime) -> int:
    """Spans of 24 hours begun. In UTC, because Python subtracts times of one zone by their clock faces."""
    return max(0, -((due.astimezone(UTC) - handed_in.astimezone(UTC)) // timedelta(days=1)))


def read_extension(text: str) -> Extension:
    """`2`, `2 days`, `36 hours`, or a date with or without a time. A ValueError says what is wrong."""
    text = " ".join(text.lower().split())
    length = re.fullmatch(r"(.+?) ?(d|days?|h|hours?)?", text)
    if length and (number := read_number(length[1])) is not None:
        hours = number if (length[2] or "d").startswith("h") else number * 24
        if not 0 < hours <= 366 * 24:
            raise ValueError("is not between 0 and 366 days")
        return timedelta(hours=float(hours))
    if clock := re.search(CLOCK, text):
        return datetime.combine(_read_date(text[: clock.start()]), _read_clock(*clock.groups("")))
    return datetime.combine(_read_date(text), time.max)


def _read_clock(hour: str, minute: str, second: str, half: str, zone: str) -> time:
    hours = int(hour) % 12 + 12 * (half == "pm") if half else int(hour)
    try:
        return time.fromisoformat(f"{hours:02}:{minute}:{second or '00'}{'Z' if zone.isalpha() else zone}")
    except ValueError:
        raise ValueError("has no such time of day") from None


def _read_date(text: str) -> date:
    words = re.sub(r"[-/., ]+", " ", text).strip()
    dotted = re.fullmatch(r"\d\d?\.\d\d?\.\d{4}", text)  # always day first
    dates = set()
    for form in ["%d %m %Y"] if dotted else DATE_FORMATS + EITHER_WAY_ROUND:
        with suppress(ValueError):
            dates.add(datetime.strptime(words, form).date())
    if len(dates) > 1:
        raise ValueError(f"could be {' or '.join(map(str, sorted(dates)))}; give a number of days, or name the month")
    if not dates or not 2000 <= min(dates).year < 3000:
        raise ValueError("is not a number of days, or a date such as 2026-10-08 17:00")
    return dates.pop()
