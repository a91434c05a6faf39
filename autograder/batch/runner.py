"""Takes each hand-in from intake to its result and feedback page."""

import dataclasses
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from autograder.batch.cache import Cache
from autograder.batch.workers import grade_and_time, our_fault
from autograder.errors import UsageError
from autograder.intake import HandIn, read_hand_in
from autograder.marks.adjustments import Adjustments
from autograder.marks.answers import criteria_of
from autograder.marks.by_hand import Marks
from autograder.marks.settle import settle
from autograder.model import Assignment, Findings, Result, Submission
from autograder.reports.feedback import write_feedback
from autograder.sandbox.box import Protections

Progress = Callable[[int, int], None]
Watcher = Callable[[Submission, Findings], None]


class Graders(Protocol):
    """Local workers, or a cluster's."""

    count: int
    protections: Protections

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
        self, out: Path, cache: Cache, workers: Graders, adjustments: Adjustments, marks: Marks, watch: Watcher | None
    ) -> None:
        self.out, self.cache, self.workers, self.adjustments, self.watch = out, cache, workers, adjustments, watch
        self.course = list(cache.assignments.values())
        self.batch = Batch(cache.assignments, protections=str(workers.protections))
        self.marks = marks
        self.criteria = {assignment.name: criteria_of(assignment) for assignment in self.course}
        self.running: dict[Future[Findings], tuple[Submission, str]] = {}

    def mark_all(self, hand_ins: Sequence[HandIn], progress: Progress) -> Batch:
        for started, submission in self._submissions(hand_ins):
            progress(max(0, started - len(self.running)), len(hand_ins))
            self._start(submission)
            self._collect(until=3 * self.workers.count)
        while self.running:
            progress(max(0, len(hand_ins) - len(self.running)), len(hand_ins))
            self._collect(until=len(self.running) - 1)
        ordered = sorted(self.batch.results, key=lambda result: (result.assignment, result.student))
        self.batch.results = self.adjustments.note_unused(ordered)
        return self.batch

    def _submissions(self, hand_ins: Sequence[HandIn]) -> Iterator[tuple[int, Submission]]:
        seen: Counter[str] = Counter()
        unrecognised = []
        for index, hand_in in enumerate(hand_ins):
            for submission in read_hand_in(hand_in, self.course, self.adjustments.attempts(hand_in.student)):
                if submission.assignment:
                    seen[submission.assignment] += 1
                    yield index, submission
                else:
                    unrecognised.append(submission)
        for submission in unrecognised:  # in a class of one assignment, it can only be that one
            yield len(hand_ins), dataclasses.replace(submission, assignment=next(iter(seen)) if len(seen) == 1 else "")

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
        if self.watch:
            self.watch(submission, findings)
        marks = self.marks.of(assignment, submission)  # a teammate gets the author's
        for credited in (submission, *self.adjustments.teammates(submission)):
            result = settle(assignment, credited, findings, marks, self.adjustments.rows_for(credited))
            write_feedback(self.out, result, assignment, credited, self.criteria.get(submission.assignment, {}))
            self.batch.results.append(result)
