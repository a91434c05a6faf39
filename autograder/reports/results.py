"""`results.json`: every Result of a run, for other programs and for our later commands."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from autograder.errors import UsageError
from autograder.model import CheckResult, Result
from autograder.storage import from_plain, to_json, write_pieces

FORMAT = 1


class Line(NamedTuple):
    """A result as JSON. Its checks are apart, since a class shares most of those."""

    rest: str
    checks: tuple[CheckResult, ...]

    @classmethod
    def of(cls, result: Result) -> "Line":
        return cls(to_json(replace(result, checks=())), result.checks)

    def result(self) -> Result:
        return from_plain(Result, json.loads(self.rest) | {"checks": self.checks})


def write_results(path: Path, lines: Sequence[Line], run: Mapping[str, str], notices: Iterable[str] = ()) -> None:
    """One result a line: it compares well, and a large class never stands in memory as plain data."""
    start = f'{{"format": {FORMAT}, "run": {json.dumps(dict(run))}, "notices": {json.dumps([*notices])}, "results": [\n'
    write_pieces(path, chain([start], _texts(lines), ["\n]}\n"]))


def _texts(lines: Sequence[Line]) -> Iterator[str]:
    known: dict[int, str] = {}  # by the check's identity
    for number, (rest, checks) in enumerate(lines):
        texts = [known.get(id(check)) or known.setdefault(id(check), to_json(check)) for check in checks]
        # Within a JSON string the quotes would be escaped, so this can only be the key.
        text = rest.replace('"checks": []', f'"checks": [{", ".join(texts)}]', 1)
        yield f",\n{text}" if number else text


def read_results(path: Path) -> list[Result]:
    try:
        data = json.loads(path.read_bytes())
        if not isinstance(data, dict) or type(data.get("format")) is not int:
            raise ValueError('it has no "format"')
        if data["format"] > FORMAT:
            raise UsageError(f"{path} comes from a newer highcard (format {data['format']}). Upgrade highcard.")
        return from_plain(list[Result], data.get("results"))
    except FileNotFoundError:
        raise UsageError(f"{path} does not exist. Run autograde first, or name the folder that it wrote.") from None
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from None
    except (ValueError, RecursionError) as error:
        raise UsageError(
            f"{path} is damaged ({error}). Restore it, or move it away and grade each download again."
        ) from None
