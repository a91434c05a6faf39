"""Every mark that people have given, from the store and from markers' files, matched to the work that it is for."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from autograder.gradebook.answers import Answers
from autograder.gradebook.criteria import criteria_of
from autograder.gradebook.given_marks import GivenMark
from autograder.gradebook.mark_rule import Standing
from autograder.gradebook.mark_sheets import MarkSheets
from autograder.gradebook.roster import Roster
from autograder.gradebook.store import Store
from autograder.model import Assignment, CheckResult, Mark, Result, Submission
from autograder.notes import Note, NoteKind
from autograder.spreadsheet import fold

SHEET_TIMES = "sheet_times"  # the store's setting


def alias(student: str, assignment: str) -> str:
    """What stands for the student where names are hidden. It is another in each assignment."""
    return f"student-{hashlib.sha256(ascii((student, assignment)).encode()).hexdigest()[:8]}"


class HandMarks:
    def __init__(self, store: Store, roster: Roster) -> None:
        self._store, self._roster = store, roster
        self._sheets = MarkSheets(store.out, store.setting(SHEET_TIMES, {}))
        self._given: dict[tuple[str, str], list[GivenMark]] = defaultdict(list)
        for mark in (*store.marks(), *self._sheets.marks):
            self._given[self._key(mark)].append(mark)

    def given(self, student: str, assignment: str) -> tuple[GivenMark, ...]:
        return tuple(self._given.get((student, fold(assignment)), ()))

    def standings(
        self, assignment: str, student: str, checks: Sequence[CheckResult], digest: Callable[[str], str]
    ) -> list[Standing]:
        return _standings(self.given(student, assignment), checks, digest)

    def strays(self, results: Sequence[Result]) -> Iterator[Note]:
        """For rows that belong to no result. Those whose work was taken back are kept for its return."""
        if not self._sheets.marks:
            return
        keys = {(each.student, fold(each.assignment)) for each in results}
        students, assignments, known = {key[0] for key in keys}, {key[1] for key in keys}, self._roster.known
        for mark in self._sheets.marks:
            student, assignment = key = self._key(mark)
            has_left = student not in students or (assignment in known and assignment not in assignments)
            if key not in keys and mark.score and not (fold(student) in known and has_left):
                why = f'"{mark.student}" has no result for "{mark.assignment}"'
                yield Note(NoteKind.MARK, f"{mark.where} does not count: {why}.")

    def record(self) -> None:
        self._store.set(SHEET_TIMES, self._sheets.saved_times)

    @cached_property
    def _aliases(self) -> dict[str, str]:
        return {
            alias(key, work.assignment): work.author.student
            for work in self._roster.works.values()
            for key in (work.author.student, *work.author.former_keys)
        }

    def _key(self, mark: GivenMark) -> tuple[str, str]:
        student = self._aliases.get(fold(mark.student)) or self._roster.student_of(mark.student, mark.assignment)
        return student, fold(mark.assignment)


def counted_marks(
    given: Sequence[GivenMark], assignment: Assignment, submission: Submission, checks: Sequence[CheckResult]
) -> dict[str, Mark]:
    """By check id, what counts of the marks that one piece of work was given."""
    if not given:
        return {}
    standings = _standings(given, checks, Answers(assignment, submission).digest)
    marks = {each.check.id: each.mark(criteria_of(assignment)[each.check.id]) for each in standings}
    ids, scored = {fold(check.id) for check in checks}, {each.check.id for each in standings if each.scored}
    is_unfinished = any(check.is_open and check.id not in scored for check in checks)
    for mark in given:
        # A mark from a page was for a check that has since gone. A typed row may hold a slip of the pen.
        if fold(mark.check) not in ids and mark.score and (is_unfinished or not mark.answer):
            doubt = f"is no check of the assignment, so its mark in {mark.where} does not count."
            marks[mark.check] = Mark(doubts=(doubt,))
    return marks


def unusable_marks(given: Sequence[GivenMark], result: Result) -> Iterator[Note]:
    """Notes on the rows that this result can make no use of."""
    if result.is_credited or not result.checks:
        why = "gets a teammate's marks" if result.is_credited else "has no work that could be read"
        for mark in given:
            if mark.saved.second and mark.score:
                yield Note(NoteKind.MARK, f"{mark.where} does not count: {mark.student} {why}.")


def _standings(
    given: Sequence[GivenMark], checks: Sequence[CheckResult], digest: Callable[[str], str]
) -> list[Standing]:
    """One for each of those checks that has any mark."""
    by_check = defaultdict(list)
    for mark in given:
        by_check[fold(mark.check)].append(mark)
    if not by_check:
        return []
    return [Standing(each, digest(each.id), by_check[fold(each.id)]) for each in checks if fold(each.id) in by_check]
