"""Dates and times as people, spreadsheets and LMSs write them.

dateutil reads them, but it guesses where it should refuse. So here nothing that is missing is filled in, no zone is
dropped, and 10/5/2026 has two meanings.
"""

import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from enum import Enum
from functools import lru_cache
from typing import NamedTuple
from zoneinfo import ZoneInfo

from dateutil import parser

CLOCK = re.compile(r"(?<!\d)\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?!\d)(?:\s*[ap]\.?m\b\.?)?", re.IGNORECASE)
OFFSET = re.compile(r"(?:UTC|GMT)?([-+])([01]?\d):?([0-5]\d)?", re.IGNORECASE)
UNLIKE_DEFAULTS = datetime(2000, 1, 1, 0), datetime(2004, 3, 20, 1)  # a part that follows the default was not written


class Order(Enum):
    DAY_FIRST = "day first"
    MONTH_FIRST = "month first"


class Moment(NamedTuple):
    meanings: Mapping[Order, datetime]  # for each order that fits; empty if the text is no whole date
    has_clock: bool  # without one, the meanings are at the end of their day

    @property
    def possible(self) -> list[datetime]:
        return sorted(set(self.meanings.values()))


class UnknownZone(ValueError):
    def __init__(self, name: str, clock_time: datetime) -> None:
        super().__init__(f'gives the time zone "{name}", which can\'t be resolved')
        self.clock_time = clock_time


def read_moment(text: str, course_zone: tzinfo | None = None) -> Moment:
    """A date, and then perhaps a time of day and a zone. A ValueError is worded to follow the text."""
    text = unicodedata.normalize("NFKC", text)
    clock = CLOCK.search(text)
    if clock is None:
        return Moment({order: datetime.combine(day, time.max) for order, day in _dates(text).items()}, False)
    try:
        time_of_day = parser.parse(clock[0]).time()
    except ValueError:
        raise ValueError("has no such time of day") from None
    zone = text[clock.end() :].strip()  # kept from dateutil, which takes UTC+3 for three hours behind UTC
    meanings = {}
    for order, day in _dates(text[: clock.start()]).items():
        local = datetime.combine(day, time_of_day)
        meanings[order] = local.replace(tzinfo=_zone(zone, local, course_zone)) if zone else local
    return Moment(meanings, True)


@lru_cache(maxsize=256)  # a class hands in on a few days
def _dates(text: str) -> Mapping[Order, date]:
    words = re.sub(r"[-/.,\s]+", " ", text)
    numbers = re.findall(r"\d+", text)
    if len(numbers) != 3 or len(numbers[0]) == 4:  # the month is named, or the year is first
        day = _whole_date(words, dayfirst=False)
        return dict.fromkeys(Order, day) if day else {}
    # Where the order that it is asked for gives no date, dateutil turns to the other.
    dates = {}
    if (day := _whole_date(words, dayfirst=True)) and day.day == int(numbers[0]):
        dates[Order.DAY_FIRST] = day
    if re.search(r"\d\.\d\d?\.\d{4}", text):  # with dots, the day is always first
        return dict.fromkeys(Order, dates[Order.DAY_FIRST]) if dates else {}
    if (day := _whole_date(words, dayfirst=False)) and day.month == int(numbers[0]):
        dates[Order.MONTH_FIRST] = day
    return dates


def _whole_date(words: str, dayfirst: bool) -> date | None:
    try:
        one, other = (parser.parse(words, default=each, dayfirst=dayfirst, ignoretz=True) for each in UNLIKE_DEFAULTS)
    except (ValueError, ArithmeticError):
        return None
    if one.date() != other.date() or one.hour == other.hour:  # a part is missing, or a number was taken for the hour
        return None
    numbers = re.findall(r"\d+", words)
    has_year = str(one.year) in numbers or numbers[-1] == f"{one:%y}"  # "32 Oct 26" is not in 2032
    return one.date() if has_year and 2000 <= one.year < 3000 else None


def _zone(name: str, local: datetime, course_zone: tzinfo | None) -> tzinfo:
    if name.upper() in ("UTC", "GMT", "Z"):
        return UTC
    if offset := OFFSET.fullmatch(name):
        size = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(-size if offset[1] == "-" else size)
    for fold in (0, 1):  # an abbreviation means different things in different countries, so only the course's counts
        in_course = local.replace(tzinfo=course_zone, fold=fold)
        if in_course.tzname() == name:
            return timezone(in_course.utcoffset() or timedelta())
    if "/" in name:
        with suppress(KeyError, ValueError, OSError):
            return ZoneInfo(name)
    raise UnknownZone(name, local)
