"""One student's graded work, as a marker is to see it. Its files are read from the store only when they are needed."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from autograder.batch.run import Run
from autograder.gradebook.answers import Answers
from autograder.gradebook.hand_marks import alias
from autograder.gradebook.roster import Work
from autograder.gradebook.store import Store
from autograder.intake.outputs import SavedOutput
from autograder.kit.records.source import SourceFile
from autograder.marking.anonymous import NameHider
from autograder.model import Assignment, CheckResult


def short_id(*facts: object) -> str:
    """The same in every run, so that a page's address outlasts a restart."""
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:16]


class Contents(NamedTuple):
    files: tuple[SourceFile, ...]
    outputs: tuple[SavedOutput, ...]
    answers: Answers
    hider: NameHider | None

    def text(self, text: str) -> str:
        """As the marker may see it."""
        return self.hider.in_text(text) if self.hider else text

    def code(self, code: str) -> str:
        return self.hider.in_code(code) if self.hider else code


@dataclass(frozen=True, eq=False)
class Paper:
    assignment: Assignment
    work: Work
    stored_as: str
    checks: tuple[CheckResult, ...]  # as the grader left them
    hides_name: bool

    @cached_property
    def id(self) -> str:
        return short_id(*self.work.key)

    @property
    def student(self) -> str:
        """What the marks are filed under."""
        return alias(*self.work.key) if self.hides_name else self.work.author.student

    @property
    def label(self) -> str:
        return self.student if self.hides_name else self.work.author.name or self.student


@lru_cache(maxsize=8)
def contents_of(paper: Paper, store: Store) -> Contents:
    attempt = store.content_with_outputs(paper.stored_as)
    submission = replace(attempt.submission, assignment=paper.assignment.name)
    hider = NameHider(paper.work, submission.files) if paper.hides_name else None
    return Contents(submission.files, attempt.outputs, Answers(paper.assignment, submission), hider)


def graded_papers(run: Run, hide_names: bool) -> Sequence[Paper]:
    """Brings the output folder up to date. A teammate has no paper, and gets the author's marks."""
    papers = [
        Paper(run.course[work.assignment], work, outcome.basis.stored_as, outcome.checks, hide_names)
        for work, outcome in run.update().outcomes
        if outcome.checks
    ]
    return sorted(papers, key=lambda paper: (paper.assignment.name, paper.label.casefold(), paper.student))
