"""Sets stock nbgrader up for a course. A course's `nbgrader_config.py` calls `configure`."""

import glob
import os
import shutil
import sysconfig
from pathlib import Path
from typing import Any

import nbformat
from nbgrader.converters import GenerateAssignment
from nbgrader.preprocessors import IncludeHeaderFooter, NbGraderPreprocessor

from autograder.course.data_files import HIDDEN
from autograder.course.load import Course, load_assignment, source_cells
from autograder.course.notebooks import blank_header
from autograder.model import Assignment
from autograder.release.bundle import files_beside
from autograder.release.notebooks import write_in_rubric


class AddHelper(NbGraderPreprocessor):  # type: ignore[misc]
    """Writes what the rubric says into the notebook, empties its header, and puts the helper file beside it."""

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        names = resources["nbgrader"]
        assignment = load_assignment(Path(os.environ["HIGHCARD_COURSE"]), names["assignment"])
        resources["outputs"] = {k: v for k, v in files_beside(assignment).items() if k not in assignment.files}
        cells = source_cells(assignment)[names["notebook"]]
        write_in_rubric(nb, cells, assignment)
        for saved, cell in zip(nb.cells, cells, strict=True):
            saved["source"] = cell.source if cell.kind == "code" else blank_header(cell.source)
        return nbformat.from_dict(nb), resources  # type: ignore[no-untyped-call]


def _preprocessors() -> list[type]:
    """nbgrader's own for a release, with ours once the notebook has all of its cells."""
    steps: list[type] = GenerateAssignment.class_traits()["preprocessors"].default()
    place = steps.index(IncludeHeaderFooter) + 1
    return [*steps[:place], AddHelper, *steps[place:]]


def configure(config: Any, course: str | Path) -> None:
    course = Path(course).resolve()
    os.environ["HIGHCARD_COURSE"] = str(course)  # kernels inherit it
    # nbgrader runs `alembic` by name to make a gradebook, which fails in an environment that is not activated.
    if not shutil.which("alembic"):
        os.environ["PATH"] = os.pathsep.join([os.environ.get("PATH", os.defpath), sysconfig.get_path("scripts")])
    loaded, drafts = Course(course).load_each()  # one that does not load stops only its own release
    assignments = list(loaded.values())
    released = {name for each in assignments for name in _public_names(each)}
    private = {name for draft in drafts.values() for name in _names_in(draft.outline.folder)} - released
    private |= {name for each in assignments for name in _names_in(each.folder) - _public_names(each)}
    config.CourseDirectory.root = str(course)
    config.CourseDirectory.source_directory = "assignments"
    # nbgrader would otherwise copy every one of these into the release.
    ignored = [".ipynb_checkpoints", "*.pyc", "__pycache__", "feedback", HIDDEN]
    config.CourseDirectory.ignore = [*ignored, *map(glob.escape, sorted(private))]
    config.GenerateAssignment.preprocessors = _preprocessors()
    config.Execute.timeout = 60 + max(assignment.limits.check_seconds for assignment in assignments)


def _names_in(folder: Path) -> set[str]:
    return {path.name for path in folder.iterdir() if path.suffix != ".ipynb"}


def _public_names(assignment: Assignment) -> set[str]:
    return {f"{assignment.helper}.py", *(path.partition("/")[0] for path in assignment.files)}
