"""Which course a command works on, when `--course` does not say."""

import os
from pathlib import Path

from autograder.course.config import read_config, source_folders
from autograder.course.config_files import CONFIG
from autograder.course.load import BUILT_IN
from autograder.course.originals import is_behind
from autograder.errors import UsageError
from autograder.model import Assignment

SETTINGS = "course.toml"
SOURCES = {"assignments": "*/rubric.toml", "source": "*/*.ipynb"}


def choose_course(given: Path | None, remembered: Path | None, work: Path | None = None) -> Path:
    """The current folder, else the course that the output folder remembers, else the built-in one.

    `work` is what is being graded. A course's files are run, so a student's folder must never pass for one.
    """
    if given:
        return given.resolve()
    here = Path.cwd().resolve()
    # A checkout of highcard is the built-in course too, and people keep their own inside it.
    if here != BUILT_IN and not _is_graded(here, work) and is_course(here):
        return here
    if remembered and not is_still_course(remembered):
        raise UsageError(f"The output folder's course is no longer at {remembered}. Name its new place with --course.")
    above = (folder for folder in here.parents if (folder / SETTINGS).is_file() and not work)  # it may be a student's
    return remembered or next(above, BUILT_IN)


def is_course(folder: Path) -> bool:
    if (folder / SETTINGS).is_file() or any(any((folder / name).glob(files)) for name, files in SOURCES.items()):
        return True
    if any(b"BEGIN SOLUTION" in path.read_bytes() for path in folder.glob("assignments/*/*.ipynb") if path.is_file()):
        return True  # students keep their work in folders of that name too
    return (folder / CONFIG).is_file() and bool(source_folders(folder, read_config(folder)))


def is_still_course(folder: Path) -> bool:
    """One that was named once need not look like a course: its layout may be set in Jupyter's config folder."""
    return is_course(folder) or bool(source_folders(folder, read_config(folder)))


def _is_graded(folder: Path, work: Path | None) -> bool:
    """Does the folder lie within the work, or is the work one of its own notebooks or sources?"""
    if work is None:
        return False
    work = work.resolve()
    is_own_file = work.parent == folder and work.suffix.lower() in (".ipynb", ".py")
    return folder.is_relative_to(work) or is_own_file or any(work.is_relative_to(folder / name) for name in SOURCES)


def course_line(assignment: Assignment) -> str:
    """What every command says first."""
    if assignment.course != BUILT_IN:
        line = f"Course: {assignment.course_name}, in {shown(assignment.course)}"
        return f"{line} (due for `highcard upgrade`)" if _has_old_built_in_files(assignment.course) else line
    others = [shown(path.parent) for pattern in (SETTINGS, f"*/{SETTINGS}") for path in sorted(Path().glob(pattern))]
    return "Course: the built-in one" + (f". For your own, add --course {others[0]}" if others else "")


def _has_old_built_in_files(course: Path) -> bool:
    helpers = (path.relative_to(BUILT_IN) for path in BUILT_IN.glob("assignments/*/highcard_*.py"))
    return any((course / helper).is_file() for helper in helpers) and is_behind(course)


def shown(path: Path) -> str:
    """From the current folder, if it is within that."""
    path, here = path.resolve(), Path.cwd().resolve()
    return os.path.relpath(path, here) if path.is_relative_to(here) and path != here else str(path)
