"""The times that an LMS or nbgrader gives to an attempt."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
SPELLED = re.compile(
    r"(?:(?P<day>\d\d?)\.?\s+)?(?P<month>[a-z]+)\.?,?\s+(?:(?P<day_after>\d\d?),?\s+)?(?P<year>\d{4}),?\s+"
    r"(?P<hour>\d\d?)[:_.]?(?P<minute>\d\d)\s*(?:(?P<half>[ap])\.?m\.?)?"
)
STAMP = re.compile(r"(2\d{3}-\d\d-\d\d[ T]\d\d:\d\d(?::\d\d(?:\.\d+)?)?)\s*(.*)")


def spelled_time(text: str) -> datetime | None:
    """Read "Oct 5, 2026 1141 PM" and "5 October 2026 310 PM", whatever this machine's language."""
    found = SPELLED.fullmatch(text.strip().lower())
    if not found:
        return None
    hour = int(found["hour"])
    if found["half"]:
        hour = hour % 12 + 12 * (found["half"] == "p")
    try:
        month, day = MONTHS.index(found["month"][:3]) + 1, int(found["day"] or found["day_after"] or 0)
        return datetime(int(found["year"]), month, day, hour, int(found["minute"]))
    except ValueError:
        return None


def stamped_time(text: str, course_zone: tzinfo | None) -> tuple[datetime | None, str]:
    """Read nbgrader's timestamp.txt: the time, and what is wrong with the file, worded to follow its name."""
    found = STAMP.fullmatch(text.strip())
    try:
        time = datetime.fromisoformat(found[1] if found else "")
    except ValueError:
        return None, "holds no time that can be read"
    name = found[2] if found else ""
    if zone := _zone(name, time, course_zone):
        return time.replace(tzinfo=zone), ""
    return time, f'gives the time zone "{name}", which can\'t be resolved; check whether the work was late'


def _zone(name: str, time: datetime, course_zone: tzinfo | None) -> tzinfo | None:
    if name.upper() in ("", "UTC", "GMT", "Z"):  # nbgrader takes a time with no zone for UTC
        return UTC
    if offset := re.fullmatch(r"(?:UTC|GMT)?([-+])([01]?\d):?([0-5]\d)?", name):
        size = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(-size if offset[1] == "-" else size)
    for fold in (0, 1):  # an abbreviation means different things in different countries, so only the course's counts
        local = time.replace(tzinfo=course_zone, fold=fold)
        if local.tzname() == name:
            return timezone(local.utcoffset() or timedelta())
    if "/" in name:
        with suppress(KeyError, ValueError, OSError):
            return ZoneInfo(name)
    return None
