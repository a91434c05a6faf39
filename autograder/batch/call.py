"""What `autograde` was asked to do, and its record in the output folder, from which later commands repeat it."""

import contextlib
import hashlib
import json
import os
import shlex
import subprocess
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from autograder.batch.cache import digest
from autograder.batch.output import STATE
from autograder.course.files import files_behind
from autograder.errors import UsageError
from autograder.marks.by_hand import GRADEBOOK
from autograder.marks.mark_sheets import MARKS, sheets_in
from autograder.marks.people import ROSTER
from autograder.model import Assignment
from autograder.storage import from_plain, to_json, write_atomically

RECORD = Path(STATE, "call.json")
DECISIONS = ("adjustments.csv", GRADEBOOK.as_posix(), MARKS, ROSTER)  # what people change in an output folder


@dataclass(frozen=True)
class Call:
    path: Path
    out: Path = Path("grades")
    assignment: str | None = None
    course: Path | None = None
    jobs: int | None = None
    require_sandbox: bool = False
    scheduler: str | None = None
    add: bool = False
    times: tuple[Path, ...] = ()
    against: tuple[Path, ...] = ()

    def command(self) -> str:
        """As it would be typed."""
        words = ["autograde", str(self.path), "--out", str(self.out)]
        words += ["--course", str(self.course)] if self.course else []
        words += ["--assignment", self.assignment] if self.assignment else []
        words += ["--require-sandbox"] if self.require_sandbox else []
        words += ["--add"] if self.add else []
        words += [word for path in self.times for word in ("--times", str(path))]
        words += [word for path in self.against for word in ("--against", str(path))]
        return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)

    def to_repeat(self) -> Self:
        """As a later command makes it: from any working folder, and on this machine."""
        course = self.course and self.course.resolve()
        times, against = (tuple(path.resolve() for path in paths) for paths in (self.times, self.against))
        resolved = replace(self, path=self.path.resolve(), course=course, times=times, against=against)
        return replace(resolved, jobs=None, scheduler=None)


@dataclass(frozen=True)
class Run:
    """The defaults are for a record of version 0.1, which holds the call alone."""

    call: Call
    finished: bool = True
    digests: Mapping[str, str] = field(default_factory=dict)  # see `input_digests`
    signature: str = ""  # of the grader and the output; empty if the run should be made again
    source: str = ""  # see `source_signature`

    def save(self) -> None:
        record = json.loads(to_json(self))
        write_atomically(self.call.out / RECORD, json.dumps(record.pop("call") | record))


def last_run(out: Path) -> Run | None:
    try:
        saved = json.loads((out / RECORD).read_bytes())
        return from_plain(Run, saved | {"call": saved | {"out": out}})  # the folder may have moved
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (ValueError, TypeError):
        raise UsageError(f"{out / RECORD} is damaged. Run autograde again, which rewrites it.") from None


def input_digests(out: Path, course: Sequence[Assignment]) -> dict[str, str]:
    """By name, one for each file of decisions and one for each assignment."""
    files = {name: sheets_in(out) if name == MARKS else [out / name] for name in DECISIONS}
    digests = {name: digest(filter(Path.is_file, paths), out) for name, paths in files.items()}
    return digests | {each.name: digest(files_behind(each), each.course) for each in course}


def source_signature(call: Call) -> str:
    return signature([call.path, *call.times], "", skip=call.out.resolve())


def signature(paths: Iterable[Path], prefix: str, skip: Path | None = None) -> str:
    """A digest of `prefix` and of the files' sizes and times, where they are too many to read.

    Any write to a file moves its change time, even one that puts the modification time back.
    """
    total = hashlib.sha256(prefix.encode())
    for top in (path.resolve() for path in paths):
        found = [str(top)] if not top.is_dir() else []
        for folder, folders, files in os.walk(top):
            folders[:] = sorted(name for name in folders if skip is None or Path(folder, name) != skip)
            links = [name for name in folders if os.path.islink(os.path.join(folder, name))]
            found += [os.path.join(folder, name) for name in sorted(files + links)]
            total.update(os.fsencode(folder) + (os.urandom(8) if links else b""))  # what a link leads to is unseen
        for path in found:
            with contextlib.suppress(OSError):
                facts = os.stat(path)
                total.update(repr((path, facts.st_size, facts.st_mtime_ns, facts.st_ctime_ns, facts.st_ino)).encode())
    return total.hexdigest()
