"""What the page shows for a question, as pieces of HTML: the answer, the task with its model answer, and the code."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from autograder.gradebook.answers import ReleasedCell, released_cells
from autograder.gradebook.criteria import criteria_of, without_hints
from autograder.intake.outputs import SavedOutput
from autograder.kit.records.source import Place, definition_in
from autograder.marking.papers import Contents, Paper
from autograder.marking.questions import Question, answer_to
from autograder.model import Assignment, CheckResult
from autograder.reports.listing import Listing
from autograder.reports.markup import clipped, coloured_lines
from autograder.reports.pages import render_piece


class Evidence(NamedTuple):
    """What the grader saw in some of a question's tests."""

    checks: list[CheckResult]
    lines: list[tuple[str, str]]


class Focus(NamedTuple):
    """Where the code is opened. Files are counted, since a name may be hidden."""

    file: int = 0
    cell: int = 0
    line: int = 0


def answer_pane(question: Question, contents: Contents) -> str:
    focus = _focus(question, contents)
    if question.is_manual:
        answer = answer_to(question.checks[0], contents)
        text = clipped(contents.code(answer.text) if answer.is_code else contents.text(answer.text))
        lines = coloured_lines(text) if answer.is_code else []
        outputs = _shown(answer.outputs, contents)
        return render_piece("marking/answer", focus=focus, text=text, lines=lines, outputs=outputs)
    alike = defaultdict(list)
    for check in question.checks:
        alike[check.lines].append(check)
    evidence = [
        Evidence(checks, [(label, contents.text(text)) for label, text in lines]) for lines, checks in alike.items()
    ]
    return render_piece("marking/tests", focus=focus, checks=question.checks, evidence=evidence)


def task_pane(assignment: Assignment, check: CheckResult, is_manual: bool) -> str:
    cells = _cells_about(assignment, check, is_manual)
    texts = (slot.text for slot in cells if slot.cell.kind == "markdown" and not slot.cell.answer)
    asked = without_hints("\n\n".join(texts))
    if (criteria := criteria_of(assignment)[check.id]).rows:
        asked = asked.replace(criteria.stated, "") if criteria.stated != asked.strip() else asked  # they are beside it
    model = []
    for cell in (slot.cell for slot in cells if slot.cell.answer and slot.item == check.item):
        markers = "|".join(map(re.escape, assignment.nbgrader.solution))
        text = re.sub(rf"(?m)^.*(?:{markers}).*\n?", "", cell.source).rstrip()
        if cell.source != cell.released and (cell.id == check.id or not is_manual):
            model.append((text, coloured_lines(text) if cell.kind == "code" else []))
    return render_piece("marking/task", asked=asked.strip(), model=model, is_manual=is_manual)


def code_pane(paper: Paper, contents: Contents) -> str:
    """The student's own code, and any cell that has a saved output."""
    outputs = defaultdict(list)
    for output in _shown(contents.outputs, contents):
        outputs[output.file, output.cell].append(output)
    given = {cell.text.strip() for notebook in paper.assignment.notebooks for cell in notebook.cells}
    files = []
    for file in contents.files:
        own = (cell for cell in file.cells if cell.kind == "code" and cell.text.strip() not in given)
        cells = sorted({*own, *(c for c in file.cells if (file.name, c.number) in outputs)}, key=lambda c: c.number)
        shown = (c._replace(text=contents.code(c.text) if c.kind == "code" else contents.text(c.text)) for c in cells)
        files.append(file._replace(cells=tuple(shown)))
    numbers = {file.name: number for number, file in enumerate(files, 1)}
    listing = Listing(files, (), ())
    return render_piece("marking/code", listing=listing, numbers=numbers, outputs=outputs, name=contents.text)


def _shown(outputs: Sequence[SavedOutput], contents: Contents) -> list[SavedOutput]:
    return [each if each.picture_type else each._replace(content=contents.text(each.content)) for each in outputs]


def _focus(question: Question, contents: Contents) -> Focus:
    check, names = question.checks[0], [file.name for file in contents.files]
    place = check.place or _start_of_answer(question, contents)
    return Focus(names.index(place.file) + 1, place.cell, place.line) if place and place.file in names else Focus()


def _start_of_answer(question: Question, contents: Contents) -> Place | None:
    """Where the item's function is defined. Else the cell of the answer that the check follows."""
    check, assignment = question.checks[0], question.paper.assignment
    file = contents.answers.files.get(check.item)
    functions = next(item.functions for item in assignment.items if item.name == check.item)
    if file and functions and not question.is_manual and (place := definition_in(file, functions[0])):
        return place
    for slot in reversed(_cells_about(assignment, check, question.is_manual)):
        for name, cell in contents.answers.cells.get(slot.cell.id, ()):
            return Place(name, cell.number, 0)
    return None


def _cells_about(assignment: Assignment, check: CheckResult, is_manual: bool) -> list[ReleasedCell]:
    """The stretch of the notebook that leads up to the check. All of it states a game's rules."""
    item = next(item for item in assignment.items if item.name == check.item)
    slots = next(each for each in released_cells(assignment).values() if any(s.cell.id == check.id for s in each))
    end = next(place for place, slot in enumerate(slots) if slot.cell.id == check.id)
    if item.kind == "game" and not is_manual:
        return slots[:end]
    start = end if is_manual else max((place for place in range(end) if slots[place].cell.answer), default=end)
    while start and slots[start - 1].cell.points is None:
        start -= 1
    return slots[start : end + 1]
