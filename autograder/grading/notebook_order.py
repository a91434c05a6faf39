"""Puts the instructor's copies of the locked cells among a student's own, in the order in which they are to run."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from autograder.course.notebooks import SourceCell
from autograder.kit.records.source import Cell, SourceFile, shared_id


class Step(NamedTuple):
    text: str
    number: int  # in the student's notebook, or else in the instructor's
    ours: SourceCell | None = None


def places_in(file: SourceFile, notebook: str, cells: Sequence[SourceCell]) -> dict[int, int]:
    """For each of the instructor's cells, by index, the number of the student's copy. Of two copies the last counts."""
    by_id = {name: number for number, id in file.ids for name in (id, shared_id(notebook, id))}
    named = {by_id[cell.id] for cell in cells if cell.id in by_id}
    by_text = {cell.text.strip(): cell.number for cell in file.cells if cell.number not in named}
    counts = Counter(cell.released.strip() for cell in cells)
    found = {
        index: by_id.get(cell.id) or (by_text.get(text) if counts[text := cell.released.strip()] == 1 else None)
        for index, cell in enumerate(cells)
    }
    return {index: number for index, number in found.items() if number}


def added_beside(file: SourceFile, notebook: str, cells: Sequence[SourceCell], index: int) -> list[Cell]:
    """The student's own cells round their copy of an answer cell, as far as the next released cell on each side.

    What lies between two answer cells belongs to the upper one.
    """
    places = places_in(file, notebook, cells)
    if index not in places:
        return []
    here, by_number = places[index], {number: cells[other] for other, number in places.items()}
    start = max((number for number in by_number if number < here), default=0)
    if start and (by_number[start].answer or by_number[start].task):
        start = here
    end = min((number for number in by_number if number > here), default=10**9)
    given = {"", *(cell.released.strip() for cell in cells)}
    near = (cell for cell in file.cells if start < cell.number < end and cell.number != here)
    return [cell for cell in near if cell.text.strip() not in given]


def steps(file: SourceFile, notebook: str, cells: Sequence[SourceCell], skip_tag: str) -> list[Step]:
    """A locked cell that the student has lost goes back in, just above the next released cell that they still have.

    A cell with `skip_tag` is not run. Whether a locked cell has it is for the instructor's copy alone to say.
    """
    places = places_in(file, notebook, cells)
    # Sorted by the number in the student's notebook. At one number, ours come before theirs.
    ordered = {(cell.number, len(cells)): Step(cell.text, cell.number) for cell in _own(file, cells, places, skip_tag)}
    first_answer = next((index for index, cell in enumerate(cells) if cell.answer), 0)
    for index, cell in enumerate(cells):
        if cell.locked and cell.kind == "code":
            below = (number for other, number in places.items() if other >= index)
            number = next(below, 0 if index < first_answer else 10**9)
            ordered[number, index] = Step("" if cell.skipped else cell.source, index + 1, cell)
    return [ordered[key] for key in sorted(ordered)]


def _own(file: SourceFile, cells: Sequence[SourceCell], places: dict[int, int], skip_tag: str) -> list[Cell]:
    """The student's code cells that run as they wrote them."""
    left_out = {number for index, number in places.items() if cells[index].locked or cells[index].skipped}
    left_out |= {number for number, tag in file.tags if tag == skip_tag}
    kinds = {number: cells[index].kind for index, number in places.items()}  # nbgrader changes a cell's type back
    code = (cell for cell in file.cells if kinds.get(cell.number, cell.kind) == "code")
    return [cell for cell in code if cell.number not in left_out and cell.text.strip()]
