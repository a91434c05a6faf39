"""Builds each Assignment of an ordinary nbgrader course. Every notebook is a part, and its cells give the points."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from datetime import datetime
from decimal import Decimal
from fnmatch import fnmatch
from pathlib import Path
from typing import Annotated, Any

from pydantic import Strict

from autograder.course.notebooks import Markers, SourceCell, read_cells, released_notebook
from autograder.course.settings import Names, due_time, forbidden_names, read_course_settings, read_settings, refuse
from autograder.errors import UsageError
from autograder.model import Amount, Assignment, Deductions, Limit, Limits, Part

CONFIG, RUBRIC = "nbgrader_config.py", "rubric.toml"
IGNORED = [".ipynb_checkpoints", "*.pyc", "__pycache__", "feedback"]  # nbgrader's default
NO_TIMEOUT = 3600  # seconds for a cell, where the course sets no limit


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


def read_config(course: Path) -> Any:
    """The course's own settings for nbgrader. They are Python, and are run as nbgrader runs them."""
    from traitlets.config.loader import Config, PyFileConfigLoader

    if not (course / CONFIG).is_file():
        return Config()
    try:
        return PyFileConfigLoader(CONFIG, str(course)).load_config()
    except Exception as error:
        raise UsageError(f"{course / CONFIG}: {type(error).__name__}: {error}") from None


def assignment_names(course: Path) -> list[str]:
    return sorted({path.parent.name for path in _source(course, read_config(course)).glob("[!.]*/[!.]*.ipynb")})


def _source(course: Path, config: Any) -> Path:
    source: Path = (course / config.CourseDirectory.get("source_directory", "source")).resolve()
    if not source.is_relative_to(course.resolve()):
        raise UsageError(f"{course / CONFIG}: source_directory: must be a folder inside {course}")
    return course / source.relative_to(course.resolve())


def load_assignment(course: Path, name: str) -> Assignment:
    config = read_config(course)
    path = (folder := _source(course, config) / name) / RUBRIC
    rubric = read_settings(path, OptionalRubric) if path.exists() else OptionalRubric()
    settings, zone = read_course_settings(course)
    cells, seconds = source_cells(course, folder), rubric.limits.check_seconds or _timeout(config)
    for item in rubric.items.keys() - cells.keys():
        refuse(path, f"items.{item}", f"an item is a notebook's name, one of {', '.join(cells)}")
    parts = []
    for notebook, found in cells.items():
        checks = tuple(cell.as_check(f"{notebook}: {cell.id}", notebook) for cell in found if cell.points is not None)
        points = sum((check.points for check in checks), Decimal(0))
        forbid = forbidden_names(path, notebook, rubric.items.get(notebook, NotebookItem()).forbid)
        parts.append(Part(notebook, notebook, "notebook", (), (), points, seconds, checks, forbid=forbid))
    return Assignment(
        name=name,
        title=rubric.title.strip() or name,
        course_name=settings.name.strip() or config.CourseDirectory.get("course_id") or course.name,
        course=course,
        zip_name=f"{name}.zip",
        parts=tuple(parts),
        notebooks=tuple(released_notebook(notebook, found) for notebook, found in cells.items()),
        deductions=rubric.deductions,
        limits=replace(rubric.limits, check_seconds=seconds),
        due=due_time(path, rubric.due, zone, rubric.deductions),
        timezone=zone,
        files=_other_files(folder, config),
        nbgrader_source=folder,
        slip_days=settings.slip_days,
    )


def source_cells(course: Path, folder: Path) -> dict[str, list[SourceCell]]:
    """By notebook. Marks are kept by a cell's id, so one that two notebooks share gets its notebook's name in front."""
    markers = _markers(read_config(course))
    cells = {path.stem: read_cells(path, markers) for path in sorted(folder.glob("[!.]*.ipynb"))}
    for found in cells.values():
        for cell in (cell for n, cell in enumerate(found) if cell.id and cell.id in [c.id for c in found[:n]]):
            raise UsageError(f"{cell.where}: grade_id: {cell.id!r} is used twice in the notebook")
    counts = Counter(cell.id for found in cells.values() for cell in found if cell.id)
    return {
        name: [replace(cell, id=shared_id(name, cell.id)) if counts[cell.id] > 1 else cell for cell in found]
        for name, found in cells.items()
    }


def shared_id(notebook: str, grade_id: str) -> str:
    return f"{re.sub(r'[^A-Za-z0-9_-]', '_', notebook)}--{grade_id}"


def _markers(config: Any) -> Markers:
    def pair(section: str, word: str, usual: tuple[str, str]) -> tuple[str, str]:
        get = config[section].get  # "delimeter" is nbgrader's spelling
        return get(f"begin_{word}_delimeter", usual[0]), get(f"end_{word}_delimeter", usual[1])

    usual, stubs = Markers(), config.ClearSolutions.get("code_stub", {})
    return Markers(
        pair("ClearSolutions", "solution", usual.solution),
        pair("ClearHiddenTests", "test", usual.hidden_tests),
        pair("ClearMarkScheme", "mark_scheme", usual.mark_scheme),
        _set_or(stubs, {}).get("python", usual.code_stub),
        config.ClearSolutions.get("text_stub", usual.text_stub),
    )


def _set_or(setting: Any, default: Any) -> Any:
    """A config file may change a default in place, as in `c.CourseDirectory.ignore.append(...)`."""
    return setting.get_value(default) if hasattr(setting, "get_value") else setting


def _timeout(config: Any) -> int:
    seconds = config.Execute.get("timeout", config.ExecutePreprocessor.get("timeout", 30))
    return int(seconds) if seconds and seconds > 0 else NO_TIMEOUT


def _other_files(folder: Path, config: Any) -> tuple[str, ...]:
    """Those that nbgrader copies over a student's own."""
    ignored = [*_set_or(config.CourseDirectory.get("ignore", IGNORED), IGNORED), "*.ipynb", RUBRIC]
    theirs = _set_or(config.Autograde.get("exclude_overwriting", {}), {}).get(folder.name, ())
    paths = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    kept = (
        path.as_posix() for path in paths if not any(fnmatch(step, each) for step in path.parts for each in ignored)
    )
    return tuple(path for path in kept if path not in theirs)
