"""What the TOML settings files may hold. A mistake in one is named with its file and key."""

import difflib
import re
import tomllib
import zoneinfo
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, is_dataclass
from datetime import date, datetime, time, tzinfo
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, NoReturn, TypeVar, cast, get_args, get_type_hints

from pydantic import Field, PlainValidator, Strict, ValidationError

from autograder.errors import UsageError
from autograder.model import Amount, Deductions, Limits, RubricKind, UnreachedSetting
from autograder.storage import adapter
from autograder.text import decode

T = TypeVar("T")
Names = tuple[Annotated[str, Field(min_length=1)], ...]

UNKNOWN_KEY = "unexpected_keyword_argument"
REASONS = {  # by pydantic's error type
    "missing": "this setting is required",
    "string_type": "must be text in quotes",
    "string_too_short": "must not hold an empty name",
    "int_type": "must be a whole number",
    "bool_type": "must be true or false",
    "value_error": "{error}",
    "tuple_type": "must be a list",
    "literal_error": "must be one of {expected}",
    "datetime_type": "must be a date and time without quotes, such as 2031-10-05T23:59:00",
    "greater_than_equal": "must be a number, {ge} or more",
    "less_than_equal": "must be a number, {le} or less",
    **dict.fromkeys(["decimal_type", "decimal_parsing", "finite_number"], "must be a number"),
    **dict.fromkeys(["dict_type", "dataclass_type"], "must be a table"),
}


def _toml_date(value: object) -> date:
    if not isinstance(value, date):
        raise ValueError("must be a date without quotes, such as 2031-10-05 or 2031-10-05T09:00:00")
    return value


@dataclass(frozen=True)
class CourseSettings:
    name: str = ""
    timezone: str = ""
    slip_days: Annotated[int, Strict(), Field(ge=0, le=366)] = 0


@dataclass(frozen=True)
class RubricItem:
    """What is None is left as the notebook shows it."""

    points: Amount | None = None
    notebook: str = ""
    kind: RubricKind | None = None
    functions: Names | None = None
    uses: Names | None = None
    seconds: Annotated[Amount, Field(ge=Decimal("0.1"))] | None = None
    one_slip: Annotated[Decimal, Field(ge=1, le=100)] | None = None  # at 0, a slip would tie with right work
    forbid: Names = ()


@dataclass(frozen=True)
class Rubric:
    title: str = ""
    zip: str | None = None
    due: Annotated[datetime, Strict()] | None = None  # or a date alone would mean the start of that day
    opens: Annotated[date, PlainValidator(_toml_date)] | None = None  # it may have a time too
    race: str = ""
    files: Names | None = None
    unreached: UnreachedSetting = "open"
    deductions: Deductions = Deductions()
    limits: Limits = Limits()
    rules: dict[str, Any] = field(default_factory=dict)  # the assignment says what they may be
    items: dict[str, RubricItem] = field(default_factory=dict)

    @property
    def lists_items(self) -> bool:
        """One that gives points is the whole list of items, and of the files that students get."""
        return any(item.points is not None for item in self.items.values())


@dataclass(frozen=True)
class EquivalentMutants:
    """One table of `equivalent.toml`."""

    reason: str
    mutants: Names = ()


def read_settings(path: Path, schema: type[T]) -> T:
    return validate(path, read_toml(path), schema)


def validate(path: Path, data: object, schema: type[T], *table: str) -> T:
    """`table` is where the data stands in the file, if it is not all of it."""
    try:
        return cast(T, adapter(cast(Hashable, schema)).validate_python(data, extra="forbid"))
    except ValidationError as invalid:
        # A misspelt key also leaves a required one missing, and the spelling is the cause.
        error = min(invalid.errors(), key=lambda error: error["type"] != UNKNOWN_KEY)
    keys = [key for key in error["loc"] if isinstance(key, str)]
    if error["type"] == UNKNOWN_KEY:
        refuse(path, ".".join([*table, *keys]), _suggestion(schema, keys))
    reason = REASONS[error["type"]].format(**error.get("ctx", {})) if error["type"] in REASONS else error["msg"]
    refuse(path, ".".join([*table, *keys]), reason)


def read_course_settings(course: Path) -> tuple[CourseSettings, tzinfo | None]:
    path = course / "course.toml"
    settings = read_settings(path, CourseSettings) if path.exists() else CourseSettings()
    try:
        return settings, zoneinfo.ZoneInfo(settings.timezone) if settings.timezone else None
    except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError):
        refuse(path, "timezone", f"{settings.timezone!r} is not a zone such as America/Los_Angeles")


def due_time(path: Path, due: datetime | None, zone: tzinfo | None, deductions: Deductions) -> datetime | None:
    if due is None and deductions.late_per_day:
        refuse(path, "due", "deductions.late_per_day needs a due time")
    if due is None or due.tzinfo:
        return due
    if zone is None:
        refuse(path, "due", "add an offset such as -08:00, or set timezone in course.toml")
    return due.replace(tzinfo=zone)


def opening_time(path: Path, opens: date | None, zone: tzinfo | None) -> datetime | None:
    """A date alone means the start of that day. With no zone to go by, it is this computer's."""
    if opens is None:
        return None
    moment = opens if isinstance(opens, datetime) else datetime.combine(opens, time())
    if not 1970 < moment.year < 3000:
        refuse(path, "opens", f"{moment.year} cannot be the year")
    if moment.tzinfo:
        return moment
    return moment.replace(tzinfo=zone) if zone else moment.astimezone()


def forbidden_names(path: Path, item: str, names: Names) -> Names:
    for name in names:
        if not all(step.isidentifier() for step in name.split(".")):
            refuse(path, f"items.{item}.forbid", f'{name!r} is not a name such as "sorted" or "math.sqrt"')
    return names


def refuse(path: Path, key: str, reason: str) -> NoReturn:
    raise UsageError(f"{path}: {key}: {reason}")


def _suggestion(schema: Any, keys: Sequence[str]) -> str:
    for key in keys[:-1]:
        schema = get_type_hints(schema)[key] if is_dataclass(schema) else get_args(schema)[1]
    known = list(get_type_hints(schema))
    close = difflib.get_close_matches(keys[-1], known, 1)
    return f"no such setting; did you mean {close[0]}?" if close else f"use one of {', '.join(known)}"


def read_toml(path: Path) -> dict[str, Any]:
    try:
        lines = decode(path.read_bytes()).text.replace("\xa0", " ").splitlines()  # web pages give no-break spaces
        return tomllib.loads("\n".join(lines), parse_float=Decimal)
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"at line (\d+)", str(error))
        line = lines[int(place[1]) - 1 if place else -1].strip()[:100]
        advice = ' Use straight quotes (").' if re.search("[“”‘’]", line) else ""
        if re.search(r"= *\d+[-/.]\w+[-/.]\d", line):
            advice = " Write a date as 2031-10-05, and one with a time as 2031-10-05T23:59:00."
        raise UsageError(f"{path}: {line}: not valid TOML: {error}.{advice}") from None
