"""Finds a course's assignments, and reads the cells of their source notebooks as they are saved."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from autograder.course.config import source_folders
from autograder.course.notebooks import SourceCell, read_cells, read_metadata
from autograder.errors import UsageError
from autograder.kit.records.source import shared_id
from autograder.model import NbgraderSettings

RUBRIC = "rubric.toml"
# In a master notebook, of any version of that format, or in one that was made from it.
OTTER = re.compile(r"(?m)^[# ]*(?:ASSIGNMENT CONFIG|BEGIN ASSIGNMENT|BEGIN QUESTION)\s*$|^\s*(?:import|from) otter\b")

Cells = dict[str, list[SourceCell]]  # by notebook


def assignment_folders(course: Path, config: NbgraderSettings) -> dict[str, Path]:
    """By name, those in `assignments/` and those where nbgrader looks. Of two with one name, a rubric decides."""
    with_notebooks = {path.parent.name: path.parent for path in course.glob("assignments/[!.]*/[!.]*.ipynb")}
    with_rubric = {path.parent.name: path.parent for path in course.glob(f"assignments/*/{RUBRIC}")}
    return dict(sorted((with_notebooks | source_folders(course, config) | with_rubric).items()))


def notebooks_in(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!.]*.ipynb"))


def read_notebooks(course: Path, folder: Path, names: Iterable[str], config: NbgraderSettings) -> Cells:
    """Marks are kept by a cell's id, so one that two notebooks share gets its notebook's name in front."""
    header, footer = (read_cells(course / path, config) if path else [] for path in (config.header, config.footer))
    cells = {name: [*header, *read_cells(folder / f"{name}.ipynb", config), *footer] for name in names}
    for found in cells.values():
        first: dict[str, SourceCell] = {}
        for cell in found:
            if cell.id and first.setdefault(cell.id, cell) is not cell:
                raise UsageError(f"{cell.where}: grade_id: {cell.id!r} is also used in {first[cell.id].where}")
    counts = Counter(cell.id for found in cells.values() for cell in found if cell.id)
    return {
        name: [replace(cell, id=shared_id(name, cell.id)) if counts[cell.id] > 1 else cell for cell in found]
        for name, found in cells.items()
    }


def autotest_templates(course: Path, folder: Path, config: NbgraderSettings) -> Path:
    """The assignment's own file of them, or else the course's. It may not exist."""
    own = folder / config.autotest_file
    return own if own.is_file() else course / config.autotest_file


def refuse_ungradable(course: Path, folder: Path, cells: Cells, config: NbgraderSettings) -> None:
    for notebook, found in cells.items():
        _refuse_other_formats(folder / f"{notebook}.ipynb", found)
        for cell in found:
            if cell.has_autotests(config) and not autotest_templates(course, folder, config).is_file():
                raise UsageError(f"{cell.where}: AUTOTEST needs {config.autotest_file} in its folder or the course's")


def _refuse_other_formats(path: Path, cells: list[SourceCell]) -> None:
    metadata = read_metadata(path)
    language = str(metadata.get("kernelspec", {}).get("language", "python"))
    if language.lower() != "python":
        raise UsageError(f"{path}: its language is {language}, and only Python can be graded")
    is_graded = any(cell.points is not None for cell in cells)
    if not is_graded and ("otter" in metadata or any(OTTER.search(cell.source) for cell in cells)):
        raise UsageError(f"{path}: it is written for Otter, and only nbgrader's cells can be graded")
