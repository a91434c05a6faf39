"""The marks that markers send back as CSV files. A doubtful one never counts: it is listed for the instructor."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from autograder.gradebook.answers import Answers, is_same_answer
from autograder.gradebook.folder import MARKS
from autograder.gradebook.review import Kind
from autograder.gradebook.roster import Roster
from autograder.model import Assignment, Check, Mark, Result, Submission
from autograder.spreadsheet import fold, from_text, read_number, read_table


class MarkRow(NamedTuple):
    where: str
    assignment: str
    student: str
    check: str
    score: str
    comment: str
    answer: str  # the digest of what was marked; empty in a sheet that someone typed


def sheets_in(out: Path) -> list[Path]:
    """Not what a spreadsheet or a desktop leaves beside them, nor a marker's page that came back with its sheet."""
    found = (path for path in sorted((out / MARKS).rglob("*")) if path.is_file())
    return [
        path
        for path in found
        if not any(step.startswith((".", "~$", "__MACOSX")) for step in path.relative_to(out).parts)
        and path.suffix.lower() not in (".html", ".ini", ".db")
    ]


class MarkSheets:
    def __init__(self, out: Path, roster: Roster) -> None:
        self._rows: dict[tuple[str, str], list[MarkRow]] = defaultdict(list)  # by folded assignment, and student
        for path in sheets_in(out):
            table = read_table(path, ["assignment", "student", "check", "score"], ["comment", "answer"])
            for number, cells in table:
                where = f"{path.relative_to(out).as_posix()}, row {number}"
                row = MarkRow(where, **{title: from_text(text) for title, text in cells.items()})
                if row.score or row.comment:
                    self._rows[fold(row.assignment), roster.student_of(row.student, row.assignment)].append(row)

    def added_to(
        self, marks: Mapping[str, Mark], assignment: Assignment | None, submission: Submission
    ) -> Mapping[str, Mark]:
        """The formgrader's `marks` for this work, together with the sheets'."""
        if not assignment or not (rows := self._rows.get((fold(assignment.name), submission.student))):
            return marks
        answers, together = Answers(assignment, submission), dict(marks)
        for check in assignment.checks:
            if own := [row for row in rows if fold(row.check) == fold(check.id)]:
                together[check.id] = _settled(check, own, marks.get(check.id, Mark()), answers.digest(check.id))
        return together

    def note_unused(self, results: list[Result], known: Collection[str]) -> list[Result]:
        """The results, with a review note for each row that fits no check of any of them."""
        noted = list(results)
        places = {(fold(each.assignment), each.student): index for index, each in enumerate(results)}
        students, assignments = {each.student for each in results}, {name for name, _ in places}
        for (name, student), rows in self._rows.items() if results else ():
            index = places.get((name, student))
            if (
                index is None
                and fold(student) in known
                and (student not in students or (name in known and name not in assignments))
            ):
                continue  # their work is no longer in the folder
            notes = _unused(rows, None if index is None else results[index])
            noted[index or 0] = noted[index or 0].noted(*notes)
        return noted


def _unused(rows: list[MarkRow], result: Result | None) -> Iterator[str]:
    for row in rows:
        if result is None:
            why = f'"{row.student}" has no result for "{row.assignment}"'
        elif result.is_credited:
            why = f"{row.student} gets a teammate's marks"
        elif all(fold(check.id) != fold(row.check) for check in result.checks):
            why = f'the result has no check "{row.check}"'
        else:
            continue
        yield Kind.MARK.note(f"{row.where} does not count: {why}.")


def _settled(check: Check, rows: list[MarkRow], given: Mark, answer: str) -> Mark:
    current = [row for row in rows if not row.answer or is_same_answer(row.answer, answer)]
    scores: dict[Decimal, str] = {} if given.score is None else {given.score: "the formgrader"}
    doubts, comments = [], [given.comment]
    for row in current:
        score = read_number(row.score)
        if row.score and (score is None or not 0 <= score <= check.points):
            wanted = f"a number from 0 to {check.points.normalize():f}"
            doubts.append(f'has the score "{row.score}" in {row.where}. That is not {wanted}, so it does not count.')
            continue
        if score is not None:
            scores.setdefault(score, row.where)
        comments.append(row.comment.replace("\r\n", "\n"))
    if not scores:  # else the new answer has been marked
        for row in (row for row in rows if row not in current):
            doubts.append(f"was marked in {row.where} before the answer changed, so that mark does not count.")
    if len(scores) > 1:
        each = " and ".join(f"{score.normalize():f} in {where}" for score, where in scores.items())
        doubts.append(f"has marks that disagree: {each}. None counts until you remove or correct all but one.")
        return replace(given, score=None, comment="", stale=False, doubts=tuple(doubts), disputed=True)
    comment = "\n\n".join(dict.fromkeys(filter(None, comments)))
    return replace(given, score=next(iter(scores), None), comment=comment, doubts=tuple(doubts))
