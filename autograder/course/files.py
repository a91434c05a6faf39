"""Which files make up a course."""

from pathlib import Path

from autograder.course.nbgrader import CONFIG
from autograder.model import Assignment


def files_in(folder: Path) -> list[Path]:
    """Without what editors and Python leave beside them."""
    found = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return [p for p in found if not any(step.startswith((".", "__pycache__")) for step in p.relative_to(folder).parts)]


def course_files(course: Path) -> list[Path]:
    """Every file of a highcard course's assignments and solutions."""
    return files_in(course / "assignments") + files_in(course / "solutions")


def files_behind(assignment: Assignment) -> list[Path]:
    """All that its tests can depend on, with the modules that assignments share."""
    course, own = assignment.course, files_in(assignment.folder)
    if assignment.nbgrader_source:
        return [*(path for name in ("course.toml", CONFIG, "autotests.yml") for path in course.glob(name)), *own]
    shared = sorted([*course.glob("assignments/*.py"), *course.glob("solutions/*.py"), *course.glob("course.toml")])
    return [*shared, *own, *files_in(course / "solutions" / assignment.name)]
