"""Whole-or-nothing writes, and the frozen records as JSON-ready data."""

import dataclasses
import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import datetime
from decimal import Decimal, InvalidOperation
from functools import cache
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, cast, get_args, get_origin, get_type_hints

T = TypeVar("T")
Reader = Callable[[Any], Any]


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
    """A record as dicts, lists, strings and numbers."""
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
    return cast(T, _reader(cast(Any, cls))(data))


def _plain_number(number: Decimal) -> int | float | str:
    if number == number.to_integral_value():
        return int(number)
    # A float holds 15 digits exactly. Anything longer goes as text, so that no digit is lost.
    return float(number) if Decimal(repr(float(number))) == number else str(number)


@cache
def _field_names(kind: type) -> tuple[str, ...]:
    if dataclasses.is_dataclass(kind):
        return tuple(field.name for field in dataclasses.fields(kind))
    return getattr(kind, "_fields", ())


@cache
def _reader(hint: Any) -> Reader:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        (present,) = (_reader(argument) for argument in arguments if argument is not NoneType)
        return lambda data: None if data is None else present(data)
    if origin is Literal:
        return lambda data: data if data in arguments else _refuse(data, " or ".join(arguments))
    if origin is tuple and arguments[-1] is not ...:
        return _row_reader([_reader(argument) for argument in arguments])
    if origin in (tuple, list):
        item = _reader(arguments[0])
        return lambda data: origin([item(each) for each in _expect(data, list)])
    if origin in (Mapping, dict):
        value = _reader(arguments[1])
        return lambda data: {key: value(each) for key, each in _expect(data, dict).items()}
    if hint is Decimal:
        return _read_decimal
    if hint is datetime:
        return lambda data: datetime.fromisoformat(_expect(data, str))
    if hint is float:
        return lambda data: float(data) if type(data) is int else _expect(data, float)
    if hint in (str, int, bool):
        return lambda data: data if type(data) is hint else _refuse(data, hint.__name__)
    return _record_reader(hint)


def _row_reader(readers: list[Reader]) -> Reader:
    def read(data: Any) -> tuple[Any, ...]:
        if len(_expect(data, list)) != len(readers):
            _refuse(data, f"{len(readers)} values")
        return tuple(reader(each) for reader, each in zip(readers, data, strict=True))

    return read


def _record_reader(cls: Any) -> Reader:
    readers = {name: _reader(hint) for name, hint in get_type_hints(cls).items()}

    def read(data: Any) -> Any:
        values = {}
        for name, value in _expect(data, dict).items():
            try:
                if name in readers:
                    values[name] = readers[name](value)
            except ValueError as error:
                raise ValueError(f"{name}: {error}") from None
        try:
            return cls(**values)
        except TypeError as error:  # a key is missing
            raise ValueError(str(error).replace(".__init__()", "")) from None

    return read


def _read_decimal(data: Any) -> Decimal:
    if type(data) is int:
        return Decimal(data)
    with suppress(InvalidOperation):
        if type(data) in (float, str) and (number := Decimal(str(data))).is_finite():
            return number
    return cast(Decimal, _refuse(data, "a number"))


def _expect(data: Any, kind: type) -> Any:
    return data if type(data) is kind else _refuse(data, kind.__name__)


def _refuse(data: Any, expected: str) -> Any:
    raise ValueError(f"expected {expected}, found {data!r:.40}")
