"""Findings kept by a digest of all that they depend on, so that unchanged work is not graded again."""

import contextlib
import hashlib
import json
import marshal
import sys
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

import autograder
from autograder.course.files import files_in
from autograder.model import Findings, Submission
from autograder.storage import from_plain, to_json, write_atomically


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
    def __init__(self, folder: Path, grader: str, digests: Mapping[str, str]) -> None:
        """`digests` has one for each assignment, by name."""
        self.folder, self.grader, self.digests = folder, grader, digests

    def key(self, submission: Submission, job: str = "") -> str:
        """`job` keeps the control apart from a copy of it, which is also timed for the leaderboard."""
        name, data = submission.assignment, [*map(tuple, submission.data)]
        files = [(file.name, file.module, [*map(tuple, file.cells)], file.ids, file.tags) for file in submission.files]
        facts = (self.grader, job, self.digests[name], name, files, data, sorted(submission.items.items()))
        return hashlib.sha256(marshal.dumps(facts, 2)).hexdigest()[:32]  # version 2 ignores object identity

    def get(self, key: str) -> Findings | None:
        with contextlib.suppress(OSError, ValueError):  # a damaged entry is only work to do again
            return from_plain(Findings, json.loads((self.folder / f"{key}.json").read_bytes()))
        return None

    def put(self, key: str, findings: Findings) -> None:
        if not any(check.state == "error" for check in findings.checks):
            write_atomically(self.folder / f"{key}.json", to_json(findings))
