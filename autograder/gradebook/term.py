"""The store and people's sheets together: whose work there is, which attempt counts, and what was decided about it."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime

from autograder.gradebook.adjustment_rows import read_adjustments
from autograder.gradebook.adjustments import Adjustments
from autograder.gradebook.cases import Case, Member
from autograder.gradebook.folder import ADJUSTMENTS, ROSTER
from autograder.gradebook.hand_marks import HandMarks, unusable_marks
from autograder.gradebook.lateness import Claim, spend_slip_days
from autograder.gradebook.past_groups import keep_groups, with_past_groups
from autograder.gradebook.roster import Roster, Work, WorkKey
from autograder.gradebook.roster_file import read_roster
from autograder.gradebook.store import Store
from autograder.model import Assignment, Author, Result, SlipDays
from autograder.notes import Note, NoteKind

HAD_ROWS = "had_rows"  # the store's setting: which of people's sheets did
KEPT = (
    "the result is kept as it was, since this folder lacks its files or the course lacks its assignment. "
    "New marks and adjustments count once you import its download again."
)


def roster_of(store: Store, course: Mapping[str, Assignment]) -> Roster:
    kept = [(author_of(result), result.assignment) for result, _ in store.kept() if not result.is_credited]
    authors = sorted([*kept, *store.authors()], key=lambda pair: bool(pair[0].lms))
    names = {*course, *(name for _, name in authors)} - {""}
    listed = read_roster(store.out, names, ROSTER in store.setting(HAD_ROWS, []))
    return Roster(authors, with_past_groups(listed, store), store.worksheets(), store.known())


def author_of(result: Result) -> Author:
    return Author(result.student, result.name, result.lms_id, result.lms, result.lms_file)


class Term:
    """Reads every sheet as it is made, so that a mistake in one stops the run before any grading."""

    def __init__(self, store: Store, course: Mapping[str, Assignment], earlier: Mapping[WorkKey, Result]) -> None:
        """`earlier` are the last results of assignments that have left the course."""
        self.store, self.course = store, course
        self.roster = roster_of(store, course)
        path, rows = read_adjustments(store.out, ADJUSTMENTS in store.setting(HAD_ROWS, []))
        self._with_rows = [name for name, held in ((ADJUSTMENTS, rows), (ROSTER, self.roster.listed)) if held]
        self.adjustments = Adjustments(path, rows, self.roster)
        self.hand_marks = HandMarks(store, self.roster)
        self._credited: dict[WorkKey, list[Work]] = defaultdict(list)  # by their source
        for work in self.roster.works.values():
            if work.source:
                self._credited[work.source, work.assignment].append(work)
        self._kept_times: dict[WorkKey, datetime] = {}
        self.kept = self._kept_results(earlier)
        self._passed_over = self._passed_over_notes()
        self._attempts = store.all_attempts()
        self.cases = [
            self._case(work)
            for key, work in sorted(self.roster.works.items())
            if not work.source and key not in self.kept and (not work.assignment or work.assignment in course)
        ]

    def slip_days(self, days_charged: Callable[[Case], Sequence[int]]) -> dict[WorkKey, SlipDays]:
        """`days_charged` tells those of each member of a case."""
        return spend_slip_days(self._claims(days_charged))

    def with_notes_on_rows(self, kept: Result) -> Result:
        key = kept.student, kept.assignment
        return kept.noted(*self.adjustments.notes_for(key), *unusable_marks(self.hand_marks.given(*key), kept))

    def stray_rows(self, results: Sequence[Result]) -> list[Note]:
        """Notes on the rows of people's sheets that belong to no result."""
        return [*self.adjustments.strays(results), *self.hand_marks.strays(results)]

    def record(self) -> None:
        """Keeps what later runs must know of the sheets as they counted now."""
        self.store.set(HAD_ROWS, self._with_rows)
        keep_groups(self.roster, self.store)
        self.hand_marks.record()

    def _case(self, work: Work) -> Case:
        members = tuple(map(self._member, (work, *self._credited.get(work.key, ()))))
        attempts = tuple(each for key in work.uploaders for each in self._attempts.get((key, work.assignment), ()))
        return Case(members, attempts, self.adjustments.attempt(work), self._kept_times.get(work.key))

    def _member(self, work: Work) -> Member:
        key, rows = work.key, self.adjustments.rows_for(work, self.course.get(work.assignment))
        notes = (*self._passed_over.get(key, ()), *self.adjustments.notes_for(key))
        return Member(work, tuple(rows), self.hand_marks.given(*key), notes)

    def _claims(self, days_charged: Callable[[Case], Sequence[int]]) -> Iterator[Claim]:
        if not any(each.slip_days for each in self.course.values()):
            return
        for key, (result, _) in self.kept.items():  # the days that these took stay spent
            if result.slip_days and result.assignment in self.course and key in self.roster.works:
                people = self.roster.works[key].people_keys
                yield Claim(result.student, self.course[result.assignment], people, result.slip_days.used)
        for case in self.cases:
            if assignment := self.course.get(case.work.assignment):
                for member, days in zip(case.members, days_charged(case), strict=True):
                    yield Claim(member.work.author.student, assignment, member.work.people_keys, days)

    def _kept_results(self, earlier: Mapping[WorkKey, Result]) -> dict[WorkKey, tuple[Result, bytes | None]]:
        """Those that cannot be made again, each with its page if the store has that."""
        stored = {(result.student, result.assignment): (result, page) for result, page in self.store.kept()}
        found: dict[WorkKey, tuple[Result, bytes | None]] = {key: (each, None) for key, each in earlier.items()}
        found |= stored
        kept = {}
        for work in self.roster.works.values() if found else ():
            names = ((key, work.assignment) for key in (work.author.student, *work.author.former_keys))
            old = next((found[key] for key in names if key in found and not found[key][0].is_credited), None)
            if old and old[0].time:
                self._kept_times[work.key] = old[0].time
            if old and not work.source and not self._can_be_graded(work):
                kept[work.key] = self._as_kept(old[0], work), old[1]
        authors = {(result.assignment, result.checks) for result, _ in kept.values()}
        for key, (result, page) in found.items():
            if result.is_credited and (result.assignment, result.checks) in authors:
                if key not in self.roster.works:
                    self.roster.add_kept(author_of(result), result.assignment)
                kept[key] = self._as_kept(result, self.roster.works[key]), page
        return kept

    def _can_be_graded(self, work: Work) -> bool:
        assignment = self.course.get(work.assignment)
        attempts = self.store.attempts(work.uploaders, work.assignment)
        return bool(assignment) and any(not attempt.is_blank(assignment) for attempt in attempts)

    def _as_kept(self, result: Result, work: Work) -> Result:
        applied = {(change.action, change.reason) for change in result.adjustments}
        rows = self.adjustments.rows_for(work, None)
        unused = [row.unused("the result is kept as it was") for row in rows if (row.action, row.reason) not in applied]
        review = [note for note in result.review if note.kind not in (NoteKind.KEPT, NoteKind.UNUSED)]
        return replace(result, student=work.author.student, review=(*review, Note(NoteKind.KEPT, KEPT), *unused))

    def _passed_over_notes(self) -> dict[WorkKey, list[Note]]:
        """Each is shown until that assignment has a later attempt from the student."""
        notes = defaultdict(list)
        for number, files in self.store.passed_over():
            student = self.roster.student_of(files.student, files.assignment)
            work = self.roster.works.get((student, files.assignment))
            latest = self.store.last_import_of(work.uploaders if work else (), files.assignment)
            if not files.is_news or latest >= number:
                continue
            what = f"{'changed files' if work else 'files'} of {files.assignment}"
            if files.answered:
                cause = f"the upload for {files.answered} also holds {what}"
            else:
                cause = f"an upload holds {what}, but came among work on another assignment"
            advice = (
                f"If those should count, import that one upload with --assignment {files.assignment}. "
                "If the whole download was for that, first run `highcard undo`."
            )
            key = work.key if work else (self.roster.student_of(files.student, files.answered), files.answered)
            notes[key].append(Note(NoteKind.PASSED_OVER, f"{cause}. {advice}"))
        return notes
