"""Findings and other records, kept by a digest of all that they depend on, so that nothing is done twice."""

import contextlib
import hashlib
import json
import marshal
import os
import sys
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import autograder
from autograder.course.files import files_in, packed_digest
from autograder.model import Assignment, Findings, Submission
from autograder.storage import from_plain, to_json, write_atomically

T = TypeVar("T")
Stamp = tuple[int, ...]


def stamp(folder: Path, name: str) -> Stamp:
    """As Git's index has it: any edit or replacement of the file changes this. Empty if there is no file."""
    try:
        facts = os.stat(f"{folder}/{name}")
    except OSError:
        return ()
    return facts.st_size, facts.st_mtime_ns, facts.st_ctime_ns, facts.st_ino


def digest(paths: Iterable[Path], root: Path) -> str:
    """Of the files' contents and their names within `root`, so it holds for a copy of that folder."""
    total = hashlib.sha256()
    for path in paths:
        content = path.read_bytes()
        total.update(f"{path.relative_to(root).as_posix()} {len(content)}\n".encode() + content)
    return total.hexdigest()


@cache
def kit_digest() -> str:
    kit = Path(autograder.__file__).parent
    return digest(files_in(kit), kit)


def grader_version(protections: str, environment: str) -> str:
    """Both are the workers', which may be on other machines."""
    return f"{kit_digest()} {environment} {protections}"


def environment() -> str:
    """This Python, and the libraries that student code can import from it."""
    folders = [Path(entry) for entry in sys.path if entry.endswith("-packages")]
    libraries = sorted(path.name for folder in folders for path in folder.glob("*-info"))
    return f"Python {sys.version_info[0]}.{sys.version_info[1]} {hashlib.sha256(repr(libraries).encode()).hexdigest()}"


class Cache:
    def __init__(self, folder: Path, grader: str, assignments: Sequence[Assignment]) -> None:
        self.folder, self.grader = folder, grader
        self.digests = {each.name: packed_digest(each) for each in assignments}
        self._courses = {each.name: each.course_name for each in assignments}  # it may be just a folder's name

    def key(self, submission: Submission, job: str = "") -> str:
        """Of its findings. `job` keeps the control apart from a copy of it, which is also timed for the leaderboard."""
        name, data = submission.assignment, [*map(tuple, submission.data)]
        files = [(file.name, file.module, [*map(tuple, file.cells)], file.ids, file.tags) for file in submission.files]
        return _key((self.grader, job, self.digests[name], name, files, data, sorted(submission.items.items())))

    def key_of(self, assignment: str, facts: object) -> str:
        """Of whatever is made from that plain data and the assignment alone."""
        return _key((self.grader, assignment, self.digests.get(assignment), self._courses.get(assignment), facts))

    def get(self, key: str) -> Findings | None:
        return _read(self.folder / f"{key}.json", Findings)

    def put(self, key: str, findings: Findings) -> None:
        if is_final(findings):
            write_atomically(self.folder / f"{key}.json", to_json(findings))

    def read(self, folder: str, assignment: str, kind: type[T]) -> T | None:
        """The assignment's one record in that folder."""
        return _read(self.folder / folder / _key(assignment), kind)

    def write(self, folder: str, assignment: str, record: object) -> None:
        write_atomically(self.folder / folder / _key(assignment), to_json(record))


def is_final(findings: Findings) -> bool:
    """A check that could not be run is tried again in every run."""
    return not any(check.state == "error" for check in findings.checks)


def _key(facts: Any) -> str:
    return hashlib.sha256(marshal.dumps(facts, 2)).hexdigest()[:32]  # version 2 ignores object identity


def _read(path: Path, kind: type[T]) -> T | None:
    with contextlib.suppress(OSError, ValueError):  # a damaged entry is only work to do again
        return from_plain(kind, json.loads(path.read_bytes()))
    return None
