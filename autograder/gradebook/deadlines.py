"""Due times, extensions and days late."""

import math
import re
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from autograder.dates import read_moment
from autograder.model import Assignment
from autograder.spreadsheet import fold, read_number

Extension = timedelta | datetime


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
    possible = read_moment(text).possible
    if not possible:
        raise ValueError("is not a number of days, or a date such as 2026-10-08 17:00")
    if len(possible) > 1:
        raise ValueError(
            f"could be {possible[0].date()} or {possible[1].date()}; give a number of days, or name the month"
        )
    return possible[0]
