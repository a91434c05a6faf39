"""What intake needs to know of the course, worked out once a run."""

from collections.abc import Mapping
from dataclasses import astuple, dataclass
from functools import lru_cache
from pathlib import Path

from autograder.course.public import public_plan
from autograder.course.sources import assignment_folders
from autograder.kit.files.index import AssignmentIndex
from autograder.kit.files.names import key, split, squeezed
from autograder.model import Assignment, Limits


@dataclass(frozen=True, eq=False)
class CourseIndex:
    assignments: Mapping[str, Assignment]
    indexes: tuple[AssignmentIndex, ...]
    file_names: frozenset[str]  # name keys of every file that is asked for
    ours: frozenset[str]  # name keys of the Python files that are released beside the notebooks
    given: frozenset[Path]  # the other files that are released beside them
    others: frozenset[str]  # name keys of the course's assignments that are not being graded
    limits: Limits  # the most generous, since work must be opened to tell whose limits apply

    def titled(self, name: str) -> str:
        """The one assignment that a folder or an archive is named for, if there is one."""
        wanted = {key(name), squeezed(name)}
        # "hw-1" is no copy of "hw".
        exact = [index.name for index in self.indexes if squeezed(index.name) == squeezed(name)]
        found = exact or [index.name for index in self.indexes if wanted & index.titles]
        return found[0] if len(found) == 1 else ""

    def limit_for(self, file_name: str) -> int:
        """In MB. A notebook's size is mostly saved output, which is dropped."""
        is_notebook = "ipynb" in split(file_name)[1]
        return max(self.limits.file_mb, self.limits.submission_mb) if is_notebook else self.limits.file_mb


@lru_cache(maxsize=16)
def course_index(*assignments: Assignment) -> CourseIndex:
    indexes = tuple(AssignmentIndex(public_plan(assignment)) for assignment in assignments)
    graded = {assignment.name: assignment for assignment in assignments}
    folders = set(assignment_folders(assignments[0].course, assignments[0].nbgrader))
    return CourseIndex(
        graded,
        indexes,
        file_names=frozenset(name for index in indexes for name in index.file_names),
        ours=frozenset(squeezed(prefix + name) for name in {*graded, *folders} for prefix in ("highcard", "test")),
        given=frozenset(assignment.folder / path for assignment in assignments for path in assignment.files),
        others=frozenset(map(squeezed, folders - graded.keys())),
        limits=Limits(*map(max, zip(*(astuple(each.limits) for each in assignments), strict=True))),
    )
