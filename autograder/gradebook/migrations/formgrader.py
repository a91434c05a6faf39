"""Takes in the marks that formats 1 and 2 kept in an nbgrader gradebook. Every total stays as it was.

Beside nbgrader's tables that file has `highcard_mark`, which says what answer each mark was given on, and holds the
marks that the formgrader no longer showed.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from autograder.errors import UsageError
from autograder.gradebook.answers import Answers, is_same_answer
from autograder.gradebook.backups import offer
from autograder.gradebook.given_marks import GivenMark
from autograder.gradebook.mark_rule import Standing
from autograder.gradebook.roster import Roster, WorkKey
from autograder.gradebook.term import Term
from autograder.kit.files.text import listed
from autograder.model import Assignment, Check, CheckResult

GRADEBOOK = Path("marking", "gradebook.db")
QUERY = """
SELECT m.assignment, m.student, m.cell, m.score, m.extra, m.comment, m.given_on, m.shown,
    CASE WHEN g.id IS NULL THEN m.score ELSE g.manual_score END AS new_score,
    CASE WHEN g.id IS NULL THEN m.extra ELSE g.extra_credit END AS new_extra,
    CASE WHEN c.id IS NULL THEN m.comment ELSE c.manual_comment END AS new_comment,
    g.needs_manual_grade = 0
FROM highcard_mark m LEFT JOIN grade g ON g.id = m.id LEFT JOIN comment c ON c.id = m.id
WHERE new_score IS NOT NULL OR new_extra OR trim(new_comment, char(9, 10, 13, 32)) != ''
ORDER BY m.rowid  -- those on show come first, so of one student's two keys the newer wins
"""


class OldMark(NamedTuple):
    score: Decimal | None = None
    extra: Decimal = Decimal(0)
    comment: str = ""
    answer: str = ""


def take_marks(term: Term, say: Callable[[str], None]) -> None:
    gradable, changed = {case.work.key: case for case in term.cases}, []
    for (student, name), old in _read(term.store.out, term.roster).items():
        assignment, answers = term.course.get(name), None
        if assignment and (case := gradable.get((student, name))):
            submission = case.attempt(term.store, assignment).submission
            answers = Answers(assignment, submission) if submission.files else None
            if answers and _is_on_changed_answer(old, answers):
                changed.append(f"{student} ({name})")
        checks = {check.id: check for check in assignment.checks} if assignment else {}
        for cell, mark in (_by_check(old, assignment, answers) if assignment and answers else old).items():
            given = _as_given(GivenMark(name, student, cell, mark.answer), mark, checks.get(cell))
            if answers and cell in checks:
                given = _with_markers_score(replace(given, answer=answers.digest(cell)), checks[cell], term)
            term.store.set_mark(given)
    if changed:
        say(f"Marks that were given before the answer changed still count, for {listed(changed, len(changed))}.")


def _read(out: Path, roster: Roster) -> dict[WorkKey, dict[str, OldMark]]:
    path = out / GRADEBOOK
    found: dict[WorkKey, dict[str, OldMark]] = defaultdict(dict)
    try:
        with closing(sqlite3.connect(path, timeout=30)) as database:
            for assignment, student, cell, mark in _rows(database):
                cells = found[roster.student_of(student, assignment), assignment]
                newer = cells.setdefault(cell, mark)
                if newer.score is None and mark.score is not None:
                    cells[cell] = mark._replace(comment=newer.comment or mark.comment)
    except (sqlite3.Error, ValueError, TypeError, AttributeError) as error:
        advice = offer(out, GRADEBOOK) or "Restore it from a backup, or move it away to go on without those marks."
        raise UsageError(f"{path} holds the marks given by hand, but cannot be read ({error}). {advice}") from None
    return found


def _rows(database: sqlite3.Connection) -> Iterator[tuple[str, str, str, OldMark]]:
    """A mark that was changed or resolved in the formgrader rests on the answer that it showed."""
    for assignment, student, cell, *row in database.execute(QUERY):
        before, (given_on, shown), now, resolved = row[:3], row[3:5], row[5:8], row[8]
        score, extra, comment = now
        if abs(score or 0) + abs(extra or 0) >= 10**9:
            raise ValueError(f"a score on {cell} is out of range")
        mark = OldMark(
            None if score is None else Decimal(str(score)),
            Decimal(str(extra or 0)),
            (comment or "").strip(),
            shown if resolved or now != before else given_on,
        )
        yield assignment, student.decode("utf-8", "surrogatepass"), cell, mark


def _is_on_changed_answer(old: dict[str, OldMark], answers: Answers) -> bool:
    cells = (slot.cell.id for slot in answers.slots if slot.cell.id in old)
    return any(not is_same_answer(old[cell].answer, answers.digest(cell)) for cell in cells)


def _by_check(old: dict[str, OldMark], assignment: Assignment, answers: Answers) -> dict[str, OldMark]:
    """A comment on an answer cell that has no points goes to the first check of its item."""
    marks = dict(old)
    for slot in (slot for slot in answers.slots if slot.cell.id in old and slot.cell.points is None):
        if first := next((check.id for check in assignment.checks if check.item == slot.item), None):
            remark, mark = marks.pop(slot.cell.id), marks.get(first, OldMark())
            marks[first] = mark._replace(comment=f"{mark.comment}\n\n{remark.comment}".strip())
    return marks


def _as_given(blank: GivenMark, old: OldMark, check: Check | None) -> GivenMark:
    """A score that was out of range counted, so what lies outside the range becomes extra credit."""
    score, extra = old.score, old.extra
    if score is not None and check:
        within = min(max(score, Decimal(0)), check.points)
        score, extra = within, extra + score - within
    return replace(
        blank,
        score="" if score is None else _text(score),
        extra=_text(extra) if extra else "",
        comment=old.comment,
        is_on_result=not (check and check.manual and score is not None),
    )


def _text(number: Decimal) -> str:
    return f"{round(number, 12).normalize():f}"


def _with_markers_score(given: GivenMark, check: Check, term: Term) -> GivenMark:
    """A comment beside a score from a marker's file was shown to the student, so it is no draft."""
    if given.score or not given.comment:
        return given
    result = CheckResult(check.id, check.title, check.item, "open", Decimal(0), check.points)
    standings: list[Standing] = term.hand_marks.standings(
        given.assignment, given.student, [result], lambda _: given.answer
    )
    counted = [mark for standing in standings for mark in standing.counted]
    return replace(given, score=counted[0].score) if counted else given
