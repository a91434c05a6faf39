"""Reads the marks that people gave in the formgrader. It uses sqlite3, because nbgrader takes seconds to import.

Beside nbgrader's tables the gradebook has one of ours. It records which answer each mark was given on, and holds the
marks of students and tests that the formgrader no longer shows.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from autograder.errors import UsageError
from autograder.gradebook.answers import Answers, is_same_answer
from autograder.gradebook.backups import offer
from autograder.gradebook.folder import GRADEBOOK
from autograder.gradebook.roster import Roster
from autograder.model import Assignment, Mark, Submission

OUR_TABLE = """
CREATE TABLE highcard_mark (
    id TEXT PRIMARY KEY,  -- also the id of its rows in `grade` and `comment`
    assignment TEXT, student TEXT, cell TEXT,
    score FLOAT, extra FLOAT, comment TEXT,  -- the mark when the gradebook was written
    given_on TEXT, shown TEXT  -- digests of the answer that it was given on, and of the one on show
)"""
QUERY = """
SELECT m.assignment, m.student, m.cell, m.score, m.extra, m.comment, m.given_on, m.shown,
    CASE WHEN g.id IS NULL THEN m.score ELSE g.manual_score END AS new_score,
    CASE WHEN g.id IS NULL THEN m.extra ELSE g.extra_credit END AS new_extra,
    CASE WHEN c.id IS NULL THEN m.comment ELSE c.manual_comment END AS new_comment,
    g.needs_manual_grade = 0
FROM highcard_mark m LEFT JOIN grade g ON g.id = m.id LEFT JOIN comment c ON c.id = m.id
WHERE (new_score IS NOT NULL OR new_extra OR trim(new_comment, char(9, 10, 13, 32)) != '') {only}
ORDER BY m.rowid  -- those on show come first, so of one student's two keys the newer wins
"""


class StoredMark(NamedTuple):
    score: float | None = None
    extra: float | None = None
    comment: str | None = None
    answer: str = ""  # its digest


class StoredRow(NamedTuple):
    assignment: str
    student: str
    cell: str
    mark: StoredMark
    shown: str  # the digest of the answer that the formgrader shows


StoredMarks = dict[tuple[str, str], dict[str, StoredMark]]  # by assignment and student, then cell


def read_marks(out: Path, roster: Roster) -> StoredMarks:
    """Marks stored under an earlier key of a student come under the present key."""
    path = out / GRADEBOOK
    if not path.exists():
        return {}
    given: StoredMarks = defaultdict(dict)
    try:
        with closing(sqlite3.connect(path, timeout=30)) as database:
            for assignment, student, cell, mark, _ in stored_rows(database):
                cells = given[assignment, roster.student_of(student, assignment)]
                newer = cells.setdefault(cell, mark)
                if newer.score is None and mark.score is not None:
                    cells[cell] = mark._replace(comment=newer.comment or mark.comment)
    except (sqlite3.Error, ValueError, TypeError, AttributeError) as error:
        advice = offer(out, GRADEBOOK) or "Restore it from a backup, or move it away to go on without those marks."
        raise UsageError(f"{path} holds the marks given by hand, but cannot be read ({error}). {advice}") from None
    return dict(given)


def stored_rows(database: sqlite3.Connection, key: str | None = None) -> Iterator[StoredRow]:
    """Every mark, or the one with that id. One that was changed or resolved rests on the answer on show."""
    query = QUERY.format(only="AND m.id = :key" if key else "")
    for assignment, student, cell, *row in database.execute(query, {"key": key}):
        before, (given_on, shown), now, resolved = row[:3], row[3:5], row[5:8], row[8]
        if not all(number is None or abs(number) < 10**9 for number in now[:2]):
            raise ValueError(f"a score on {cell} is out of range")
        mark = StoredMark(now[0], now[1], now[2], shown if resolved or now != before else given_on)
        yield StoredRow(assignment, student.decode("utf-8", "surrogatepass"), cell, mark, shown)


def marks_for(stored: StoredMarks, assignment: Assignment | None, submission: Submission) -> Mapping[str, Mark]:
    """By check id. A comment on an answer cell that has no points goes to the first check of its part."""
    if not assignment or not (given := stored.get((assignment.name, submission.student))):
        return {}
    answers = Answers(assignment, submission)
    marks = {cell: _mark(each) for cell, each in given.items()}
    for slot in (slot for slot in answers.slots if slot.cell.id in given):
        if not is_same_answer(given[slot.cell.id].answer, answers.digest(slot.cell.id)):
            marks[slot.cell.id] = replace(marks[slot.cell.id], stale=True)
    for slot in (slot for slot in answers.slots if slot.cell.id in given and slot.cell.points is None):
        if first := next((check.id for check in assignment.checks if check.part == slot.part), None):
            remark, mark = marks.pop(slot.cell.id), marks.get(first, Mark())
            comment = f"{mark.comment}\n\n{remark.comment}".strip()
            marks[first] = replace(mark, comment=comment, stale=mark.stale or remark.stale)
    return marks


def _mark(given: StoredMark) -> Mark:
    score, extra = (Decimal(str(number or 0).removesuffix(".0")) for number in given[:2])
    return Mark(None if given.score is None else score, (given.comment or "").strip(), extra)
