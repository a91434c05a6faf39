"""Reads a TOML settings file strictly, so that a slip is named with its file and key."""

import difflib
import re
import tomllib
from collections.abc import Collection
from datetime import datetime
from decimal import Decimal
from pathlib import Path
from typing import Any, NoReturn

from autograder.errors import UsageError

TYPE_NAMES = {
    str: "text in quotes",
    list: "a list",
    dict: "a table",
    datetime: "a date and time without quotes, such as 2031-10-05T23:59:00",
}


class Table:
    def __init__(self, path: Path, data: dict[str, Any], prefix: str = "") -> None:
        self.path, self.data, self.prefix = path, data, prefix

    @classmethod
    def read(cls, path: Path) -> "Table":
        try:
            data = path.read_bytes()
            try:
                text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
            except UnicodeDecodeError:
                text = data.decode("cp1252", "replace")
            lines = text.replace("\xa0", " ").splitlines()  # no-break spaces come with text copied from a web page
            return cls(path, tomllib.loads("\n".join(lines), parse_float=Decimal))
        except OSError as error:
            raise UsageError(f"{path}: {error.strerror}") from None
        except tomllib.TOMLDecodeError as error:
            place = re.search(r"at line (\d+)", str(error))
            line = lines[int(place[1]) - 1 if place else -1].strip()[:100]
            advice = ' Use straight quotes (").' if re.search("[“”‘’]", line) else ""
            raise UsageError(f"{path}: {line}: not valid TOML: {error}.{advice}") from None

    def refuse(self, key: str, reason: str) -> NoReturn:
        raise UsageError(f"{self.path}: {self.prefix}{key}: {reason}")

    def only(self, keys: Collection[str]) -> "Table":
        for key in (key for key in self.data if key not in keys):
            close = difflib.get_close_matches(key, keys, 1)
            self.refuse(key, f"no such setting; did you mean {close[0]}?" if close else f"use one of {', '.join(keys)}")
        return self

    def get(self, key: str, kind: type, default: Any = ...) -> Any:
        if key not in self.data:
            return self.refuse(key, "this setting is required") if default is ... else default
        if not isinstance(self.data[key], kind):
            self.refuse(key, f"must be {TYPE_NAMES[kind]}")
        return self.data[key]

    def table(self, key: str) -> "Table":
        return Table(self.path, self.get(key, dict, {}), f"{self.prefix}{key}.")

    def number(self, key: str, default: Any = ..., least: int | Decimal = 0) -> Decimal:
        value = self.data.get(key, default)
        if value is ...:
            self.refuse(key, "this setting is required")
        if type(value) not in (int, Decimal) or not Decimal(value).is_finite() or not least <= value <= 10**6:
            self.refuse(key, f"must be a number from {least} to 1000000, without quotes")
        return Decimal(value)

    def choice(self, key: str, choices: tuple[str, ...]) -> Any:
        """The first choice is the default."""
        if (value := self.get(key, str, choices[0])) not in choices:
            self.refuse(key, f"must be one of {', '.join(choices)}")
        return value

    def names(self, key: str, default: Collection[str] = ()) -> tuple[str, ...]:
        values = self.get(key, list, default)
        if not all(isinstance(value, str) and value for value in values):
            self.refuse(key, "must be a list of names in quotes")
        return tuple(values)
