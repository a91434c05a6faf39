"""Builds each Assignment from its source notebooks, with what its rubric adds if it has one."""

import re
from dataclasses import replace
from decimal import Decimal
from importlib.machinery import SourceFileLoader
from pathlib import Path
from typing import Any, TypeVar

from autograder.course.config import read_config
from autograder.course.data_files import with_data_files
from autograder.course.drafts import Draft, outline
from autograder.course.filled import filled
from autograder.course.game_rules import read_rules
from autograder.course.items import items_in
from autograder.course.missing_names import CourseCode
from autograder.course.notebooks import refuse_bad_python, released_notebook
from autograder.course.originals import BUILT_IN as BUILT_IN
from autograder.course.originals import UNFINISHED, is_behind
from autograder.course.policy_text import PLACEHOLDER
from autograder.course.rubric_items import notebook_order, with_rubric
from autograder.course.settings import Rubric, due_time, opening_time, read_course_settings, read_toml, refuse, validate
from autograder.course.sources import RUBRIC, Cells, assignment_folders, notebooks_in, read_notebooks, refuse_ungradable
from autograder.errors import UsageError
from autograder.model import Assignment, Deductions, Item, Limits

Table = TypeVar("Table", Deductions, Limits)
NO_DEDUCTIONS = Deductions(style=Decimal(0), zip=Decimal(0), loop_percent=Decimal(0))
NOTEBOOK_MB = 2048  # for cells that run as under nbgrader, which may load pandas and the like


class Course:
    """A course's folder, whose assignments are read one by one, so that a mistake in one is no harm to the rest."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = (path or BUILT_IN).resolve()
        if (self.path / UNFINISHED).exists():
            raise UsageError(f"An upgrade of {self.path} was stopped. Run `highcard upgrade` on it again to finish.")
        self.config = read_config(self.path)
        self.folders = assignment_folders(self.path, self.config)
        if not self.folders:
            raise UsageError(f"{self.path} is not a course: it has no notebooks in assignments/NAME/ or source/NAME/")

    def load(self, name: str) -> Assignment:
        if name not in self.folders:
            raise UsageError(f"There is no assignment {name!r}. The course has: {', '.join(self.folders)}")
        return _assignment(self, name)

    def load_each(self, needed: str | None = None) -> tuple[dict[str, Assignment], dict[str, Draft]]:
        """By name, those that load and those that do not. It raises if `needed` does not, or if none does."""
        assignments, drafts = {}, {}
        first = {needed: self.load(needed)} if needed else {}
        for name, folder in self.folders.items():
            try:
                assignments[name] = first.get(name) or self.load(name)
            except UsageError as error:
                drafts[name] = Draft(outline(self.path, name, folder, self.config), str(error))
        if not assignments:
            raise UsageError(next(iter(drafts.values())).error)
        return assignments, drafts


def assignment_names(course: Path) -> list[str]:
    return list(Course(course).folders)


def load_course(course: Path | None = None, only: str | None = None) -> list[Assignment]:
    found = Course(course)
    return [found.load(name) for name in ([only] if only else found.folders)]


def load_assignment(course: Path, name: str) -> Assignment:
    return Course(course).load(name)


def _assignment(course: Course, name: str) -> Assignment:
    folder, config = course.folders[name], course.config
    path = folder / RUBRIC
    written = read_toml(path) if path.exists() else {}
    rubric = validate(path, written, Rubric)
    settings, zone = read_course_settings(course.path)
    cells = read_notebooks(course.path, folder, [each.stem for each in notebooks_in(folder)], config)
    refuse_ungradable(course.path, folder, cells, config)
    cell_limits = _as_set(rubric.limits, written.get("limits"), Limits(config.timeout, NOTEBOOK_MB))
    items = with_rubric(path, rubric, items_in(cells, cell_limits.check_seconds), cells)
    cells = {notebook: cells[notebook] for notebook in notebook_order(rubric, items, cells)}
    _refuse_bad_checks(items, cells)
    is_stated = any(PLACEHOLDER in cell.released for found in cells.values() for cell in found)
    deductions = _as_set(rubric.deductions, written.get("deductions"), Deductions() if is_stated else NO_DEDUCTIONS)
    due = due_time(path, rubric.due, zone, deductions)
    if due and (opens := opening_time(path, rubric.opens, zone)) and opens > due:
        refuse(path, "opens", f"{rubric.opens} is after the due time")
    assignment = Assignment(
        name=name,
        title=rubric.title.strip() or _heading(cells, items) or name,
        course_name=settings.name.strip() or config.course_id or _unnamed(course),
        course=course.path,
        folder=folder,
        zip_name=_zip_name(path, rubric.zip) or f"{name}.zip",
        items=tuple(items),
        notebooks=tuple(released_notebook(notebook, found) for notebook, found in cells.items()),
        deductions=deductions,
        unreached=rubric.unreached,
        limits=cell_limits if any(item.kind == "notebook" for item in items) else rubric.limits,
        due=due,
        timezone=zone,
        race=rubric.race,
        slip_days=settings.slip_days,
        rules=tuple(read_rules(folder).items()),
        nbgrader=config,
    )
    _refuse_bad_python(folder / f"{assignment.helper}.py")
    if course.path != BUILT_IN:
        _refuse_removed_names(assignment, notebooks_in(folder))
    return _with_cells(with_data_files(assignment, rubric, cells), filled(cells, assignment))


def _as_set(table: Table, written: dict[str, Any] | None, defaults: Table) -> Table:
    """The table's own value of each key that the rubric has, and these defaults for the rest."""
    return replace(defaults, **{key: getattr(table, key) for key in written or ()})


