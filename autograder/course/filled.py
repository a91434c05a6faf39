"""An assignment's source cells, with all that the rubric says written into them."""

from dataclasses import replace
from textwrap import wrap

from autograder.course.notebooks import SourceCell, read_source_notebook
from autograder.course.placeholders import fill
from autograder.course.policy_text import PLACEHOLDER, forbid_text, rules_text
from autograder.kit.testing.deductions import HEADER_FIELDS
from autograder.model import Assignment


def read_notebooks(assignment: Assignment) -> dict[str, list[SourceCell]]:
    """As they are saved, by name."""
    names = dict.fromkeys(part.notebook for part in assignment.parts)
    return {name: read_source_notebook(assignment.folder / f"{name}.ipynb") for name in names}


def with_values(cells: list[SourceCell], assignment: Assignment) -> list[SourceCell]:
    """With their placeholders filled, and their points scaled."""
    points = {check.id: check.points for check in assignment.checks}

    def filled(cell: SourceCell) -> SourceCell:
        source, released = (fill(text, assignment, cell.where) for text in (cell.source, cell.released))
        scaled = None if cell.points is None else points[cell.id]
        same = (source, released, scaled) == (cell.source, cell.released, cell.points)
        return cell if same else replace(cell, source=source, released=released, points=scaled)

    return [*map(filled, cells)]


def with_deductions(cells: list[SourceCell], assignment: Assignment, notebook: str) -> list[SourceCell]:
    """A notebook with no place for the deductions still says what its answers may not use."""
    if any(PLACEHOLDER in cell.released for cell in cells):
        text = rules_text(assignment)
        return [_changed(cell, PLACEHOLDER, text) if PLACEHOLDER in cell.source else cell for cell in cells]
    lines = [forbid_text(part) for part in assignment.parts if part.forbid and part.notebook == notebook]
    if not lines:
        return cells
    answer = next((number for number, cell in enumerate(cells) if cell.answer), 0)
    prose = (n for n in reversed(range(answer)) if cells[n].kind == "markdown" and not _is_header(cells[n]))
    cell = cells[place := next(prose, answer)]
    if cell.kind == "markdown":
        before, after = "", "\n\n" + "\n".join(lines)
    else:
        before, after = "".join(f"# {row}\n" for line in lines for row in wrap(line[2:].replace("*", ""), 100)), ""
    stated = replace(cell, source=before + cell.source + after, released=before + cell.released + after)
    return [*cells[:place], stated, *cells[place + 1 :]]


def _changed(cell: SourceCell, old: str, new: str) -> SourceCell:
    return replace(cell, source=cell.source.replace(old, new), released=cell.released.replace(old, new))


def _is_header(cell: SourceCell) -> bool:
    """Students edit that cell, so any text in it would be taken for theirs."""
    return all(f"{field}:" in cell.source for field in HEADER_FIELDS)
