"""The instructor's adjustments, each matched to the work that it is for."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from autograder.errors import UsageError
from autograder.gradebook.adjustment_rows import EVERYONE, Adjustment
from autograder.gradebook.deadlines import deadline, read_extension
from autograder.gradebook.roster import Ambiguous, Roster, Work, WorkKey
from autograder.model import Assignment, Result
from autograder.notes import Note, NoteKind
from autograder.spreadsheet import fold

TEAM_REASON = "Granted for your team's work."
SHARED = ("waive", "extend", "late")  # the actions that follow shared work


class Adjustments:
    """A row that fits nobody is a UsageError. `teammate` rows add their credits to the roster."""

    def __init__(self, path: Path, rows: Sequence[Adjustment], roster: Roster) -> None:
        self._path, self._roster = path, roster
        self._rows: dict[WorkKey, list[Adjustment]] = defaultdict(list)
        self._credits: dict[WorkKey, Adjustment] = {}  # teammate rows, by who is credited
        self._for_many: list[tuple[Adjustment, set[str] | None]] = []  # with the people's keys; None for the class
        self._unmatched: list[Adjustment] = []
        self._renamed: dict[WorkKey, list[Note]] = defaultdict(list)
        for row in rows:  # first, so that any row can name a teammate
            if row.action == "teammate":
                self._credit(row)
        for row in rows:
            self._add(row)
        self._for_many.sort(key=lambda pair: pair[1] is None)

    def attempt(self, work: Work) -> int | None:
        return next((int(row.number) for row in self._rows[work.key] if row.action == "attempt"), None)

    def rows_for(self, work: Work, assignment: Assignment | None) -> list[Adjustment]:
        """What `settle` needs. Waivers and deadlines follow shared work, but their reasons stay with its author."""
        rows = [*self._rows[work.key], *self._granted(work, assignment)]
        if work.source:
            source = self._roster.works[work.source, work.assignment]
            theirs = [*self._rows[source.key], *self._granted(source, assignment)]
            rows += [replace(row, reason=TEAM_REASON) for row in theirs if row.action in SHARED]
            reason = f"Handed in by your group, {work.group}."
            rows.append(self._credits.get(work.key) or Adjustment(0, work.source, "", "teammate", work.group, reason))
        for row, people in self._for_many:
            if row.covers(work.assignment) and (people is None or people.intersection(work.people_keys)):
                rows.append(row)
        late = [row for row in rows if row.action == "late"]  # one's own, else the team's, else the class's
        return [row for row in rows if row not in late[1:]]

    def notes_for(self, key: WorkKey) -> list[Note]:
        """For the rows that name its student as they were once called."""
        return self._renamed.get(key, [])

    def strays(self, results: Sequence[Result]) -> Iterator[Note]:
        """For the rows that reached no result."""
        for row in self._unmatched:
            student = self._roster.student_of(row.student, "")
            yield row.unused(f'{student} has no result for "{row.assignment or "any assignment"}"')
        for row, _ in self._for_many:
            changes = (change for each in results if row.covers(each.assignment) for change in each.adjustments)
            if not any((change.action, change.reason) == (row.action, row.reason) for change in changes):
                yield row.unused("it applies to nobody's work")

    def _granted(self, work: Work, assignment: Assignment | None) -> list[Adjustment]:
        """The LMS's extension, where it moves the rubric's due time."""
        if not (assignment and assignment.due and (extensions := self._roster.extensions(work))):
            return []
        due = deadline(assignment, map(read_extension, extensions))
        if due is None or due == deadline(assignment, []):
            return []
        return [Adjustment(0, work.author.student, "", "extend", f"{due:%Y-%m-%d %H:%M:%S}", "Granted in Moodle.")]

    def _find(self, row: Adjustment) -> list[Work]:
        try:
            return self._roster.find(row.student, row.assignment)
        except Ambiguous as fault:
            raise self._error(row, f'"{row.student}" {fault}') from None

    def _credit(self, row: Adjustment) -> None:
        for work in self._find(row):
            if work.key in self._credits or not work.assignment:
                continue  # `_add` says what is wrong
            source = self._roster.works[work.source or work.author.student, work.assignment]
            try:
                teammate, people = self._roster.teammate(row.value, work.assignment)
            except Ambiguous as fault:
                raise self._error(row, f'"{row.value}" {fault}') from None
            key = teammate.student, work.assignment
            if key in (work.key, source.key):
                raise self._error(row, "the value should be the teammate, not the student who handed the work in")
            if key in self._credits:
                raise self._error(row, f"{key[0]} is credited twice, here and in row {self._credits[key].row}")
            if key in self._roster.works and any(each.source == key[0] for each in self._roster.of(key[1])):
                raise self._error(row, f"{key[0]} both gives and is given work")
            self._roster.credit(source, teammate, people)
            self._credits[key] = replace(row, student=source.author.student)

    def _add(self, row: Adjustment) -> None:
        if row.is_for_everyone:
            return self._add_for_many(row, None)
        works = self._find(row)
        if not works and (people := self._roster.members(row.student)):
            return self._add_for_many(replace(row, student=EVERYONE), people)
        if not works and not self._roster.knows(row.student):
            raise self._error(row, f'"{row.student}" matches no student; see grades.csv for their ids')
        if not works:
            self._unmatched.append(row)
        for work in works:
            self._add_for_one(row, work)

    def _add_for_many(self, row: Adjustment, people: set[str] | None) -> None:
        if row.action in ("attempt", "teammate"):
            raise self._error(row, f'"{row.action}" is for one student')
        if row.action == "late":
            same = [other for other, theirs in self._for_many if theirs == people]
            self._refuse_second(row, same, "the days late are given twice")
        self._for_many.append((row, people))

    def _add_for_one(self, row: Adjustment, work: Work) -> None:
        author = work.author
        if self._roster.is_former_name(row.student):
            note = f'row {row.row} names "{row.student}", which was taken to be {author.student}.'
            self._renamed[work.key].append(Note(NoteKind.RENAMED, note))
        if row.action == "teammate":
            if work.key in self._credits:
                fault = f"{author.student} both gives and is given work, here and in row {self._credits[work.key].row}"
                raise self._error(row, fault)
            return
        names_team = fold(row.student) in map(fold, (author.student, author.name, author.lms_id, *author.former_keys))
        if row.action == "points" and len(work.people) > 1 and not names_team:
            fault = f"points for {row.student} would go to the whole team in {work.assignment}"
            raise self._error(row, f"{fault}; name {author.student} for that, or change the one mark in your LMS")
        if row.action == "attempt":
            self._refuse_second(row, self._rows[work.key], f"two attempts are chosen for {author.student}")
        if row.action == "late":
            self._refuse_second(row, self._rows[work.key], f"the days late are given twice for {author.student}")
        self._rows[work.key].append(row)

    def _refuse_second(self, row: Adjustment, others: Iterable[Adjustment], fault: str) -> None:
        for other in others:
            if other.action == row.action and (row.covers(other.assignment) or other.covers(row.assignment)):
                raise self._error(row, f"{fault}, here and in row {other.row}")

    def _error(self, row: Adjustment, fault: str) -> UsageError:
        return UsageError(f"{self._path}, row {row.row}: {fault}.")
