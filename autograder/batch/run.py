"""One run of `autograde`."""

import dataclasses
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from autograder.batch import output
from autograder.batch.cache import Cache
from autograder.batch.workers import grade_and_time, our_fault, start_workers, usable_cores
from autograder.course.load import load_course
from autograder.course.model import Assignment
from autograder.errors import UsageError
from autograder.grading.adjustments import Adjustments, ensure_template
from autograder.grading.marks import Marks
from autograder.grading.model import Findings, Result
from autograder.grading.settle import settle
from autograder.intake import HandIn, Submission, find_hand_ins, read_hand_in
from autograder.reports.feedback import write_feedback
from autograder.sandbox.box import Protections

Watcher = Callable[[Submission, Findings], None]


class Graders(Protocol):
    """Local workers, or a cluster's."""

    count: int
    protections: Protections

    def submit(self, job: Callable[..., Findings], submission: Submission, /) -> Future[Findings]: ...


@dataclass(frozen=True)
class Call:
    path: Path
    out: Path = Path("grades")
    assignment: str | None = None
    course: Path | None = None
    jobs: int | None = None
    require_sandbox: bool = False
    scheduler: str | None = None


@dataclass
class Batch:
    assignments: dict[str, Assignment]
    results: list[Result] = field(default_factory=list)
    protections: str = ""
    reused: int = 0

    @property
    def our_faults(self) -> int:
        return sum(any(check.state == "error" for check in result.checks) for result in self.results)


def grade_batch(
    call: Call,
    say: Callable[[str], None] = print,
    progress: Callable[[int, int], None] = lambda done, total: None,
    watch: Watcher = lambda submission, findings: None,
) -> Batch:
    course = load_course(call.course, call.assignment)
    if call.out.resolve() == call.path.resolve():
        raise UsageError("Submissions are only read, so --out must be another folder.")
    with find_hand_ins(call.path, course, skip=call.out) as hand_ins, _workers(call, course, len(hand_ins)) as workers:
        if call.require_sandbox and not workers.protections.complete:
            raise UsageError(f"--require-sandbox: this system cannot confine student code. {workers.protections}")
        with output.hold(call.out, say):
            earlier = output.earlier_students(call.out)
            adjustments = Adjustments.load(call.out / "adjustments.csv", hand_ins)
            batch = Marker(call.out, course, workers, adjustments, watch).mark_all(hand_ins, progress)
            if absent := earlier - {(result.student, result.assignment) for result in batch.results}:
                copy = output.set_aside(call.out)
                say(f"{len(absent)} earlier results are not in this batch. They are kept in {copy}.")
            facts = {"course": course[0].course_name, "protections": batch.protections}
            output.write_reports(call.out, batch.results, batch.assignments, facts)
            output.remember_call(call.out, call.path, call.course, call.assignment, call.require_sandbox)
            ensure_template(call.out / "adjustments.csv")
    return batch


def _workers(call: Call, course: list[Assignment], students: int) -> AbstractContextManager[Graders]:
    if call.scheduler:
        from autograder.batch.cluster import connect

        return connect(call.scheduler, course)
    return start_workers(course, [call.path, call.out], min(call.jobs or usable_cores(), students))


class Marker:
    """Streams submissions through the workers, so that only a few students' files are in memory at once."""

    def __init__(
        self, out: Path, course: list[Assignment], workers: Graders, adjustments: Adjustments, watch: Watcher
    ) -> None:
        self.out, self.course, self.workers, self.adjustments = out, course, workers, adjustments
        self.batch = Batch({assignment.name: assignment for assignment in course}, protections=str(workers.protections))
        self.cache = Cache(out / output.STATE / "cache", course, self.batch.protections)
        self.watch = watch
        self.marks = Marks.load(out)
        self.running: dict[Future[Findings], tuple[Submission, str]] = {}

    def mark_all(self, hand_ins: Sequence[HandIn], progress: Callable[[int, int], None]) -> Batch:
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
        self.watch(submission, findings)
        marks = self.marks.of(assignment, submission)  # a teammate gets the author's
        for credited in (submission, *self.adjustments.teammates(submission)):
            result = settle(assignment, credited, findings, marks, self.adjustments.rows_for(credited))
            write_feedback(self.out, result, assignment, credited)
            self.batch.results.append(result)
