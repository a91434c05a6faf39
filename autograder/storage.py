"""Whole-or-nothing writes, and the frozen records to and from JSON."""

import filecmp
import io
import json
import os
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import datetime
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from pydantic import TypeAdapter, ValidationError

T = TypeVar("T")
Content = Callable[[], bytes]  # of a file, made when it is written


def write_atomically(path: Path, data: str | bytes) -> None:
    """Replace `path` with `data`, or leave it as it was and raise an OSError that names it."""
    content = data.encode("utf-8", "backslashreplace") if isinstance(data, str) else data
    with suppress(OSError):
        if path.stat().st_size == len(content) and path.read_bytes() == content:
            return
    with _in_place_of(path) as temporary:
        temporary.write_bytes(content)
        os.replace(temporary, path)


def write_pieces(path: Path, pieces: Iterable[str]) -> None:
    """The same, for a text that is too large to hold in memory."""
    with _in_place_of(path) as temporary:
        with temporary.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
            file.writelines(pieces)
        if not (path.is_file() and filecmp.cmp(temporary, path, shallow=False)):
            os.replace(temporary, path)


@contextmanager
def _in_place_of(path: Path) -> Iterator[Path]:
    temporary = path.parent / f".{os.urandom(8).hex()}.tmp"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield temporary
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        with suppress(OSError):
            temporary.unlink()


def zipped(files: Mapping[str, bytes], comment: str = "") -> bytes:
    data = io.BytesIO()
    _zip(data, files.items(), comment)
    return data.getvalue()


def write_zip(path: Path, files: Mapping[str, Content], comment: str = "") -> None:
    """Whole or not at all, with one file in memory at a time."""
    with _in_place_of(path) as temporary:
        _zip(temporary, ((name, content()) for name, content in files.items()), comment)
        os.replace(temporary, path)


def _zip(target: Path | io.BytesIO, files: Iterable[tuple[str, bytes]], comment: str) -> None:
    with zipfile.ZipFile(target, "w") as archive:
        archive.comment = comment.encode()
        for name, content in files:
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)


def to_json(record: Any) -> str:
    """Pydantic's own JSON would not do: it writes a Decimal as text, and refuses a file name that is not UTF-8."""
    return json.dumps(adapter(cast(Any, type(record))).dump_python(record, by_alias=True), default=_json_value)


def from_plain(cls: type[T], data: Any) -> T:
    """A record from parsed JSON. Unknown keys are ignored; a wrong shape is a ValueError."""
    try:
        return cast(T, adapter(cast(Any, cls)).validate_python(data))
    except ValidationError as invalid:
        error = invalid.errors()[0]
        raise ValueError(": ".join([*map(str, error["loc"]), error["msg"]])) from None


def _json_value(value: Decimal | datetime | Path) -> int | float | str:
    if not isinstance(value, Decimal):
        return value.isoformat() if isinstance(value, datetime) else os.fspath(value)
    if value == value.to_integral_value():
        return int(value)
    # A float holds 15 digits exactly. Anything longer goes as text, so that no digit is lost.
    return float(value) if Decimal(repr(float(value))) == value else str(value)


@cache  # building one is slow
def adapter(cls: Any) -> TypeAdapter[Any]:
    return TypeAdapter(cls)
