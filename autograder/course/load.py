"""Builds each Assignment from its rubric and source notebooks."""

import ast
import dataclasses
import re
from pathlib import Path

from autograder.course import nbgrader
from autograder.course.config import read_config, source_folders
from autograder.course.drafts import Draft, outline
from autograder.course.filled import read_notebooks, with_deductions, with_values
from autograder.course.game_rules import read_rules
from autograder.course.missing_names import CourseCode
from autograder.course.notebooks import SourceCell, read_source_notebook, released_notebook
from autograder.course.originals import BUILT_IN as BUILT_IN
from autograder.course.originals import UNFINISHED, is_behind
from autograder.course.points import with_checks
from autograder.course.settings import Rubric, due_time, forbidden_names, read_course_settings, read_settings, refuse
from autograder.errors import UsageError
from autograder.model import Assignment, Check, Part


class Course:
    """A course's folder, whose assignments are read one by one, so that a mistake in one is no harm to the rest."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = (path or BUILT_IN).resolve()
        if (self.path / UNFINISHED).exists():
            raise UsageError(f"An upgrade of {self.path} was stopped. Run `highcard upgrade` on it again to finish.")
        self.folders = {each.parent.name: each.parent for each in sorted(self.path.glob("assignments/*/rubric.toml"))}
        self.config = None if self.folders else read_config(self.path)  # None in a highcard course
        if self.config:
            self.folders = dict(sorted(source_folders(self.path, self.config).items()))
        if not self.folders:
            raise UsageError(
                f"{self.path} is not a course: it has no assignments/NAME/rubric.toml, and no notebooks in source/NAME/"
            )

    def load(self, name: str) -> Assignment:
        if name not in self.folders:
            raise UsageError(f"There is no assignment {name!r}. The course has: {', '.join(self.folders)}")
        if self.config:
            return nbgrader.load_assignment(self.path, name, self.folders[name], self.config)
        return _from_rubric(self.path, name)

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


def _from_rubric(course: Path, name: str) -> Assignment:
    folder = course / "assignments" / name
    if not name.isidentifier():
        raise UsageError(f"{folder}: an assignment's name may hold only letters, digits and underscores")
    path = folder / "rubric.toml"
    rubric = read_settings(path, Rubric)
    settings, zone = read_course_settings(course)
    if not rubric.items:
        refuse(path, "items", "there must be at least one, such as [items.my_function]")
    parts = [_part(path, rubric, item) for item in rubric.items]
    sources = {part.notebook: folder / f"{part.notebook}.ipynb" for part in parts}
    if strays := set(folder.glob("*.ipynb")) - set(sources.values()):
        refuse(path, "items", f"no item has the notebook {min(strays).name}")
    cells = {notebook: read_source_notebook(source) for notebook, source in sources.items()}
    _refuse_shared_ids(cells)
    checks = _read_checks(cells, parts)
    parts = [with_checks(path, p, [c for c in checks if c.part == p.name], cells[p.notebook]) for p in parts]
    zip_name = f"{name}.zip" if rubric.zip is None else rubric.zip
    if not re.fullmatch(r"[^/\\:]+\.zip", zip_name):
        refuse(path, "zip", "must be a file name that ends in .zip")
    assignment = Assignment(
        name=name,
        title=rubric.title.strip() or name,
        course_name=settings.name.strip() or "highcard",
        course=course,
        zip_name=zip_name,
        parts=tuple(parts),
        notebooks=(),
        deductions=rubric.deductions,
        unreached=rubric.unreached,
        limits=rubric.limits,
        due=due_time(path, rubric.due, zone, rubric.deductions),
        timezone=zone,
        race=rubric.race,
        files=rubric.files,
        slip_days=settings.slip_days,
        rules=tuple(read_rules(folder).items()),
    )
    for file in assignment.files:
        if not (folder / file).is_file():
            refuse(path, "files", f"there is no {file} in {folder}")
    _refuse_bad_python(folder / f"{assignment.helper}.py")
    if course != BUILT_IN:
        _refuse_removed_names(assignment, [*sources.values()])
    cells = _filled(cells, assignment)
    checks = _read_checks(cells, parts)
    return dataclasses.replace(
        assignment,
        parts=tuple(dataclasses.replace(p, checks=tuple(c for c in checks if c.part == p.name)) for p in parts),
        notebooks=tuple(released_notebook(name, found) for name, found in cells.items()),
    )


def _filled(cells: dict[str, list[SourceCell]], assignment: Assignment) -> dict[str, list[SourceCell]]:
    return {name: with_deductions(with_values(found, assignment), assignment, name) for name, found in cells.items()}


def _refuse_bad_python(path: Path) -> None:
    try:
        if path.exists():
            ast.parse(path.read_text(encoding="utf-8-sig"))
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


def _part(path: Path, rubric: Rubric, name: str) -> Part:
    item, key, order = rubric.items[name], f"items.{name}", list(rubric.items)
    usual = {"function": (name,), "script": (), "game": ("main",), "text": ()}[item.kind]
    functions = usual if item.functions is None else item.functions
    if not all(word.isidentifier() for word in (name, *(word for each in functions for word in each.split(".", 1)))):
        refuse(path, key, "the names of an item and its functions may hold only letters, digits and underscores")
    for other in item.uses:
        if other not in order[: order.index(name)]:
            refuse(path, f"{key}.uses", f"{other!r} is not an earlier item")
    if item.one_slip and item.kind == "text":
        refuse(path, f"{key}.one_slip", "is for code, and this item is text")
    if item.forbid and item.kind == "text":
        refuse(path, f"{key}.forbid", "is for code, and this item is text")
    notebook, seconds, forbid = item.notebook or name, float(item.seconds), forbidden_names(path, name, item.forbid)
    methods = tuple(each for each in functions if "." in each)
    functions = tuple(dict.fromkeys(each.partition(".")[0] for each in functions))
    return Part(
        name, notebook, item.kind, functions, item.uses, item.points, seconds, (), item.one_slip, forbid, methods
    )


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
            checks[cell.id] = cell.as_check(title, part)
    return list(checks.values())


def source_cells(assignment: Assignment) -> dict[str, list[SourceCell]]:
    """By notebook, with the rubric's values written in."""
    if assignment.nbgrader_source:
        cells = nbgrader.source_cells(assignment.course, assignment.folder, assignment.nbgrader)
    else:
        cells = _filled(read_notebooks(assignment), assignment)
    if assignment.has_hidden_tests:
        return cells
    return {
        name: [dataclasses.replace(cell, source=cell.released) if cell.locked else cell for cell in found]
        for name, found in cells.items()
    }
