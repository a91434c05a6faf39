"""Puts the instructor's copies of the locked cells among a student's own, in the order in which they are to run."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from autograder.course.nbgrader import shared_id
from autograder.course.notebooks import SourceCell
from autograder.runtime.source import SourceFile


class Step(NamedTuple):
    text: str
    number: int  # in the student's notebook, or else in the instructor's
    ours: SourceCell | None = None


def places_in(file: SourceFile, notebook: str, cells: Sequence[SourceCell]) -> dict[int, int]:
    """For each of the instructor's cells, by index, the number of the student's copy. Of two copies the last counts."""
    by_id = {name: number for number, id in file.ids for name in (id, shared_id(notebook, id))}
    named = dict(file.ids)
    by_text = {cell.text.strip(): cell.number for cell in file.cells if cell.number not in named}
    counts = Counter(cell.released.strip() for cell in cells)
    found = {
        index: by_id.get(cell.id) or (by_text.get(text) if counts[text := cell.released.strip()] == 1 else None)
        for index, cell in enumerate(cells)
    }
    return {index: number for index, number in found.items() if number}


def steps(file: SourceFile, notebook: str, cells: Sequence[SourceCell]) -> list[Step]:
    """A locked cell that the student has lost goes back in, just above the next released cell that they still have."""
    places, first_answer = places_in(file, notebook, cells), next((n for n, c in enumerate(cells) if c.answer), 0)
    replaced = {number for index, number in places.items() if cells[index].locked}
    kinds = {number: cells[index].kind for index, number in places.items()}  # nbgrader changes a cell's type back
    own = (cell for cell in file.cells if kinds.get(cell.number, cell.kind) == "code" and cell.number not in replaced)
    ordered = {(cell.number, len(cells)): Step(cell.text, cell.number) for cell in own if cell.text.strip()}
    for index, cell in enumerate(cells):
        if cell.locked and cell.kind == "code":
            below = (number for other, number in places.items() if other >= index)
            number = next(below, 0 if index < first_answer else 10**9)
            ordered[number, index] = Step(cell.source, index + 1, cell)
    return [ordered[key] for key in sorted(ordered)]