def _unnamed(course: Course) -> str:
    is_ours = any(folder.parent == course.path / "assignments" for folder in course.folders.values())
    return "highcard" if is_ours else course.path.name


def _heading(cells: Cells, items: list[Item]) -> str:
    """The title at the top of a lone notebook. One that has no check is known by its name, as under nbgrader."""
    if len(cells) > 1 or not any(item.answers for item in items):
        return ""
    (notebook,) = cells.values()
    found = re.match(r"\s*# +([^\n{]+)(?:\n|$)", notebook[0].released) if notebook[0].kind == "markdown" else None
    return found[1].strip() if found else ""


def _zip_name(path: Path, name: str | None) -> str:
    if name is not None and not re.fullmatch(r"[^/\\:]+\.zip", name):
        refuse(path, "zip", "must be a file name that ends in .zip")
    return name or ""


def _refuse_bad_checks(items: list[Item], cells: Cells) -> None:
    """Under nbgrader a test that Python cannot read just fails, so a notebook's own item is left to do that."""
    by_id, titles = {cell.id: cell for found in cells.values() for cell in found}, set()
    for check in (check for item in items if item.kind != "notebook" for check in item.checks):
        if not check.manual:
            refuse_bad_python(by_id[check.id])
        if check.title in titles:
            raise UsageError(f"{by_id[check.id].where}: the title {check.title!r} is used twice in the assignment")
        titles.add(check.title)


def _with_cells(assignment: Assignment, cells: Cells) -> Assignment:
    """With the texts of its checks and its release taken from these."""
    by_id = {cell.id: cell for found in cells.values() for cell in found}

    def refreshed(item: Item) -> Item:
        checks = (
            by_id[check.id].as_check(_title(check.title, by_id[check.id].title), item.name) for check in item.checks
        )
        return replace(item, checks=tuple(checks))

    notebooks = tuple(released_notebook(name, found) for name, found in cells.items())
    return replace(assignment, items=tuple(map(refreshed, assignment.items)), notebooks=notebooks)


def _title(saved: str, filled: str) -> str:
    """A check's title may hold a placeholder."""
    item = saved.partition(": ")[0]
    return f"{item}: {filled.removeprefix(f'{item}: ')}" if filled and "{{" in saved else saved


def _refuse_bad_python(path: Path) -> None:
    try:
        if path.exists():
            path.read_text(encoding="utf-8-sig")
            SourceFileLoader(path.stem, str(path)).get_code(path.stem)  # Python's bytecode spares the next command this
    except SyntaxError as error:
        raise UsageError(f"{path}, line {error.lineno}: {error.msg}") from None
    except ValueError:
        raise UsageError(f"{path}: save it as UTF-8 text") from None


def _refuse_removed_names(assignment: Assignment, notebooks: list[Path]) -> None:
    """Tests that use a name which highcard no longer has would break, and perhaps only for some students."""
    course, folder = assignment.course, assignment.folder
    files = [*notebooks, folder / f"{assignment.helper}.py", folder / f"{assignment.race}.py"]
    removed = [missing for missing in CourseCode(course).missing_in(files) if missing.replacement]
    if removed and is_behind(course):
        path = f'"{course}"' if " " in str(course) else course
        raise UsageError(f"The course is from an earlier version of highcard, so run `highcard upgrade {path}`.")
    if removed:
        first = removed[0]
        raise UsageError(f"{first.file}, {first.place}: there is no `{first.full_name}`. {first.replacement}")


def source_cells(assignment: Assignment) -> Cells:
    """By notebook, with the rubric's values written in."""
    names = [book.name for book in assignment.notebooks]
    cells = filled(read_notebooks(assignment.course, assignment.folder, names, assignment.nbgrader), assignment)
    if assignment.has_hidden_tests:
        return cells
    return {
        name: [replace(cell, source=cell.released) if cell.locked else cell for cell in found]
        for name, found in cells.items()
    }
