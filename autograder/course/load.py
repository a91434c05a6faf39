"""Builds each Assignment from its rubric and source notebooks."""

import ast
import dataclasses
import re
import zoneinfo
from datetime import datetime, tzinfo
from decimal import Decimal
from pathlib import Path

from autograder.course.notebooks import SourceCell, read_source_notebook
from autograder.course.rules import PLACEHOLDER, plain_number, rules_text
from autograder.course.settings import CourseSettings, Rubric, read_settings, refuse
from autograder.errors import UsageError
from autograder.model import Assignment, Check, Part
from autograder.runtime.source import Cell, Notebook

BUILT_IN = Path(__file__).resolve().parents[2]


def assignment_names(course: Path) -> list[str]:
    names = sorted(rubric.parent.name for rubric in course.glob("assignments/*/rubric.toml"))
    if not names:
        raise UsageError(f"{course} is not a course: it has no assignments/NAME/rubric.toml")
    return names


def course_files(course: Path) -> list[Path]:
    """Every file of the assignments and solutions, without what editors and Python leave beside them."""
    paths = sorted(path for folder in ("assignments", "solutions") for path in (course / folder).rglob("*"))
    return [
        path
        for path in paths
        if path.is_file() and not any(step.startswith((".", "__pycache__")) for step in path.relative_to(course).parts)
    ]


def load_course(course: Path | None = None, only: str | None = None) -> list[Assignment]:
    course = (course or BUILT_IN).resolve()
    names = assignment_names(course)
    if only and only not in names:
        raise UsageError(f"There is no assignment {only!r}. The course has: {', '.join(names)}")
    return [load_assignment(course, name) for name in ([only] if only else names)]


def load_assignment(course: Path, name: str) -> Assignment:
    folder = course / "assignments" / name
    if not name.isidentifier():
        raise UsageError(f"{folder}: an assignment's name may hold only letters, digits and underscores")
    path = folder / "rubric.toml"
    rubric = read_settings(path, Rubric)
    course_name, zone = _read_course_settings(course / "course.toml")
    if not rubric.items:
        refuse(path, "items", "there must be at least one, such as [items.my_function]")
    parts = [_part(path, rubric, item) for item in rubric.items]
    sources = {part.notebook: folder / f"{part.notebook}.ipynb" for part in parts}
    for stray in set(folder.glob("*.ipynb")) - set(sources.values()):
        refuse(path, "items", f"no item has the notebook {stray.name}")
    cells = {notebook: read_source_notebook(source) for notebook, source in sources.items()}
    _refuse_shared_ids(cells)
    checks = _read_checks(cells, parts)
    parts = [dataclasses.replace(part, checks=tuple(c for c in checks if c.part == part.name)) for part in parts]
    for part in parts:
        if (total := sum((check.points for check in part.checks), Decimal(0))) != part.points:
            reason = f"is {part.points}, but its cells in {part.notebook}.ipynb add up to {plain_number(total)}"
            refuse(path, f"items.{part.name}.points", reason)
    zip_name = f"{name}.zip" if rubric.zip is None else rubric.zip
    if not re.fullmatch(r"[^/\\:]+\.zip", zip_name):
        refuse(path, "zip", "must be a file name that ends in .zip")
    assignment = Assignment(
        name=name,
        title=rubric.title.strip() or name,
        course_name=course_name,
        course=course,
        zip_name=zip_name,
        parts=tuple(parts),
        notebooks=(),
        deductions=rubric.deductions,
        limits=rubric.limits,
        due=_with_zone(path, rubric.due, zone),
        timezone=zone,
        race=rubric.race,
        files=rubric.files,
    )
    if assignment.deductions.late_per_day and not assignment.due:
        refuse(path, "due", "deductions.late_per_day needs a due time")
    for missing in (file for file in assignment.files if not (folder / file).is_file()):
        refuse(path, "files", f"there is no {missing} in {folder}")
    _refuse_bad_python(folder / f"{assignment.helper}.py")
    rules = rules_text(assignment)
    return dataclasses.replace(assignment, notebooks=tuple(_released(n, found, rules) for n, found in cells.items()))


