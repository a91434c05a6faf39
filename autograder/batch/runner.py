"""Takes each piece of work in the term to its result and feedback page."""

from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Protocol

from autograder.batch.cache import Cache
from autograder.batch.workers import grade, grade_and_time, our_fault
from autograder.errors import UsageError
from autograder.gradebook.criteria import criteria_of
from autograder.gradebook.moves import Settled, settled, with_basis
from autograder.gradebook.roster import Roster, Work, WorkKey
from autograder.gradebook.term import Term
from autograder.grading.control import control_submission, failed_by_control, with_checks_open
from autograder.intake.attempts import Attempt
from autograder.model import Assignment, CheckResult, Findings, Result, Submission
from autograder.notes import Note
from autograder.reports.feedback import write_feedback
from autograder.sandbox.protections import Protections
from autograder.similarity.programs import Program, program_of
from autograder.storage import write_atomically

Progress = Callable[[int, int], None]
OnGraded = Callable[[Work, Attempt, Findings], None]


class Graders(Protocol):
    """Local workers, or a cluster's."""

    count: int
    protections: Protections
    environment: str

    def submit(self, job: Callable[..., Findings], submission: Submission, /) -> Future[Findings]: ...


@dataclass
class Batch:
    """The whole term's results, after one run."""

    assignments: dict[str, Assignment]
    roster: Roster
    protections: str
    results: list[Result] = field(default_factory=list)
    graded: int = 0
    reused: int = 0
    programs: list[Program] = field(default_factory=list)  # each author's own code, to look for copies in
    on_time: set[WorkKey] = field(default_factory=set)  # by the LMS's own word
    unsound: dict[str, list[CheckResult]] = field(default_factory=dict)  # what each assignment's control fails
    notices: list[str] = field(default_factory=list)  # about the class as a whole
    stray_rows: list[Note] = field(default_factory=list)  # of people's sheets, which belong to no result
    settled: dict[WorkKey, Settled] = field(default_factory=dict)
    before: dict[WorkKey, Settled] = field(default_factory=dict)  # as the last run left them
    has_moves: bool = False
    ungraded: list[str] = field(default_factory=list)  # the assignments that have work, and do not load
    new_notices: list[str] = field(default_factory=list)

    @property
    def our_faults(self) -> int:
        return sum(any(check.state == "error" for check in result.checks) for result in self.results)


class BatchRunner:
    """Streams submissions through the workers, so that only a few students' files are in memory at once."""

    def __init__(self, term: Term, out: Path, cache: Cache, workers: Graders, on_graded: OnGraded | None) -> None:
        self.term, self.out, self.cache, self.workers, self.on_graded = term, out, cache, workers, on_graded
        self.batch = Batch(dict(term.course), term.roster, str(workers.protections))
        self.running: dict[Future[Findings], tuple[Work, Attempt, str]] = {}
        self.controls: dict[str, tuple[Future[Findings], Submission]] = {}  # by assignment, while they run

    def run(self, progress: Progress) -> Batch:
        batch, total = self.batch, len(self.term.to_grade)
        for name in sorted({work.assignment for work in self.term.to_grade} - {""}):
            self._start_control(batch.assignments[name])
        for started, work in enumerate(self.term.to_grade):
            progress(started - len(self.running), total)
            self._start(work)
            self._collect(until=3 * self.workers.count)
        while self.running:
            progress(total - len(self.running), total)
            self._collect(until=len(self.running) - 1)
        for key, (result, page) in self.term.kept.items():
            batch.results.append(result)
            batch.settled[key] = settled(result)
            if page:
                write_atomically(self.out / "feedback" / Path(result.feedback).name, page)
        batch.results.sort(key=lambda result: (result.assignment, result.student))
        batch.results = [self.term.with_notes_on_rows(result) for result in batch.results]
        batch.stray_rows = self.term.stray_rows(batch.results)
        for result in batch.results:
            key = result.student, result.assignment
            batch.settled[key] = replace(batch.settled[key], notes=settled(result).notes)
        return batch

    def _start_control(self, assignment: Assignment) -> None:
        if not (control := control_submission(assignment)):
            return
        if findings := self.cache.get(self.cache.key(control, "control")):
            self.batch.unsound[assignment.name] = failed_by_control(assignment, findings)
        else:
            self.controls[assignment.name] = self.workers.submit(grade, control), control

    def _unsound(self, name: str) -> set[str]:
        """The ids of the checks that the control fails. It may have to wait for those."""
        if name in self.controls:
            future, control = self.controls.pop(name)
            findings = self._outcome(future, control)
            self.cache.put(self.cache.key(control, "control"), findings)
            self.batch.unsound[name] = failed_by_control(self.batch.assignments[name], findings)
        return {check.id for check in self.batch.unsound.get(name, ())}

    def _start(self, work: Work) -> None:
        attempt = self.term.attempt(work)
        submission = attempt.submission
        if not submission.files or not submission.assignment:
            self._finish(work, attempt, Findings())
        elif findings := self.cache.get(key := self.cache.key(submission)):
            self.batch.reused += 1
            self._finish(work, attempt, findings)
        else:
            self.batch.graded += 1
            self.running[self.workers.submit(grade_and_time, submission)] = work, attempt, key

    def _collect(self, until: int) -> None:
        """Takes what is done, and waits until no more than `until` are still running."""
        while self.running:
            done, _ = wait(self.running, None if len(self.running) > until else 0, FIRST_COMPLETED)
            if not done:
                return
            for future in done:
                work, attempt, key = self.running.pop(future)
                findings = self._outcome(future, attempt.submission)
                self.cache.put(key, findings)
                self._finish(work, attempt, findings)

    def _outcome(self, future: Future[Findings], submission: Submission) -> Findings:
        if isinstance(future.exception(), BrokenProcessPool):  # one worker's death fails every job in the pool
            future = self.workers.submit(grade_and_time, submission)
        error = future.exception()
        if error is None or isinstance(error, UsageError | OSError):
            return future.result()
        return our_fault(self.batch.assignments[submission.assignment], error)

    def _finish(self, work: Work, attempt: Attempt, findings: Findings) -> None:
        batch, submission = self.batch, attempt.submission
        assignment = batch.assignments.get(work.assignment)
        findings = with_checks_open(self.term.with_unread_items_open(findings, attempt), self._unsound(work.assignment))
        marks = self.term.marks(submission, findings)
        if self.on_graded:
            self.on_graded(work, attempt, findings)
        if assignment and submission.files:
            batch.programs.append(program_of(assignment, submission, work.people_keys))
        for result, shared in self.term.results(work, attempt, findings, marks):
            write_feedback(self.out, result, assignment, shared, criteria_of(assignment) if assignment else {})
            key = result.student, result.assignment
            batch.results.append(result)
            batch.settled[key] = with_basis(settled(result), submission.attempt, attempt.digest, findings, marks)
            if attempt.on_time:
                batch.on_time.add(key)
