"""One marker's page: their share of the open work, with all that they need to mark it and send a CSV back."""

import hashlib
import re
from collections.abc import Sequence
from typing import NamedTuple

from autograder.gradebook.answers import Answers, criteria_of
from autograder.gradebook.criteria import Criterion, split_criteria
from autograder.model import Assignment, CheckResult, Submission
from autograder.reports.listing import Listing
from autograder.reports.markup import clipped
from autograder.reports.pages import render


class Question(NamedTuple):
    """One open check of one submission."""

    check: CheckResult
    answer: str | None  # None for a test, whose own lines are shown
    is_code: bool
    digest: str
    lead: str  # the criteria's text, without their list
    criteria: list[Criterion]


class OpenWork(NamedTuple):
    assignment: Assignment
    student: str
    name: str
    questions: list[Question]
    listing: Listing


def open_work(assignment: Assignment, submission: Submission, checks: Sequence[CheckResult]) -> OpenWork:
    answers, manual = Answers(assignment, submission), {check.id for check in assignment.checks if check.manual}
    slots = {slot.cell.id: slot for slot in answers.slots}
    questions = []
    for check in checks:
        slot, answer = slots[check.id], None
        if check.id in manual:
            answer = clipped(answers.texts.get(check.id) or "\n\n".join(answers.beside(slot)))
        # A task's own cell holds its mark scheme, which students never see.
        text = re.sub(r"(?m)^.*MARK SCHEME.*$", "", slot.cell.source) if slot.cell.task else None
        lead, criteria = split_criteria(text or criteria_of(assignment).get(check.id, ""), check.max)
        is_code = slot.cell.kind == "code" and not slot.cell.task
        questions.append(Question(check, answer, is_code, answers.digest(check.id), lead, criteria))
    code = [file._replace(cells=tuple(c for c in file.cells if c.kind == "code")) for file in submission.files]
    return OpenWork(assignment, submission.student, submission.name, questions, Listing(code, assignment.notebooks, ()))


def marker_page(marker: str, share: Sequence[OpenWork]) -> str:
    """The CSV is named for this share, so that the one from a later split cannot replace it."""
    keys = [
        (work.assignment.name, work.student, each.check.id, each.digest) for work in share for each in work.questions
    ]
    stamp = hashlib.sha256(ascii(keys).encode()).hexdigest()[:6]
    course = share[0].assignment.course_name if share else ""
    return render("marker", script="marker.js", marker=marker, share=share, stamp=stamp, course=course)
