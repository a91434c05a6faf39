"""Due times, extensions and days late."""

import math
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache

from autograder.model import Assignment
from autograder.spreadsheet import fold, read_number

Extension = timedelta | datetime
DATE_FORMATS = ["%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d %b %y"]
ORDERS = {"day first": ["%d %m %Y", "%d %m %y"], "month first": ["%m %d %Y", "%m %d %y"]}
WEEKDAY = r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[.,]* "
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


def in_due_order(assignments: Iterable[Assignment]) -> list[Assignment]:
    """Those with no due time come last."""
    return sorted(assignments, key=lambda each: (each.due.timestamp() if each.due else math.inf, each.name))


def days_late(handed_in: datetime, due: datetime) -> int:
    """In UTC, because Python subtracts times of one zone by their clock faces."""
    return days_begun(handed_in.astimezone(UTC) - due.astimezone(UTC))


def days_begun(length: timedelta) -> int:
    return max(0, -(-length // timedelta(days=1)))


def read_length(text: str) -> timedelta | None:
    """`2`, `2 days` or `36 hours`. None for any other text, and a ValueError for a length that makes no sense."""
    length = re.fullmatch(r"(.+?) ?(d|days?|h|hours?)?", fold(text))
    if not length or (number := read_number(length[1])) is None:
        return None
    hours = number if (length[2] or "d").startswith("h") else number * 24
    if not 0 <= hours <= 366 * 24:
        raise ValueError("is not between 0 and 366 days")
    return timedelta(hours=float(hours))


def read_extension(text: str) -> Extension:
    """A length, or a date with or without a time. A ValueError says what is wrong."""
    if (length := read_length(text)) is not None:
        if not length:
            raise ValueError("is not between 0 and 366 days")
        return length
    days, clock = read_moment(text)
    if not days:
        raise ValueError("is not a number of days, or a date such as 2026-10-08 17:00")
    if len(dates := sorted(set(days.values()))) > 1:
        raise ValueError(f"could be {' or '.join(map(str, dates))}; give a number of days, or name the month")
    return datetime.combine(dates[0], clock or time.max)


def read_moment(text: str) -> tuple[Mapping[str, date], time | None]:
    """Its date for each order of day and month that fits, and its time of day if it has one."""
    text = re.sub(WEEKDAY, "", fold(text))
    if clock := re.search(CLOCK, text):
        return _read_dates(text[: clock.start()]), _read_clock(*clock.groups(""))
    return _read_dates(text), None


def _read_clock(hour: str, minute: str, second: str, half: str, zone: str) -> time:
    hours = int(hour) % 12 + 12 * (half == "pm") if half else int(hour)
    try:
        return time.fromisoformat(f"{hours:02}:{minute}:{second or '00'}{'Z' if zone.isalpha() else zone}")
    except ValueError:
        raise ValueError("has no such time of day") from None


@lru_cache(maxsize=256)  # a class hands in on a few days, and strptime is slow
def _read_dates(text: str) -> Mapping[str, date]:
    words = re.sub(r"[-/., ]+", " ", text).strip()
    dotted = re.fullmatch(r"\d\d?\.\d\d?\.\d{4}", text)  # always day first
    dates = {}
    for order, forms in ORDERS.items():
        for form in ["%d %m %Y"] if dotted else DATE_FORMATS + forms:
            with suppress(ValueError):
                if 2000 <= (day := datetime.strptime(words, form).date()).year < 3000:
                    dates[order] = day
    return dates
