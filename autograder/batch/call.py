"""What `autograde` was asked to do, and its record in the output folder, from which later commands repeat it."""

import hashlib
import json
import os
import shlex
import subprocess
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from autograder.batch.cache import files_behind
from autograder.batch.output import STATE
from autograder.errors import UsageError
from autograder.marks.by_hand import GRADEBOOK
from autograder.model import Assignment
from autograder.storage import write_atomically

RECORD = Path(STATE, "call.json")
DECISIONS = ("adjustments.csv", GRADEBOOK.as_posix())  # the files of an output folder that people change


@dataclass(frozen=True)
class Call:
    path: Path
    out: Path = Path("grades")
    assignment: str | None = None
    course: Path | None = None
    jobs: int | None = None
    require_sandbox: bool = False
    scheduler: str | None = None

    def command(self) -> str:
        """As it would be typed."""
        words = ["autograde", str(self.path), "--out", str(self.out)]
        words += ["--course", str(self.course)] if self.course else []
        words += ["--assignment", self.assignment] if self.assignment else []
        words += ["--require-sandbox"] if self.require_sandbox else []
        return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


class Run(NamedTuple):
    call: Call
    finished: bool
    digests: Mapping[str, str]  # see `input_digests`; version 0.1 recorded none


def remember_call(call: Call, digests: Mapping[str, str] | None = None) -> None:
    """The digests are given once the run has finished."""
    record = {**_as_stored(call), "finished": digests is not None, "digests": digests or {}}
    write_atomically(call.out / RECORD, json.dumps(record))


def last_run(out: Path) -> Run | None:
    try:
        saved = json.loads((out / RECORD).read_bytes())
        course = Path(saved["course"]) if saved["course"] else None
        call = Call(Path(saved["path"]), out, saved["assignment"], course, None, bool(saved.get("require_sandbox")))
        return Run(call, saved.get("finished", True), dict(saved.get("digests", {})))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (ValueError, KeyError, TypeError):
        raise UsageError(f"{out / RECORD} is damaged. Run autograde again, which rewrites it.") from None


def is_last_call(call: Call) -> bool:
    try:
        run = last_run(call.out)
    except UsageError:
        return False
    return run is not None and _as_stored(run.call) == _as_stored(call)


def input_digests(out: Path, course: Sequence[Assignment]) -> dict[str, str]:
    """Of each file of decisions, and of each assignment. They go by content, so they hold in a copy of the folder."""
    digests = {name: _digest([out / name]) for name in DECISIONS}
    return digests | {assignment.name: _digest(files_behind(assignment)) for assignment in course}


def _digest(paths: Iterable[Path]) -> str:
    return hashlib.sha256(b"\0".join(path.read_bytes() for path in paths if path.is_file())).hexdigest()


def _as_stored(call: Call) -> dict[str, Any]:
    paths = {"path": str(call.path.resolve()), "course": call.course and str(call.course.resolve())}
    return {**paths, "assignment": call.assignment, "require_sandbox": call.require_sandbox}
