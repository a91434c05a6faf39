"""An assignment's data files: those that students get, and those in `hidden/`, which only the grader has."""

import re
from dataclasses import replace
from fnmatch import fnmatch
from pathlib import Path, PurePath

from autograder.course.game_rules import SCHEMA
from autograder.course.settings import Rubric, refuse
from autograder.course.sources import RUBRIC, Cells
from autograder.kit.records.source import DataFile
from autograder.model import Assignment

HIDDEN = "hidden"
UNRELEASED = ".unreleased"  # lies in the folder of a new assignment until its first release
SETTINGS = (RUBRIC, SCHEMA, UNRELEASED, "equivalent.toml", "handbook.json", "__init__.py")
NAMES_THE_FOLDER = re.compile(rf"""(?i)["'/]{HIDDEN}["'/\\]|\b(?:from|import) {HIDDEN}\b""")


def with_data_files(assignment: Assignment, rubric: Rubric, cells: Cells) -> Assignment:
    """Unless the rubric lists them, they are those that nbgrader would copy over a student's own."""
    folder = assignment.folder
    code = "\n".join(cell.source for found in cells.values() for cell in found if cell.kind == "code")
    paths = [path for path in _candidates(assignment, code) if not _is_imported_by_checks(path, assignment, code)]
    if rubric.files is None and not rubric.lists_items:
        files = [path for path in paths if not is_hidden(path)]
    else:
        files = [_listed(folder, name) for name in rubric.files or ()]
    modules = (folder / path for path in (*files, f"{assignment.helper}.py") if path.endswith(".py"))
    code += "".join(path.read_text("utf-8", "replace") for path in modules if path.is_file())
    # A test opens "hidden/words.txt", as it must in the instructor's own notebook, or else just "words.txt".
    in_folder = bool(NAMES_THE_FOLDER.search(code))
    hidden = [(path, path if in_folder else _without_hidden(path)) for path in paths if is_hidden(path)]
    return replace(assignment, files=tuple(files), hidden_files=tuple(hidden))


def read_data_files(assignment: Assignment) -> list[DataFile]:
    """As they lie beside the code that is graded."""
    sources = {path: path for path in assignment.files} | {place: path for path, place in assignment.hidden_files}
    return [DataFile(place, (assignment.folder / path).read_bytes()) for place, path in sources.items()]


def starter_files(assignment: Assignment) -> list[str]:
    """Those that students get and then make their own, by nbgrader's `exclude_overwriting`."""
    theirs = dict(assignment.nbgrader.exclude_overwriting).get(assignment.name, ())
    return [path for path in theirs if (assignment.folder / path).is_file() and not is_hidden(path)]


def _candidates(assignment: Assignment, code: str) -> list[str]:
    folder, ignored = assignment.folder, [*assignment.nbgrader.ignore, "*.ipynb"]
    others = {*SETTINGS, f"{assignment.helper}.py", f"{assignment.race}.py", *starter_files(assignment)}
    if assignment.helper in code:  # the instructor's own trial of hand_in() leaves the solution in it
        others.add(assignment.zip_name)
    paths = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    kept = (path for path in paths if not any(fnmatch(step, each) for step in path.parts for each in ignored))
    return [path.as_posix() for path in kept if path.as_posix() not in others]


def _listed(folder: Path, name: str) -> str:
    if is_hidden(name):
        refuse(folder / RUBRIC, "files", f"{name} is in {HIDDEN}/, which students never get")
    if not (folder / name).is_file() or ".." in PurePath(name).parts or PurePath(name).is_absolute():
        refuse(folder / RUBRIC, "files", f"there is no {name} in {folder}")
    return PurePath(name).as_posix()


def _is_imported_by_checks(path: str, assignment: Assignment, code: str) -> bool:
    """As `assignments.NAME.cases` is: it is part of the hidden tests."""
    module = re.escape(PurePath(path).stem)
    return path.endswith(".py") and bool(
        re.search(rf"\bassignments\.{re.escape(assignment.name)}\b.*\b{module}\b", code)
    )


def is_hidden(path: str) -> bool:
    return HIDDEN in map(str.casefold, PurePath(path).parts[:-1])


def _without_hidden(path: str) -> str:
    *folders, name = path.split("/")
    return "/".join([*(each for each in folders if each.casefold() != HIDDEN), name])
