"""Findings kept by a digest of all that they depend on, so that unchanged work is not graded again."""

import contextlib
import hashlib
import json
import marshal
import sys
from collections.abc import Iterable, Sequence
from importlib.metadata import version
from pathlib import Path

import autograder
from autograder.course.model import Assignment
from autograder.grading.model import Findings
from autograder.intake.model import Submission
from autograder.storage import from_plain, to_plain, write_atomically


def digest_of_folders(folders: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for folder in folders:
        for path in sorted(folder.rglob("*")):
            name = path.relative_to(folder)
            if path.is_file() and not any(part.startswith((".", "__pycache__")) for part in name.parts):
                digest.update(f"{name.as_posix()} {path.stat().st_size}\n".encode() + path.read_bytes())
    return digest.hexdigest()


def kit_digest() -> str:
    return digest_of_folders([Path(autograder.__file__).parent])


class Cache:
    def __init__(self, folder: Path, assignments: Sequence[Assignment], protections: str) -> None:
        self.folder = folder
        self.assignments = {assignment.name: assignment for assignment in assignments}
        self.grader = f"{kit_digest()} {sys.version_info[:2]} {version('ruff')} {protections}"
        self.courses: dict[str, str] = {}

    def key(self, submission: Submission) -> str:
        name = submission.assignment
        if name not in self.courses:
            course = self.assignments[name].course
            shared = sorted(path.read_bytes() for path in (course / "assignments").glob("*.py"))
            own = digest_of_folders([self.assignments[name].folder, course / "solutions" / name])
            self.courses[name] = hashlib.sha256(b"".join([own.encode(), *shared])).hexdigest()
        files = [(file.name, file.module, [tuple(cell) for cell in file.cells]) for file in submission.files]
        facts = (self.grader, self.courses[name], name, files, sorted(submission.parts.items()))
        return hashlib.sha256(marshal.dumps(facts, 2)).hexdigest()[:32]  # version 2 ignores object identity

    def get(self, key: str) -> Findings | None:
        with contextlib.suppress(OSError, ValueError):  # a damaged entry is only work to do again
            return from_plain(Findings, json.loads((self.folder / f"{key}.json").read_bytes()))
        return None

    def put(self, key: str, findings: Findings) -> None:
        if not any(check.state == "error" for check in findings.checks):
            write_atomically(self.folder / f"{key}.json", json.dumps(to_plain(findings)))
