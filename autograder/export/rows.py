"""Which rows of the sheet each result belongs in. A mark in the wrong row is worse than an empty cell."""

from collections import Counter
from typing import NamedTuple

from autograder.export.report import label
from autograder.gradebook.roster import Roster
from autograder.lms.records import Layout, Row
from autograder.model import Result


class Matches(NamedTuple):
    placed: list[tuple[Row, Result]]
    unplaced: list[tuple[Result, str]]  # each with the reason
    missing: list[Row]
    has_teams: bool


def match_rows(results: list[Result], layout: Layout, roster: Roster, assignment: str) -> Matches:
    by_student = roster.rows_in(layout, assignment)
    found = [by_student[result.student] for result in results]
    has_teams = any(each.team for each in found)
    # A `teammate` row is the instructor's own word, so it wins over the Group column.
    credited = {row for result, each in zip(results, found, strict=True) if result.is_credited for row in each.rows}
    found = [each._replace(rows=[row for row in each.rows if not (each.team and row in credited)]) for each in found]
    # A roster that lacks the LMS's ids credits a group's uploader too, under their login.
    own = {(result.student, row) for result, each in zip(results, found, strict=True) for row in each.rows}
    pairs = [
        (result, each)
        for result, each in zip(results, found, strict=True)
        if not any((roster.works[result.student, result.assignment].source, row) in own for row in each.rows)
    ]
    claims = Counter(_person(student) for _, each in pairs for student in each.rows)
    matches = Matches([], [], [each for each in layout.rows if each.id and _person(each) not in claims], has_teams)
    for result, (rows, team, doubt) in pairs:
        if len(rows) > 1 and not team:
            doubt = f"rows {' and '.join(str(student.position + 1) for student in rows)} both match"
        if result.status == "graded" and not result.assignment:  # by a `points` row, which may be meant for another
            doubt = "nothing tells which assignment this work is for"
        if doubt or not rows:
            matches.unplaced.append((result, doubt or "no row matches"))
            continue
        for student in rows:
            if claims[_person(student)] == 1:
                matches.placed.append((student, result))
            else:
                why = f"other work also matches row {student.position + 1}, {label(student.name, student.id)}"
                matches.unplaced.append((result, why))
    return matches


def _person(student: Row) -> str | int:
    """Someone in two teams may have two rows."""
    return student.id or student.position
