"""Whole-or-nothing writes, and the frozen records as JSON-ready data."""

import dataclasses
import os
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from decimal import Decimal
from functools import cache
from pathlib import Path
from types import NoneType
from typing import Any, TypeVar, cast

from pydantic import TypeAdapter, ValidationError

T = TypeVar("T")


def write_atomically(path: Path, data: str | bytes) -> None:
    """Replace `path` with `data`, or leave it as it was and raise an OSError that names it."""
    content = data.encode("utf-8", "backslashreplace") if isinstance(data, str) else data
    with suppress(OSError):
        if path.stat().st_size == len(content) and path.read_bytes() == content:
            return
    temporary = path.parent / f".{os.urandom(8).hex()}.tmp"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        temporary.write_bytes(content)
        os.replace(temporary, path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        with suppress(OSError):
            temporary.unlink()


def to_plain(record: Any) -> Any:
    """A record as dicts, lists, strings and numbers.

    Pydantic would write a Decimal as text and a named tuple as a list. `results.json` has a number and an object there.
    """
    kind: type = type(record)
    if kind in (str, int, bool, float, NoneType):
        return record
    if kind is Decimal:
        return _plain_number(record)
    if kind is datetime:
        return record.isoformat()
    if names := _field_names(kind):
        return {name: to_plain(getattr(record, name)) for name in names}
    if isinstance(record, tuple | list):
        return [to_plain(item) for item in record]
    if isinstance(record, Mapping):
        return {key: to_plain(item) for key, item in record.items()}
    raise TypeError(f"cannot store a {kind.__name__}")


def from_plain(cls: type[T], data: Any) -> T:
    """The record that `to_plain` gave `data` for. Unknown keys are ignored; a wrong shape is a ValueError."""
    try:
        return cast(T, _validator(cast(Any, cls)).validate_python(data))
    except ValidationError as invalid:
        error = invalid.errors()[0]
        raise ValueError(": ".join([*map(str, error["loc"]), error["msg"]])) from None


def _plain_number(number: Decimal) -> int | float | str:
    if number == number.to_integral_value():
        return int(number)
    # A float holds 15 digits exactly. Anything longer goes as text, so that no digit is lost.
    return float(number) if Decimal(repr(float(number))) == number else str(number)


@cache  # building one is slow
def _validator(cls: Any) -> TypeAdapter[Any]:
    return TypeAdapter(cls)


@cache
def _field_names(kind: type) -> tuple[str, ...]:
    if dataclasses.is_dataclass(kind):
        return tuple(field.name for field in dataclasses.fields(kind))
    return getattr(kind, "_fields", ())
