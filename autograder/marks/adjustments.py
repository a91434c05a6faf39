"""The instructor's adjustments, matched to the students of a batch."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from autograder.errors import UsageError
from autograder.intake.hand_in import Entry, HandIn, key_finder
from autograder.marks.adjustment_rows import EVERYONE, Adjustment, read_adjustments
from autograder.marks.people import People
from autograder.marks.review import Kind
from autograder.model import Result, Submission
from autograder.spreadsheet import fold, fold_id

TEAM_REASON = "Granted for your team's work."


class Adjustments:
    """The file's rows, matched to the people of one batch. A row that fits nobody is a UsageError.

    `entries` say who has work on which assignment, if that has been read by now; a teammate row needs them. `known`
    holds the folded ids and names of all whom the output folder has met, in this batch or not.
    """

    def __init__(
        self,
        path: Path,
        hand_ins: Sequence[HandIn],
        entries: Sequence[Entry] = (),
        people: People | None = None,
        known: Collection[str] = (),
    ) -> None:
        rows = read_adjustments(path)
        self._path, self._known = path, known
        self._present_key = key_finder(hand_ins)
        self._joined = people.work_by_id(entries) if people and rows else {}
        self._teams = {(each.student, name) for each, name in entries if people and len(people.of(each, name)) > 1}
        self._assignments: dict[str, list[str]] = defaultdict(list)  # by student
        for author, assignment in entries:
            self._assignments[author.student].append(assignment)
        self._renamed: dict[str, list[str]] = defaultdict(list)  # review notes, by student
        self._people: dict[str, dict[str, HandIn]] = defaultdict(dict)  # by any id or name, then by student
        self._rows: dict[str, list[Adjustment]] = defaultdict(list)  # by student
        self._absent: list[Adjustment] = []
        self._credits: dict[str, list[Adjustment]] = defaultdict(list)  # teammate rows, by who is credited
        self._teammates: dict[int, HandIn] = {}  # by row
        for person in hand_ins if rows else ():
            self._register(person)
        for row in rows:  # first, so that any row can name a teammate
            if row.action == "teammate":
                self._teammates[row.row] = self._find_teammate(row)
        if people and self._teammates:
            self._joined = people.work_by_id([*entries, *self._only_credited(rows)])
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
        rows = [row for row in self._covering(submission.student, submission.assignment) if row.action == "teammate"]
        if not rows:
            return []
        # A file's name can hold its author's id.
        ids = "|".join(re.escape(key) for key in (submission.student, submission.name, submission.lms_id) if key)
        texts = (submission.not_zipped, *submission.problems)
        not_zipped, *problems = (re.sub(rf"(?<![^\W_])(?:{ids})(?![^\W_])", "...", text) for text in texts)
        shared = replace(submission, attempt=1, attempts=1, repairs=(), not_zipped=not_zipped, problems=tuple(problems))
        return [self._teammates[row.row].as_author_of(shared) for row in rows]

    def is_replaced(self, student: str, assignment: str) -> bool:
        """Does a teammate's work count in place of this student's own?"""
        return bool(self._credited(student, assignment))

    def rows_for(self, submission: Submission) -> list[Adjustment]:
        """What `settle` needs. Waivers and deadlines follow shared work, but their reasons stay with its author."""
        student, name = submission.student, submission.assignment
        rows = [row for row in self._covering(student, name) if row.action != "teammate"]
        for credit in self._credited(student, name):
            theirs = [row for row in self._covering(credit.student, name) if row.action in ("waive", "extend", "late")]
            rows += [*(replace(row, reason=TEAM_REASON) for row in theirs), credit]
        rows += self._covering(EVERYONE, name)
        late = [row for row in rows if row.action == "late"]  # one's own, else the team's, else the class's
        return [row for row in rows if row not in late[1:]]

    def note_unused(self, results: Sequence[Result]) -> list[Result]:
        """The results, with a review note for each row whose student was renamed, or that reached no result."""
        noted = [each.noted(*self._renamed.get(each.student, ())) for each in results]
        places = defaultdict(list)
        for index, result in enumerate(results):
            places[result.student].append(index)
        for row in [*self._absent, *(row for rows in self._rows.values() for row in rows)] if noted else ():
            if row.is_for_everyone:
                changes = (change for each in results if row.covers(each.assignment) for change in each.adjustments)
                used = any((change.action, change.reason) == (row.action, row.reason) for change in changes)
                why = "it applies to nobody's work"
            else:
                used = any(row.covers(results[index].assignment) for index in places[row.student])
                why = f'{row.student} has no result for "{row.assignment or "any assignment"}"'
            if not used:
                index = next(iter(places[row.student]), 0)
                noted[index] = noted[index].noted(row.unused(why))
        return noted

    def _credited(self, student: str, assignment: str) -> list[Adjustment]:
        """The teammate row that gives this student work, if its author has any to give."""
        rows = self._credits[student]
        return [row for row in rows if row.covers(assignment) and assignment in self._assignments[row.student]]

    def _covering(self, student: str, assignment: str) -> list[Adjustment]:
        return [row for row in self._rows[student] if row.covers(assignment)]

    def _register(self, person: HandIn) -> HandIn:
        for key in filter(None, (person.student, person.name, person.lms_id, *person.former_keys)):
            self._people[fold(key)][person.student] = person
        return person

    def _find(self, row: Adjustment, text: str) -> HandIn | None:
        found = self._people.get(fold(text)) or self._people.get(fold(text.removeprefix("'")), {})
        if not found and (key := self._present_key(text)) != text:
            self._renamed[key].append(Kind.RENAMED.note(f'row {row.row} names "{text}", which was taken to be {key}.'))
            return self._find(row, key)
        if len(found) > 1 and text not in found:  # Moodle gives one person an id in each assignment
            found = {key: each for key, each in found.items() if any(map(row.covers, self._assignments[key]))} or found
        if len(found) > 1 and text not in found:
            students = ", ".join(sorted(found))
            raise self._error(row, f'"{text}" matches several students ({students}); use one of those ids')
        return found.get(text) or next(iter(found.values()), None)

    def _joined_work(self, row: Adjustment, text: str) -> list[Entry]:
        """What the row covers of the work that a roster or a worksheet gives to this id."""
        return [(author, name) for author, name in self._joined.get(fold_id(text), ()) if name and row.covers(name)]

    def _find_teammate(self, row: Adjustment) -> HandIn:
        named = re.fullmatch(r"(.+?) *\((.+)\)", row.value)
        name, key = named.groups() if named else ("", row.value)
        if len(joined := self._joined_work(row, key)) == 1:
            return joined[0][0]
        return self._find(row, row.value) or self._find(row, key) or self._register(HandIn(key, name, key))

    def _only_credited(self, rows: Iterable[Adjustment]) -> list[Entry]:
        """The work that teammates are given, where they handed in none."""
        found: dict[tuple[str, str], HandIn] = {}
        for row in (row for row in rows if row.action == "teammate"):
            teammate, names = self._teammates[row.row], [name for _, name in self._joined_work(row, row.student)]
            if not names and (author := self._find(row, row.student)):
                names = [*filter(row.covers, self._assignments[author.student])]
            found |= {(teammate.student, name): teammate for name in names}
        return [(each, name) for (key, name), each in found.items() if name not in self._assignments[key]]

    def _add(self, row: Adjustment) -> None:
        if row.is_for_everyone:
            return self._add_for_one(row)
        joined = self._joined_work(row, row.student)
        for author, assignment in joined:
            if row.action == "points" and (author.student, assignment) in self._teams:
                fault = f"points for {row.student} would go to the whole team in {assignment}"
                raise self._error(row, f"{fault}; name {author.student} for that, or change the one mark in your LMS")
            self._add_for_one(replace(row, student=author.student, assignment=assignment))
        if person := self._find(row, row.student):
            if all(author.student != person.student for author, _ in joined):
                self._add_for_one(replace(row, student=person.student))
        elif not joined:
            if not any(fold(text) in self._known for text in (row.student, row.student.removeprefix("'"))):
                raise self._error(
                    row, f'"{row.student}" matches no student in this batch; see grades.csv for their ids'
                )
            self._absent.append(row)

    def _add_for_one(self, row: Adjustment) -> None:
        if row.action == "attempt":
            self._refuse_clash(row, self._rows[row.student], "attempt", f"two attempts are chosen for {row.student}")
        if row.action == "late":
            self._refuse_clash(row, self._rows[row.student], "late", f"the days late are given twice for {row.student}")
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
