"""What intake needs to know of the course, worked out once a run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from autograder.course.public import public_plan
from autograder.model import Assignment
from autograder.selection.index import AssignmentIndex
from autograder.selection.names import key, split, squeezed


class ReadLimits(NamedTuple):
    file_mb: int
    submission_mb: int
    archive_depth: int

    def for_file(self, name: str) -> int:
        """A notebook's size is mostly saved output, which is dropped."""
        return max(self.file_mb, self.submission_mb) if "ipynb" in split(name)[1] else self.file_mb


@dataclass(frozen=True, eq=False)
class Course:
    assignments: Mapping[str, Assignment]
    indexes: tuple[AssignmentIndex, ...]
    file_names: frozenset[str]  # name keys of every file that is asked for
    ours: frozenset[str]  # name keys of the Python files that are released beside the notebooks
    others: frozenset[str]  # name keys of the course's assignments that are not being graded
    limits: ReadLimits  # the most generous, since work must be opened to tell whose limits apply

    def titled(self, name: str) -> str:
        """The one assignment that a folder or an archive is named for, if there is one."""
        wanted = {key(name), squeezed(name)}
        found = [index.name for index in self.indexes if wanted & index.titles]
        return found[0] if len(found) == 1 else ""


def course_of(assignments: Sequence[Assignment]) -> Course:
    return _course(tuple(assignments))


def limits_of(assignment: Assignment) -> ReadLimits:
    return ReadLimits(assignment.limits.file_mb, assignment.limits.submission_mb, assignment.limits.archive_depth)


@lru_cache(maxsize=16)
def _course(assignments: tuple[Assignment, ...]) -> Course:
    indexes = tuple(AssignmentIndex(public_plan(assignment)) for assignment in assignments)
    graded = {assignment.name: assignment for assignment in assignments}
    folders = {folder.parent.name for each in assignments for folder in each.folder.parent.glob("*/rubric.toml")}
    return Course(
        graded,
        indexes,
        file_names=frozenset(name for index in indexes for name in index.file_names),
        ours=frozenset(squeezed(prefix + name) for name in {*graded, *folders} for prefix in ("highcard", "test")),
        others=frozenset(map(squeezed, folders - graded.keys())),
        limits=ReadLimits(*map(max, zip(*map(limits_of, assignments), strict=True))),
    )
