"""Builds each Assignment of an ordinary nbgrader course. Every notebook is a part, and its cells give the points."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from datetime import datetime
from decimal import Decimal
from fnmatch import fnmatch
from pathlib import Path
from typing import Annotated

from pydantic import Strict

from autograder.course.notebooks import SourceCell, read_cells, read_metadata, released_notebook
from autograder.course.settings import Names, due_time, forbidden_names, read_course_settings, read_settings, refuse
from autograder.errors import UsageError
from autograder.model import Amount, Assignment, Deductions, Limit, Limits, NbgraderSettings, Part

RUBRIC = "rubric.toml"
# In a master notebook, of any version of that format, or in one that was made from it.
OTTER = re.compile(r"(?m)^[# ]*(?:ASSIGNMENT CONFIG|BEGIN ASSIGNMENT|BEGIN QUESTION)\s*$|^\s*(?:import|from) otter\b")


@dataclass(frozen=True)
class NoDeductions(Deductions):
    style: Amount = Decimal(0)
    zip: Amount = Decimal(0)
    loop_percent: Amount = Decimal(0)


@dataclass(frozen=True)
class CellLimits(Limits):
    check_seconds: Limit = 0  # nbgrader's own timeout, unless this is set
    memory_mb: Limit = 2048


@dataclass(frozen=True)
class NotebookItem:
    forbid: Names = ()


@dataclass(frozen=True)
class OptionalRubric:
    title: str = ""
    due: Annotated[datetime, Strict()] | None = None
    deductions: NoDeductions = NoDeductions()
    limits: CellLimits = CellLimits()
    items: dict[str, NotebookItem] = field(default_factory=dict)


def load_assignment(course: Path, name: str, folder: Path, config: NbgraderSettings) -> Assignment:
    path = folder / RUBRIC
    rubric = read_settings(path, OptionalRubric) if path.exists() else OptionalRubric()
    settings, zone = read_course_settings(course)
    cells, seconds = source_cells(course, folder, config), rubric.limits.check_seconds or config.timeout
    for notebook, found in cells.items():
        _refuse_other_formats(folder / f"{notebook}.ipynb", found)
        for cell in found:
            if cell.has_autotests(config) and not autotest_templates(course, folder, config).is_file():
                raise UsageError(f"{cell.where}: AUTOTEST needs {config.autotest_file} in its folder or the course's")
    if unknown := rubric.items.keys() - cells.keys():
        refuse(path, f"items.{min(unknown)}", f"an item is a notebook's name, one of {', '.join(cells)}")
    parts = []
    for notebook, found in cells.items():
        checks = tuple(cell.as_check(f"{notebook}: {cell.id}", notebook) for cell in found if cell.points is not None)
        points = sum((check.points for check in checks), Decimal(0))
        forbid = forbidden_names(path, notebook, rubric.items.get(notebook, NotebookItem()).forbid)
        parts.append(Part(notebook, notebook, "notebook", (), (), points, seconds, checks, forbid=forbid))
    return Assignment(
        name=name,
        title=rubric.title.strip() or name,
        course_name=settings.name.strip() or config.course_id or course.name,
        course=course,
        zip_name=f"{name}.zip",
        parts=tuple(parts),
        notebooks=tuple(released_notebook(notebook, found) for notebook, found in cells.items()),
        deductions=rubric.deductions,
        limits=replace(rubric.limits, check_seconds=seconds),
        due=due_time(path, rubric.due, zone, rubric.deductions),
        timezone=zone,
        files=_other_files(name, folder, config),
        nbgrader_source=folder,
        slip_days=settings.slip_days,
        nbgrader=config,
    )


def source_cells(course: Path, folder: Path, config: NbgraderSettings) -> dict[str, list[SourceCell]]:
    """By notebook. Marks are kept by a cell's id, so one that two notebooks share gets its notebook's name in front."""
    header, footer = (read_cells(course / path, config) if path else [] for path in (config.header, config.footer))
    cells = {path.stem: [*header, *read_cells(path, config), *footer] for path in notebooks_in(folder)}
    for found in cells.values():
        seen = set()
        for cell in found:
            if cell.id and cell.id in seen:
                raise UsageError(f"{cell.where}: grade_id: {cell.id!r} is used twice in the notebook")
            seen.add(cell.id)
    counts = Counter(cell.id for found in cells.values() for cell in found if cell.id)
    return {
        name: [replace(cell, id=shared_id(name, cell.id)) if counts[cell.id] > 1 else cell for cell in found]
        for name, found in cells.items()
    }


def shared_id(notebook: str, grade_id: str) -> str:
    return f"{re.sub(r'[^A-Za-z0-9_-]', '_', notebook)}--{grade_id}"


def notebooks_in(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!.]*.ipynb"))


def autotest_templates(course: Path, folder: Path, config: NbgraderSettings) -> Path:
    """The assignment's own file of them, or else the course's. It may not exist."""
    own = folder / config.autotest_file
    return own if own.is_file() else course / config.autotest_file


def _refuse_other_formats(path: Path, cells: list[SourceCell]) -> None:
    metadata = read_metadata(path)
    language = str(metadata.get("kernelspec", {}).get("language", "python"))
    if language.lower() != "python":
        raise UsageError(f"{path}: its language is {language}, and only Python can be graded")
    is_graded = any(cell.points is not None for cell in cells)
    if not is_graded and ("otter" in metadata or any(OTTER.search(cell.source) for cell in cells)):
        raise UsageError(f"{path}: it is written for Otter, and only nbgrader's cells can be graded")


def _other_files(name: str, folder: Path, config: NbgraderSettings) -> tuple[str, ...]:
    """Those that nbgrader copies over a student's own."""
    ignored = [*config.ignore, "*.ipynb", RUBRIC]
    theirs = dict(config.exclude_overwriting).get(name, ())
    paths = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    kept = (
        path.as_posix() for path in paths if not any(fnmatch(step, each) for step in path.parts for each in ignored)
    )
    return tuple(path for path in kept if path not in theirs)
