"""An assignment's source cells, with all that the rubric says written into them."""

from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal

from autograder.course.notebooks import SourceCell
from autograder.course.placeholders import fill
from autograder.course.policy_text import PLACEHOLDER, charged_lines, due_lines, forbid_text, rules_text
from autograder.course.sources import Cells
from autograder.errors import UsageError
from autograder.model import Assignment


def filled(cells: Cells, assignment: Assignment) -> Cells:
    """Nothing is charged that the notebooks do not state, so a cell is added for any rule that has no place."""
    points = {check.id: check.points for check in assignment.checks}
    cells = {name: [_with_values(cell, assignment, points) for cell in found] for name, found in cells.items()}
    stating = [name for name, found in cells.items() if any(PLACEHOLDER in cell.released for cell in found)]
    rules = rules_text(assignment) if stating else ""
    for name in stating:
        cells[name] = [_changed(cell, PLACEHOLDER, rules) for cell in cells[name]]
    for number, name in enumerate(cells):
        lines = _unstated(assignment) if number == 0 and not stating else []
        lines += [forbid_text(item) for item in assignment.items if item.forbid and item.notebook == name]
        if lines and name not in stating:
            cells[name] = _with_text(cells[name], "\n".join(lines), f"{assignment.folder / name}.ipynb")
    return cells


def _unstated(assignment: Assignment) -> list[str]:
    return charged_lines(assignment) + (due_lines(assignment) if assignment.deductions.late_per_day else [])


def _with_values(cell: SourceCell, assignment: Assignment, points: Mapping[str, Decimal]) -> SourceCell:
    """With its placeholders filled, and its points scaled."""
    if cell.points is not None:
        cell = replace(cell, points=points[cell.id])
    try:
        source = fill(cell.source, assignment, cell.where)
        released = source if cell.released == cell.source else fill(cell.released, assignment, cell.where)
    except UsageError:
        if assignment.has_notebook_items:  # it may have been written for nbgrader, with braces of its own
            return cell
        raise
    if (source, released) == (cell.source, cell.released):
        return cell
    return replace(cell, source=source, released=released)


def _with_text(cells: list[SourceCell], text: str, where: str) -> list[SourceCell]:
    """In a cell of its own, just above the first answer."""
    place = next((number for number, cell in enumerate(cells) if cell.answer), len(cells))
    added = SourceCell(where, "markdown", text, text, id="", answer=False, points=None, added=True)
    return [*cells[:place], added, *cells[place:]]


def _changed(cell: SourceCell, old: str, new: str) -> SourceCell:
    return replace(cell, source=cell.source.replace(old, new), released=cell.released.replace(old, new))
