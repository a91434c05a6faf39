"""The code that a student wrote, without the cells that they were given."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from autograder.intake import find_hand_ins, read_hand_in
from autograder.model import Assignment, Submission


class Code(NamedTuple):
    file: str
    cell: int
    text: str

    @property
    def place(self) -> str:
        return f"{self.file}, cell {self.cell}" if self.cell else self.file


class Program(NamedTuple):
    assignment: str
    student: str
    name: str
    code: tuple[Code, ...]
    authors: tuple[str, ...]  # work that has one of these in common is not a copy
    earlier: bool = False  # from `--against`
    reference: bool = False  # the course's own solution

    @property
    def label(self) -> str:
        return self.name if self.name and not self.earlier else self.student

    def shares_author(self, other: "Program") -> bool:
        return any(author in other.authors for author in self.authors)


def program_of(assignment: Assignment, submission: Submission, people: Sequence[str] = ()) -> Program:
    given = given_code(assignment)
    code = tuple(
        Code(file.name, cell.number, cell.text)
        for file in submission.files
        for cell in file.cells
        if cell.kind == "code" and cell.text.strip() not in given
    )
    # Gradescope gives each member of a group the group's one upload.
    is_shared = submission.lms == "Gradescope" and submission.time
    upload = [hashlib.sha256(ascii((str(submission.time), code)).encode()).hexdigest()] if is_shared else []
    return Program(assignment.name, submission.student, submission.name, code, (*people, *upload))


def earlier_programs(
    paths: Sequence[Path], course: Sequence[Assignment], out: Path, say: Callable[[str], None]
) -> Iterator[Program]:
    """Other years' work, which is read but never run. Each is named for its folder, as `2025/ada`."""
    by_name = {each.name: each for each in course}
    for path in paths:
        if not path.exists():
            say(f"{path} is no longer there, so the class was not compared with it.")
            continue
        folder = path.name if [other.name for other in paths].count(path.name) == 1 else path.as_posix()
        with find_hand_ins(path, course, skip=out) as hand_ins:
            for work in (work for hand_in in hand_ins for work in read_hand_in(hand_in, course) if work.files):
                program = program_of(by_name[work.assignment], replace(work, student=f"{folder}/{work.student}"))
                yield program._replace(earlier=True)


@lru_cache(maxsize=16)
def given_code(assignment: Assignment) -> frozenset[str]:
    cells = (cell for notebook in assignment.notebooks for cell in notebook.cells if cell.kind == "code")
    return frozenset(["", *(cell.text.strip() for cell in cells)])
