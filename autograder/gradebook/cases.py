"""All that the store and people's sheets say about one piece of work, and the results that come of it.

Nothing here sees the rest of the term. So equal records give equal results, and a run may skip what it has seen.
"""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

from autograder.gradebook.adjustment_rows import Adjustment
from autograder.gradebook.digests import rubric_items
from autograder.gradebook.given_marks import GivenMark
from autograder.gradebook.hand_marks import counted_marks, unusable_marks
from autograder.gradebook.lateness import days_charged
from autograder.gradebook.roster import Work
from autograder.gradebook.settle import settle
from autograder.gradebook.store import Store, StoredAttempt
from autograder.intake.attempts import Attempt, choose_attempt
from autograder.model import Assignment, Findings, Mark, Result, SlipDays, Submission
from autograder.notes import Note, NoteKind

OTHER_ITEMS = "the rubric's items have changed since the files were read. Import their download again."


class Member(NamedTuple):
    """Someone who gets a result for the work, with what was decided about them."""

    work: Work
    rows: tuple[Adjustment, ...]
    marks: tuple[GivenMark, ...]
    notes: tuple[Note, ...]


class Context(NamedTuple):
    """What a case's results take from outside it."""

    slip_days: tuple[SlipDays | None, ...]  # for each member
    unsound: tuple[str, ...]  # the ids of its failed checks that the course's own solution fails too
    other_release: str  # how the release that it was made from differs from the course's


class Case(NamedTuple):
    members: tuple[Member, ...]  # the author, and then each teammate, who gets the author's marks
    attempts: tuple[StoredAttempt, ...]
    choice: int | None  # the attempt that the instructor chose
    kept_time: datetime | None  # that of a result which was kept without its files

    @property
    def work(self) -> Work:
        return self.members[0].work

    def attempt(self, store: Store, assignment: Assignment | None) -> Attempt:
        """The one that counts."""
        attempts = [*map(store.read, self.attempts)]
        if len(attempts) == 1 and not attempts[0].time and self.kept_time:  # its download came again
            attempts = [replace(attempts[0], listed_time=self.kept_time)]
        return choose_attempt(self.work.author, attempts, assignment, self.choice)

    def days_charged(self, assignment: Assignment | None, attempt: Attempt) -> tuple[int, ...]:
        """For each member."""
        if not assignment:
            return ()
        return tuple(days_charged(assignment, attempt.submission, member.rows) for member in self.members)

    def marks(self, assignment: Assignment | None, attempt: Attempt, findings: Findings) -> Mapping[str, Mark]:
        if not assignment:
            return {}
        return counted_marks(self.members[0].marks, assignment, attempt.submission, findings.checks)

    def results(
        self,
        assignment: Assignment | None,
        attempt: Attempt,
        findings: Findings,
        marks: Mapping[str, Mark],
        context: Context,
    ) -> Iterator[tuple[Result, Submission]]:
        """For each member, with the work as they are to see it."""
        notes = []
        if assignment and attempt.submission.files and attempt.items != rubric_items(assignment):
            notes.append(Note(NoteKind.KEPT, OTHER_ITEMS))
        if context.other_release:
            notes.append(Note(NoteKind.RELEASE, f"{context.other_release}."))
        for member, slip_days in zip(self.members, context.slip_days, strict=True):
            submission = _shared(attempt.submission, member.work) if member.work.source else attempt.submission
            result = settle(assignment, submission, findings, marks, member.rows, slip_days)
            result = replace(result, section=member.work.section)
            yield result.noted(*notes, *member.notes, *unusable_marks(member.marks, result)), submission


def with_unread_items_open(findings: Findings, attempt: Attempt) -> Findings:
    """The student may well have handed in an item that the rubric did not yet ask for."""
    read = {name for name, _ in json.loads(attempt.items)} | attempt.submission.items.keys()
    checks = (
        check if check.item in read else replace(check, state="open", earned=Decimal(0), lines=(), place=None)
        for check in findings.checks
    )
    return replace(findings, checks=tuple(checks))


def _shared(submission: Submission, teammate: Work) -> Submission:
    """A teammate gets the work without the history of its author's hand-ins."""
    # A file's name can hold its author's id.
    ids = "|".join(re.escape(key) for key in (submission.student, submission.name, submission.lms_id) if key)
    texts = (submission.not_zipped, *submission.problems)
    not_zipped, *problems = (re.sub(rf"(?<![^\W_])(?:{ids})(?![^\W_])", "...", text) for text in texts)
    shared = replace(submission, attempt=1, attempts=1, repairs=(), not_zipped=not_zipped, problems=tuple(problems))
    return shared.by(teammate.author)
