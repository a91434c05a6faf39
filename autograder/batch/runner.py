"""Takes each hand-in from intake to its result and feedback page."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Protocol

from autograder.batch.cache import Cache
from autograder.batch.workers import grade_and_time, our_fault
from autograder.errors import UsageError
from autograder.intake import HandIn, read_hand_in
from autograder.marks.adjustments import Adjustments
from autograder.marks.answers import criteria_of
from autograder.marks.by_hand import marks_for, read_marks
from autograder.marks.settle import settle
from autograder.model import Assignment, Findings, Result, Submission
from autograder.reports.feedback import write_feedback
from autograder.sandbox.box import Protections

Progress = Callable[[int, int], None]
OnGraded = Callable[[Submission, Findings], None]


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

    @property
    def our_faults(self) -> int:
        return sum(any(check.state == "error" for check in result.checks) for result in self.results)


class BatchRunner:
    """Streams submissions through the workers, so that only a few students' files are in memory at once."""

    def __init__(
        self,
        course: Sequence[Assignment],
        hand_ins: Sequence[HandIn],
        out: Path,
        cache: Cache,
        workers: Graders,
        on_graded: OnGraded | None,
    ) -> None:
        self.course, self.hand_ins, self.out = course, hand_ins, out
        self.cache, self.workers, self.on_graded = cache, workers, on_graded
        self.adjustments = Adjustments(out / "adjustments.csv", hand_ins)
        self.marks = read_marks(out, hand_ins)
        self.batch = Batch({each.name: each for each in course}, protections=str(workers.protections))
        self.running: dict[Future[Findings], tuple[Submission, str]] = {}

    def run(self, progress: Progress) -> Batch:
        for started, submission in self._submissions():
            progress(max(0, started - len(self.running)), len(self.hand_ins))
            self._start(submission)
            self._collect(until=3 * self.workers.count)
        while self.running:
            progress(max(0, len(self.hand_ins) - len(self.running)), len(self.hand_ins))
            self._collect(until=len(self.running) - 1)
        ordered = sorted(self.batch.results, key=lambda result: (result.assignment, result.student))
        self.batch.results = self.adjustments.note_unused(ordered)
        return self.batch

    def _submissions(self) -> Iterator[tuple[int, Submission]]:
        seen, unrecognised = set(), []
        for index, hand_in in enumerate(self.hand_ins):
            for submission in read_hand_in(hand_in, self.course, self.adjustments.attempts(hand_in.student)):
                if submission.assignment:
                    seen.add(submission.assignment)
                    yield index, submission
                else:
                    unrecognised.append(submission)
        only = seen.pop() if len(seen) == 1 else ""  # in a class of one assignment, it can only be that one
        for submission in unrecognised:
            yield len(self.hand_ins), replace(submission, assignment=only)

    def _start(self, submission: Submission) -> None:
        if self.adjustments.is_replaced(submission.student, submission.assignment):
            return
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
        if self.on_graded:
            self.on_graded(submission, findings)
        marks = marks_for(self.marks, assignment, submission)  # a teammate gets the author's
        for credited in (submission, *self.adjustments.teammates(submission)):
            result = settle(assignment, credited, findings, marks, self.adjustments.rows_for(credited))
            write_feedback(self.out, result, assignment, credited, criteria_of(assignment) if assignment else {})
            self.batch.results.append(result)
