"""Which files make up a course."""

import re
from pathlib import Path

from autograder.course.nbgrader import CONFIG
from autograder.model import Assignment

IMPORTED = re.compile(rb"(?:assignments|solutions)(?:\.| import )(\w+)|from \.\.(?: import )?(\w+)")


def files_in(folder: Path) -> list[Path]:
    """Without what editors and Python leave beside them."""
    found = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return [p for p in found if not any(step.startswith((".", "__pycache__")) for step in p.relative_to(folder).parts)]


def course_files(course: Path) -> list[Path]:
    """Every file of a highcard course's assignments and solutions."""
    return files_in(course / "assignments") + files_in(course / "solutions")


def files_behind(assignment: Assignment) -> list[Path]:
    """All that its tests can depend on, with the modules that assignments share, and any other that they import."""
    course = assignment.course
    if assignment.nbgrader_source:
        settings = (path for name in ("course.toml", CONFIG, "autotests.yml") for path in course.glob(name))
        return [*settings, *files_in(assignment.folder)]
    found = sorted([*course.glob("assignments/*.py"), *course.glob("solutions/*.py"), *course.glob("course.toml")])
    found += _files_of(course, assignment.name)
    seen = {assignment.name}
    for path in found:  # which grows as it is walked
        text = path.read_bytes() if path.suffix in (".py", ".ipynb") else b""
        names = {(absolute or relative).decode() for absolute, relative in IMPORTED.findall(text)} - seen
        found += [file for name in sorted(names) for file in _files_of(course, name)]
        seen |= names
    return found


def _files_of(course: Path, name: str) -> list[Path]:
    return files_in(course / "assignments" / name) + files_in(course / "solutions" / name)
