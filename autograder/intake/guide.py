"""What intake needs to know of an assignment, worked out once a run."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from autograder.course.model import Assignment, Part
from autograder.intake.names import key, squeezed


class ReadLimits(NamedTuple):
    file_mb: int
    submission_mb: int
    archive_depth: int


@dataclass(frozen=True, eq=False)
class Guide:
    assignment: Assignment
    limits: ReadLimits
    functions: frozenset[str]  # required functions, without the games' entry points, which any program may have
    entry_points: frozenset[str]
    titles: frozenset[str]  # name keys of the assignment and its archive
    code_names: frozenset[str]  # name keys of the files that hold code
    text_names: frozenset[str]
    telling_names: frozenset[str]  # the code names that point to this assignment: a part's own may be any word
    released: dict[str, str]  # the text of each released cell -> its kind
    tests: frozenset[str]  # the ids and the texts of the test cells
    answers: frozenset[str]  # the ids of the answer cells in notebooks of code
    marks: frozenset[str]  # the ids and the texts that a copy of the release carries

    @property
    def name(self) -> str:
        return self.assignment.name

    def is_foreign(self, code: str) -> bool:
        """Does this code load the helper file of some other assignment?"""
        helpers = re.findall(r"(?:from|import) (highcard_\w+)", code)
        return bool(helpers) and self.assignment.helper not in helpers


@dataclass(frozen=True, eq=False)
class Course:
    guides: tuple[Guide, ...]
    file_names: frozenset[str]  # name keys of every file that is asked for
    ours: frozenset[str]  # name keys of the Python files that are released beside the notebooks
    others: frozenset[str]  # name keys of the course's assignments that are not being graded
    limits: ReadLimits  # the most generous, since work must be opened to tell whose limits apply

    def titled(self, name: str) -> str:
        """The one assignment that a folder or an archive is named for, if there is one."""
        wanted = {key(name), squeezed(name)}
        found = [guide.name for guide in self.guides if wanted & guide.titles]
        return found[0] if len(found) == 1 else ""


def course_of(assignments: Sequence[Assignment]) -> Course:
    return _course(tuple(assignments))


def part_names(part: Part) -> set[str]:
    return {squeezed(name) for name in (part.name, *(part.functions if part.kind == "function" else ()))}


@lru_cache(maxsize=16)
def _course(assignments: tuple[Assignment, ...]) -> Course:
    guides = tuple(map(_guide, assignments))
    graded = {assignment.name for assignment in assignments}
    folders = {folder.parent.name for each in assignments for folder in each.folder.parent.glob("*/rubric.toml")}
    return Course(
        guides,
        file_names=frozenset(name for guide in guides for name in guide.code_names | guide.text_names),
        ours=frozenset(squeezed(prefix + name) for name in graded | folders for prefix in ("highcard", "test")),
        others=frozenset(map(squeezed, folders - graded)),
        limits=ReadLimits(*map(max, zip(*(guide.limits for guide in guides), strict=True))),
    )


def _guide(assignment: Assignment) -> Guide:
    def functions(kind: str) -> frozenset[str]:
        return frozenset(name for part in assignment.parts if part.kind == kind for name in part.functions)

    def file_names(parts: list[Part]) -> frozenset[str]:
        return frozenset(name for part in parts for name in (*part_names(part), squeezed(part.notebook)))

    code = [part for part in assignment.parts if part.kind != "text"]
    code_notebooks = [book for book in assignment.notebooks if any(part.notebook == book.name for part in code)]
    released = {cell.text.strip(): cell.kind for book in assignment.notebooks for cell in book.cells}
    test_ids = {id for book in assignment.notebooks for id in book.test_ids}
    test_texts = {check.visible.strip() for check in assignment.checks if not check.manual}
    answer_ids = {id for book in assignment.notebooks for id in book.answer_ids}
    return Guide(
        assignment,
        ReadLimits(assignment.limits.file_mb, assignment.limits.submission_mb, assignment.limits.archive_depth),
        functions("function"),
        functions("game"),
        titles=frozenset({squeezed(assignment.name), key(assignment.zip_name)}),
        code_names=file_names(code),
        text_names=file_names([part for part in assignment.parts if part.kind == "text"]),
        telling_names=frozenset(map(squeezed, functions("function") | {part.notebook for part in code})),
        released=released,
        tests=frozenset(test_ids | test_texts) - {""},
        answers=frozenset(id for book in code_notebooks for id in book.answer_ids),
        marks=frozenset(test_ids | answer_ids | released.keys()) - {""},
    )