def _refuse_bad_python(path: Path) -> None:
    try:
        if path.exists():
            ast.parse(path.read_text(encoding="utf-8"))
    except SyntaxError as error:
        raise UsageError(f"{path}, line {error.lineno}: {error.msg}") from None
    except ValueError:
        raise UsageError(f"{path}: save it as UTF-8 text") from None


def _read_course_settings(path: Path) -> tuple[str, tzinfo | None]:
    settings = read_settings(path, CourseSettings) if path.exists() else CourseSettings()
    zone = settings.timezone
    try:
        return settings.name.strip() or "highcard", zoneinfo.ZoneInfo(zone) if zone else None
    except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError):
        refuse(path, "timezone", f"{zone!r} is not a zone such as America/Los_Angeles")


def _part(path: Path, rubric: Rubric, name: str) -> Part:
    item, key, order = rubric.items[name], f"items.{name}", list(rubric.items)
    usual = {"function": (name,), "game": ("main",), "text": ()}[item.kind]
    functions = usual if item.functions is None else item.functions
    if not all(word.isidentifier() for word in (name, *functions)):
        refuse(path, key, "the names of an item and its functions may hold only letters, digits and underscores")
    for other in item.uses:
        if other not in order[: order.index(name)]:
            refuse(path, f"{key}.uses", f"{other!r} is not an earlier item")
    if item.one_slip and item.kind == "text":
        refuse(path, f"{key}.one_slip", "is for code, and this item is text")
    notebook = item.notebook or name
    return Part(name, notebook, item.kind, functions, item.uses, item.points, float(item.seconds), (), item.one_slip)


def _refuse_shared_ids(cells: dict[str, list[SourceCell]]) -> None:
    """A person's marks are kept by these ids, so no two notebooks may share one either."""
    first: dict[str, SourceCell] = {}
    for cell in (cell for found in cells.values() for cell in found if cell.answer or cell.is_test):
        if first.setdefault(cell.id, cell) is not cell:
            raise UsageError(f"{cell.where}: grade_id: {cell.id!r} is also used in {first[cell.id].where}")


def _read_checks(cells: dict[str, list[SourceCell]], parts: list[Part]) -> list[Check]:
    checks: dict[str, Check] = {}
    for notebook, found in cells.items():
        here = [part.name for part in parts if part.notebook == notebook]
        for cell in found:
            if cell.points is None:
                continue
            part = cell.title.partition(":")[0]
            title = cell.title
            if title == cell.id:  # a plain nbgrader cell, or one that a person marks
                owners = here if len(here) == 1 else [name for name in here if cell.id.startswith(name)]
                part = max(owners, key=len, default="")
                title = f"{part}: {re.sub('[-_]+', ' ', cell.id.removeprefix(part)).strip() or 'test'}"
            if part not in here:
                raise UsageError(f"{cell.where}: its title or grade_id must start with an item: {', '.join(here)}")
            if any(check.title == title for check in checks.values()):
                raise UsageError(f"{cell.where}: the title {title!r} is used twice in the assignment")
            source = cell.released if cell.answer else cell.source
            checks[cell.id] = Check(cell.id, title, part, cell.points, source, cell.released, manual=cell.answer)
    return list(checks.values())


def _with_zone(path: Path, due: datetime | None, zone: tzinfo | None) -> datetime | None:
    if due is None or due.tzinfo:
        return due
    if zone is None:
        refuse(path, "due", "add an offset such as -08:00, or set timezone in course.toml")
    return due.replace(tzinfo=zone)


def _released(name: str, cells: list[SourceCell], rules: str) -> Notebook:
    return Notebook(
        name,
        tuple(Cell(cell.kind, cell.released.replace(PLACEHOLDER, rules), n) for n, cell in enumerate(cells, 1)),
        frozenset(cell.id for cell in cells if cell.answer),
        frozenset(cell.id for cell in cells if cell.is_test),
    )
