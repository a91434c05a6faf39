"""Puts a student's own text back into the answer cells of the released notebooks, going by text alone."""

import hashlib
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from autograder.course.load import source_cells
from autograder.course.notebooks import SourceCell
from autograder.grading.notebook_order import added_beside
from autograder.kit.records.source import Cell, SourceFile
from autograder.model import Assignment, Submission


class ReleasedCell(NamedTuple):
    """One cell of a released notebook."""

    cell: SourceCell
    text: str  # as released
    item: str  # "" unless it is an answer or a test


@lru_cache(maxsize=16)  # it reads the source notebooks
def released_cells(assignment: Assignment) -> dict[str, list[ReleasedCell]]:
    """By notebook. An answer cell belongs to the item of the next graded cell."""
    items = {check.id: check.item for check in assignment.checks}
    found = {}
    for notebook, cells in zip(assignment.notebooks, source_cells(assignment).values(), strict=True):
        item = [item.name for item in assignment.items if item.notebook == notebook.name][-1]
        slots = []
        for cell, released in reversed(list(zip(cells, notebook.cells, strict=True))):
            item = items.get(cell.id, item)
            slots.append(ReleasedCell(cell, released.text, item if cell.answer or cell.is_test else ""))
        found[notebook.name] = slots[::-1]
    return found


class Written(NamedTuple):
    """A cell of the student's."""

    file: str
    cell: Cell


class Answers:
    def __init__(self, assignment: Assignment, submission: Submission) -> None:
        notebooks = released_cells(assignment)
        self.slots = [slot for slots in notebooks.values() for slot in slots if slot.item]
        files = {file.name: file for file in submission.files}
        self.files = {item: files[name] for item, name in submission.items.items()}
        self.helpers = [file for file in submission.files if file.name not in submission.items.values()]
        given = {"", *(slot.text.strip() for slots in notebooks.values() for slot in slots)}
        self.cells: dict[str, list[Written]] = defaultdict(list)  # by the id of the answer that they make up
        for notebook, slots in notebooks.items():
            for file in dict.fromkeys(self.files[slot.item] for slot in slots if slot.item in self.files):
                for slot, cell in self._placed(file, notebook, slots):
                    if cell.text.strip() not in given:
                        self.cells[slot.cell.id].append(Written(file.name, cell))
        self.texts = {
            slot.cell.id: "\n\n".join(_as_shown_in(slot.cell, cell) for _, cell in self.cells[slot.cell.id])
            for slot in self.slots
            if slot.cell.id in self.cells
        }

    def _placed(
        self, file: SourceFile, notebook: str, slots: list[ReleasedCell]
    ) -> Iterator[tuple[ReleasedCell, Cell]]:
        """Each of the file's cells that can be part of an answer, with the nearest answer that it fits."""
        own = [n for n, slot in enumerate(slots) if self.files.get(slot.item) == file]
        targets = [n for n in own if slots[n].cell.answer or slots[n].cell.task]
        tasks = {slots[n].cell.id: n for n in own if slots[n].cell.task}
        added = {
            cell.number: n
            for n in targets
            if slots[n].cell.answer and slots[n].cell.points is not None
            for cell in added_beside(file, notebook, [slot.cell for slot in slots], n)
        }
        for place, cell in _aligned(slots, file):
            above = [key for number, key in file.ids if number <= cell.number] if tasks else []
            place = tasks.get(above[-1], place) if above else place  # intake has taken the task cell out
            fitting = [n for n in targets if slots[n].cell.task or slots[n].cell.kind == cell.kind]
            if cell.number in added:  # whatever its type, it is why that answer waits for a marker
                fitting = [added[cell.number]]
            if fitting:
                yield slots[min(fitting, key=lambda n: abs(n - place))], cell

    def beside(self, slot: ReleasedCell) -> list[str]:
        """Every answer that came from the same file as this cell's item."""
        near = (each for each in self.slots if self.files.get(each.item) == self.files.get(slot.item))
        return [self.texts[each.cell.id] for each in near if each.cell.id in self.texts]

    def digest(self, cell_id: str) -> str:
        """What a mark on this cell rests on, in two words: its answer cells, and their whole file.

        The first changes too when the instructor edits a lesson, and the second when the student edits another
        answer. So only a change in both is a new answer.
        """
        slot = next(slot for slot in self.slots if slot.cell.id == cell_id)
        answer = [self.texts[cell_id]] if cell_id in self.texts and not slot.cell.task else self.beside(slot)
        whole = [cell.text for cell in self.files[slot.item].cells] if slot.item in self.files else []
        helpers = [
            cell.text for file in self.helpers for cell in file.cells if slot.cell.kind == "code" or slot.cell.task
        ]
        return f"{_digest(answer + helpers)} {_digest(whole + helpers)}"


def _as_shown_in(target: SourceCell, cell: Cell) -> str:
    text, kind = cell.text.strip("\n"), "markdown" if target.task else target.kind  # a task's answer is all Markdown
    if cell.kind == kind:
        return text
    return f"````python\n{text}\n````" if cell.kind == "code" else textwrap.indent(text, "# ")


def is_same_answer(digest: str, other: str) -> bool:
    return any(a == b for a, b in zip(digest.split(), other.split(), strict=False))


def _digest(texts: list[str]) -> str:
    lines = [line.rstrip() for text in texts for line in text.splitlines() if line.strip()]
    return hashlib.sha256(ascii(lines).encode()).hexdigest()[:16]


def _aligned(slots: list[ReleasedCell], file: SourceFile) -> Iterator[tuple[int, Cell]]:
    """Each of the student's cells, with the place in the release that it most likely stands for."""
    released, written = [slot.text.strip() for slot in slots], [cell.text.strip() for cell in file.cells]
    for _, start, end, first, last in SequenceMatcher(None, released, written).get_opcodes():
        for offset, cell in enumerate(file.cells[first:last]):
            yield min(start + offset, end - 1), cell
