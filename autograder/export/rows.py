"""Which rows of the sheet each result belongs in. A mark in the wrong row is worse than an empty cell."""

from collections import Counter
from typing import NamedTuple

from autograder.export.report import label
from autograder.intake.sheet_rows import RowIndex
from autograder.intake.sheets import Layout, Student
from autograder.model import Result


class Matches(NamedTuple):
    placed: list[tuple[Student, Result]]
    unplaced: list[tuple[Result, str]]  # each with the reason
    missing: list[Student]


def match_rows(results: list[Result], layout: Layout) -> Matches:
    index = RowIndex(layout, results)
    found = list(map(index.find, results))
    # A `teammate` row is the instructor's own word, so it wins over the Group column.
    credited = {row for result, each in zip(results, found, strict=True) if result.is_credited for row in each.rows}
    found = [each._replace(rows=[row for row in each.rows if not (each.team and row in credited)]) for each in found]
    claims = Counter(_person(student) for each in found for student in each.rows)
    matches = Matches([], [], [each for each in layout.students if each.id and _person(each) not in claims])
    for result, (rows, team, doubt) in zip(results, found, strict=True):
        if len(rows) > 1 and not team:
            doubt = f"rows {' and '.join(str(student.row + 1) for student in rows)} both match"
        if result.status == "graded" and not result.assignment:  # by a `points` row, which may be meant for another
            doubt = "nothing tells which assignment this work is for"
        if doubt or not rows:
            matches.unplaced.append((result, doubt or "no row matches"))
            continue
        for student in rows:
            if claims[_person(student)] == 1:
                matches.placed.append((student, result))
            else:
                why = f"other work also matches row {student.row + 1}, {label(student.label, student.id)}"
                matches.unplaced.append((result, why))
    return matches


def _person(student: Student) -> str | int:
    """Someone in two teams may have two rows."""
    return student.id or student.row
