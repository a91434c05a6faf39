"""Sets stock nbgrader up for a course. A course's `nbgrader_config.py` calls `configure`."""

import os
import shutil
import sysconfig
from pathlib import Path
from typing import Any

from nbgrader.converters import GenerateAssignment
from nbgrader.preprocessors import NbGraderPreprocessor

from autograder.course.load import Course, load_assignment, source_cells
from autograder.course.notebooks import blank_header
from autograder.course.release_mark import release_mark
from autograder.kit.files.documents import RELEASE_KEY
from autograder.release.bundle import student_files


class AddHelper(NbGraderPreprocessor):  # type: ignore[misc]
    """Writes what the rubric says into the notebook, empties its header, and puts the helper file beside it."""

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        assignment = load_assignment(Path(os.environ["HIGHCARD_COURSE"]), resources["nbgrader"]["assignment"])
        for cell, filled in zip(nb.cells, source_cells(assignment)[resources["nbgrader"]["notebook"]], strict=True):
            cell.source = filled.source if cell.cell_type == "code" else blank_header(filled.source)
            if filled.points is not None and float(filled.points) != float(cell.metadata.nbgrader.points):
                cell.metadata.nbgrader.points = float(filled.points)
        nb.metadata[RELEASE_KEY] = release_mark(assignment)
        resources["outputs"] = {name: text.encode() for name, text in student_files(assignment).items()}
        return nb, resources


def configure(config: Any, course: str | Path) -> None:
    course = Path(course).resolve()
    os.environ["HIGHCARD_COURSE"] = str(course)  # kernels inherit it
    # nbgrader runs `alembic` by name to make a gradebook, which fails in an environment that is not activated.
    if not shutil.which("alembic"):
        os.environ["PATH"] = os.pathsep.join([os.environ.get("PATH", os.defpath), sysconfig.get_path("scripts")])
    private = set()
    loaded, drafts = Course(course).load_each()  # one that does not load stops only its own release
    assignments = list(loaded.values())
    released = {file for assignment in assignments for file in assignment.files}
    for draft in drafts.values():
        private |= {path.name for path in draft.outline.folder.iterdir() if path.suffix != ".ipynb"} - released
    for assignment in assignments:
        public = {f"{assignment.helper}.py", *assignment.files}
        private |= {path.name for path in assignment.folder.iterdir() if path.suffix != ".ipynb"} - public
    config.CourseDirectory.root = str(course)
    config.CourseDirectory.source_directory = "assignments"
    # nbgrader would otherwise copy every one of these into the release.
    config.CourseDirectory.ignore = [".ipynb_checkpoints", "*.pyc", "__pycache__", "feedback", *sorted(private)]
    config.GenerateAssignment.preprocessors = [AddHelper, *GenerateAssignment.class_traits()["preprocessors"].default()]
    config.Execute.timeout = 60 + max(assignment.limits.check_seconds for assignment in assignments)
