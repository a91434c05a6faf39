"""The times that an LMS or nbgrader gives to an attempt."""

from datetime import UTC, datetime, tzinfo

from autograder.dates import UnknownZone, read_moment


def time_in_name(text: str) -> datetime | None:
    """None unless it is a date and a time of day, with one meaning."""
    try:
        return _sure_time(text, None)
    except ValueError:
        return None


def stamped_time(text: str, course_zone: tzinfo | None) -> tuple[datetime | None, str]:
    """Read nbgrader's timestamp.txt: the time, and what is wrong with the file, worded to follow its name."""
    try:
        time = _sure_time(text, course_zone)
    except UnknownZone as fault:
        return fault.clock_time, f"{fault}; check whether the work was late"
    except ValueError:
        return None, "holds no time that can be read"
    return time.replace(tzinfo=time.tzinfo or UTC), ""  # as nbgrader takes a time with no zone


def _sure_time(text: str, course_zone: tzinfo | None) -> datetime:
    moment = read_moment(text, course_zone)
    if not moment.has_clock or len(moment.possible) != 1:
        raise ValueError(text)
    return moment.possible[0]
