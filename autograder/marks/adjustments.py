"""The instructor's adjustments, matched to the students of a batch."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from autograder.errors import UsageError
from autograder.intake.hand_in import HandIn, key_finder
from autograder.marks.adjustment_rows import Adjustment, read_adjustments
from autograder.marks.review import Kind
from autograder.model import Result, Submission
from autograder.spreadsheet import fold

TEAM_REASON = "Granted for your team's work."


class Adjustments:
    """The file's rows, matched to the people of one batch. A row that fits nobody is a UsageError."""

    def __init__(self, path: Path, people: Sequence[HandIn]) -> None:
        rows = read_adjustments(path)
        self._path = path
        self._present_key = key_finder(people)
        self._renamed: dict[str, list[str]] = defaultdict(list)  # review notes, by student
        self._people: dict[str, dict[str, HandIn]] = defaultdict(dict)  # by any id or name, then by student
        self._rows: dict[str, list[Adjustment]] = defaultdict(list)  # by student
        self._credits: dict[str, list[Adjustment]] = defaultdict(list)  # teammate rows, by who is credited
        self._teammates: dict[int, HandIn] = {}  # by row
        for person in people if rows else ():
            self._register(person)
        for row in rows:  # first, so that any row can name a teammate
            if row.action == "teammate":
                self._teammates[row.row] = self._find_teammate(row)
        for row in rows:
            self._add(row)
        for student, credits in self._credits.items():
            for row in credits:
                self._refuse_clash(row, self._rows[student], "teammate", f"{student} both gives and is given work")

    def attempts(self, student: str) -> Mapping[str, int]:
        """The chosen attempt by assignment, where "" stands for any."""
        return {fold(row.assignment): int(row.number) for row in self._rows[student] if row.action == "attempt"}

    def teammates(self, submission: Submission) -> list[Submission]:
        """This work again under each teammate's identity, without the history of its author's hand-ins."""
        if not (rows := [row for row in self._own_rows(submission) if row.action == "teammate"]):
            return []
        # A file's name can hold its author's id.
        ids = "|".join(re.escape(key) for key in (submission.student, submission.name, submission.lms_id) if key)
        texts = (submission.not_zipped, *submission.problems)
        not_zipped, *problems = (re.sub(rf"(?<![^\W_])(?:{ids})(?![^\W_])", "...", text) for text in texts)
        shared = replace(submission, attempt=1, attempts=1, repairs=(), not_zipped=not_zipped, problems=tuple(problems))
        return [self._teammates[row.row].as_author_of(shared) for row in rows]

    def is_replaced(self, student: str, assignment: str) -> bool:
        """Does a teammate's work count in place of this student's own?"""
        return self.author(student, assignment) != student

    def author(self, student: str, assignment: str) -> str:
        """Whose work, and so whose marks, this student is credited with."""
        return next((row.student for row in self._credits[student] if row.covers(assignment)), student)

    def rows_for(self, submission: Submission) -> list[Adjustment]:
        """What `settle` needs. Waivers and extensions follow shared work, but their reasons stay with its author."""
        own = self._own_rows(submission)
        rows = [row for row in own if row.action != "teammate"]
        for credit in self._credits[submission.student]:
            if credit.covers(submission.assignment):
                theirs = self._own_rows(replace(submission, student=credit.student))
                rows += [replace(row, reason=TEAM_REASON) for row in theirs if row.action in ("waive", "extend")]
                rows.append(credit)
        return rows

    def note_unused(self, results: Sequence[Result]) -> list[Result]:
        """The results, with a review note for each row whose student was renamed, or did not hand its assignment in."""
        noted = [replace(each, review=(*each.review, *self._renamed.get(each.student, ()))) for each in results]
        places = defaultdict(list)
        for index, result in enumerate(results):
            places[result.student].append(index)
        for student, rows in self._rows.items():
            for row in rows:
                if noted and not any(row.covers(results[index].assignment) for index in places[student]):
                    index = places[student][0] if places[student] else 0
                    note = row.unused(f'{student} has no result for "{row.assignment or "any assignment"}"')
                    noted[index] = replace(noted[index], review=(*noted[index].review, note))
        return noted

    def _own_rows(self, submission: Submission) -> list[Adjustment]:
        return [row for row in self._rows[submission.student] if row.covers(submission.assignment)]

    def _register(self, person: HandIn) -> HandIn:
        for key in filter(None, (person.student, person.name, person.lms_id, *person.former_keys)):
            self._people[fold(key)][person.student] = person
        return person

    def _find(self, row: Adjustment, text: str) -> HandIn | None:
        found = self._people.get(fold(text)) or self._people.get(fold(text.removeprefix("'")), {})
        if not found and (key := self._present_key(text)) != text:
            self._renamed[key].append(Kind.RENAMED.note(f'row {row.row} names "{text}", which was taken to be {key}.'))
            return self._find(row, key)
        if len(found) > 1 and text not in found:
            students = ", ".join(sorted(found))
            raise self._error(row, f'"{text}" matches several students ({students}); use one of those ids')
        return found.get(text) or next(iter(found.values()), None)

    def _find_teammate(self, row: Adjustment) -> HandIn:
        named = re.fullmatch(r"(.+?) *\((.+)\)", row.value)
        name, key = named.groups() if named else ("", row.value)
        return self._find(row, row.value) or self._find(row, key) or self._register(HandIn(key, name, key))

    def _add(self, row: Adjustment) -> None:
        if (person := self._find(row, row.student)) is None:
            raise self._error(row, f'"{row.student}" matches no student in this batch; see grades.csv for their ids')
        row = replace(row, student=person.student)
        if row.action == "attempt":
            self._refuse_clash(row, self._rows[row.student], "attempt", f"two attempts are chosen for {row.student}")
        if row.action == "teammate":
            teammate = self._teammates[row.row].student
            if teammate == row.student:
                raise self._error(row, "the value should be the teammate, not the student who handed the work in")
            self._refuse_clash(row, self._credits[teammate], "teammate", f"{teammate} is credited twice")
            self._credits[teammate].append(row)
        self._rows[row.student].append(row)

    def _refuse_clash(self, row: Adjustment, others: Iterable[Adjustment], action: str, fault: str) -> None:
        for other in others:
            if other.action == action and (row.covers(other.assignment) or other.covers(row.assignment)):
                raise self._error(row, f"{fault}, here and in row {other.row}")

    def _error(self, row: Adjustment, fault: str) -> UsageError:
        return UsageError(f"{self._path}, row {row.row}: {fault}.")
