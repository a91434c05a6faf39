"""The top of a student's feedback: the costliest causes, each with its lines of their code."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from autograder.kit.records.source import Place, SourceFile, definition_in
from autograder.model import Assignment, Submission
from autograder.reports.causes import MOST_SHOWN, Cause

LONGEST_LINE = 200


class Line(NamedTuple):
    place: Place
    code: str


class Start(NamedTuple):
    cause: Cause
    lines: list[Line]


def start_here(causes: Sequence[Cause], assignment: Assignment | None, submission: Submission) -> list[Start]:
    starts = []
    for cause in causes[:MOST_SHOWN]:
        places = cause.places or [*_definitions(cause, assignment, submission)]
        starts.append(Start(cause, [Line(place, _code_at(place, submission.files)) for place in places]))
    return starts


def _definitions(cause: Cause, assignment: Assignment | None, submission: Submission) -> Iterator[Place]:
    """Where no one line is to blame, the student starts at the item's `def`."""
    files = {file.name: file for file in submission.files}
    for item in assignment.items if assignment else ():
        file = files.get(submission.items.get(item.name, ""))
        if item.name in cause.items and item.functions and file:
            method = item.methods[0].partition(".")[2] if len(item.methods) == 1 else ""
            places = (definition_in(file, name) for name in (method, item.functions[0]) if name)
            yield from [*filter(None, places)][:1]


def _code_at(place: Place, files: Sequence[SourceFile]) -> str:
    cells = (cell for file in files if file.name == place.file for cell in file.cells if cell.number == place.cell)
    lines = next((cell.text.split("\n") for cell in cells), [])
    return "".join(lines[place.line - 1 : place.line]).strip()[:LONGEST_LINE]
