"""Takes each hand-in from intake to its result and feedback page."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from autograder.batch.cache import Cache
from autograder.batch.kept import with_kept_results
from autograder.batch.work import Work
from autograder.batch.workers import grade_and_time, our_fault
from autograder.errors import UsageError
from autograder.marks.adjustments import Adjustments
from autograder.marks.answers import criteria_of
from autograder.marks.by_hand import marks_for, read_marks
from autograder.marks.lateness import Claim, days_charged, spend_slip_days
from autograder.marks.mark_sheets import MarkSheets
from autograder.marks.settle import settle
from autograder.model import Assignment, Findings, Mark, Result, Submission
from autograder.reports.feedback import write_feedback
from autograder.sandbox.box import Protections
from autograder.similarity.programs import Program, program_of

Progress = Callable[[int, int], None]
OnGraded = Callable[[Submission, Findings, Mapping[str, Mark]], None]


class Graders(Protocol):
    """Local workers, or a cluster's."""

    count: int
    protections: Protections
    environment: str

    def submit(self, job: Callable[..., Findings], submission: Submission, /) -> Future[Findings]: ...


@dataclass
class Batch:
    assignments: dict[str, Assignment]
    results: list[Result] = field(default_factory=list)
    protections: str = ""
    reused: int = 0
    notices: list[str] = field(default_factory=list)  # about the class as a whole

    @property
    def our_faults(self) -> int:
        return sum(any(check.state == "error" for check in result.checks) for result in self.results)


class BatchRunner:
    """Streams submissions through the workers, so that only a few students' files are in memory at once."""

    def __init__(
        self, work: Work, out: Path, known: set[str], cache: Cache, workers: Graders, on_graded: OnGraded | None
    ) -> None:
        self.work, self.out, self.known = work, out, known
        self.cache, self.workers, self.on_graded = cache, workers, on_graded
        self.adjustments = Adjustments(out / "adjustments.csv", work.hand_ins, work.entries, work.people, known)
        self.marks, self.sheets = read_marks(out, work.hand_ins), MarkSheets(out, work.hand_ins)
        self.batch = Batch(dict(work.course), protections=str(workers.protections))
        self.slip_days = spend_slip_days(self._claims())
        self.programs: list[Program] = []  # each author's own code, to look for copies in
        self.running: dict[Future[Findings], tuple[Submission, str]] = {}

    def run(self, progress: Progress, earlier: Sequence[Result]) -> Batch:
        """Those of the `earlier` results that are not made again are kept."""
        total = len(self.work)
        for started, submission in enumerate(self.work.submissions(self.adjustments)):
            progress(max(0, min(started, total) - len(self.running)), total)
            self._start(submission)
            self._collect(until=3 * self.workers.count)
        while self.running:
            progress(max(0, total - len(self.running)), total)
            self._collect(until=len(self.running) - 1)
        results = with_kept_results(self.batch.results, earlier, self.work)
        results.sort(key=lambda result: (result.assignment, result.student))
        self.batch.results = self.sheets.note_unused(self.adjustments.note_unused(results), self.known)
        return self.batch

    def _claims(self) -> Iterator[Claim]:
        if not any(each.slip_days for each in self.work.course.values()):
            return
        for submission in self.work.submissions(self.adjustments):
            if assignment := self.work.course.get(submission.assignment):
                for each in (submission, *self.adjustments.teammates(submission)):
                    days = days_charged(assignment, each, self.adjustments.rows_for(each))
                    yield Claim(each.student, assignment, self.work.people.ids(each, assignment.name), days)

    def _start(self, submission: Submission) -> None:
        if not submission.files or not submission.assignment:
            self._finish(submission, Findings())
        elif findings := self.cache.get(key := self.cache.key(submission)):
            self.batch.reused += 1
            self._finish(submission, findings)
        else:
            self.running[self.workers.submit(grade_and_time, submission)] = submission, key

    def _collect(self, until: int) -> None:
        """Takes what is done, and waits until no more than `until` are still running."""
        while self.running:
            done, _ = wait(self.running, None if len(self.running) > until else 0, FIRST_COMPLETED)
            if not done:
                return
            for future in done:
                submission, key = self.running.pop(future)
                findings = self._outcome(future, submission)
                self.cache.put(key, findings)
                self._finish(submission, findings)

    def _outcome(self, future: Future[Findings], submission: Submission) -> Findings:
        if isinstance(future.exception(), BrokenProcessPool):  # one worker's death fails every job in the pool
            future = self.workers.submit(grade_and_time, submission)
        error = future.exception()
        if error is None or isinstance(error, UsageError | OSError):
            return future.result()
        return our_fault(self.batch.assignments[submission.assignment], error)

    def _finish(self, submission: Submission, findings: Findings) -> None:
        assignment = self.batch.assignments.get(submission.assignment)
        marks = self.sheets.added_to(marks_for(self.marks, assignment, submission), assignment, submission)
        if self.on_graded:
            self.on_graded(submission, findings, marks)
        if assignment and submission.files:
            self.programs.append(program_of(assignment, submission, self.work.people.ids(submission, assignment.name)))
        for credited in (submission, *self.adjustments.teammates(submission)):  # a teammate gets the author's marks
            slip_days = self.slip_days.get((credited.student, credited.assignment))
            result = settle(assignment, credited, findings, marks, self.adjustments.rows_for(credited), slip_days)
            write_feedback(self.out, result, assignment, credited, criteria_of(assignment) if assignment else {})
            self.batch.results.append(result)
