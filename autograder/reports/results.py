"""`results.json`: every Result of a run, for other programs and for our later commands."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path

from autograder.errors import UsageError
from autograder.model import Result
from autograder.storage import from_plain, to_json, write_atomically

FORMAT = 1


def write_results(path: Path, results: Iterable[Result], run: Mapping[str, str], notices: Iterable[str] = ()) -> None:
    """One result a line: it compares well, and a large class never stands in memory as plain data."""
    start = f'{{"format": {FORMAT}, "run": {json.dumps(dict(run))}, "notices": {json.dumps([*notices])}, "results": [\n'
    lines = ",\n".join(map(to_json, results))
    write_atomically(path, f"{start}{lines}\n]}}\n")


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
