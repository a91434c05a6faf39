"""Which of a course's assignments students may see yet."""

from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from autograder.course.data_files import UNRELEASED
from autograder.course.load import Course
from autograder.course.settings import Rubric, opening_time, read_course_settings, read_toml, validate
from autograder.course.sources import RUBRIC
from autograder.model import Assignment


class Opened(NamedTuple):
    assignments: list[Assignment]
    held_back: dict[str, str]  # by name, until when


def open_assignments(path: Path) -> Opened:
    """One that is held back is not loaded, so it may be half written."""
    course = Course(path)
    reasons = {name: _until(course.path, name, folder) for name, folder in course.folders.items()}
    held_back = {name: reason for name, reason in reasons.items() if reason}
    return Opened([course.load(name) for name in course.folders if name not in held_back], held_back)


def note_release(assignment: Assignment) -> None:
    (assignment.folder / UNRELEASED).unlink(missing_ok=True)


def _until(course: Path, name: str, folder: Path) -> str:
    reasons = [f"you run `highcard release {name}`"] if (folder / UNRELEASED).exists() else []
    if (path := folder / RUBRIC).exists() and "opens" in (written := read_toml(path)):
        rubric = validate(path, {"opens": written["opens"]}, Rubric)
        opens = opening_time(path, rubric.opens, read_course_settings(course)[1])
        if opens and opens > datetime.now(UTC):
            reasons.append(f"a build on or after {opens:%Y-%m-%d %H:%M %Z}")
    return "until " + ", and until ".join(reasons) if reasons else ""
