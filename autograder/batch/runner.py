"""Takes each piece of work in the term to its result and feedback page."""

from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Protocol

from autograder.batch.cache import Cache, is_final, stamp
from autograder.batch.copies import Copies
from autograder.batch.outcomes import Basis, Needs, Outcome, Outcomes
from autograder.batch.workers import grade, grade_and_time, our_fault
from autograder.course.release_mark import difference
from autograder.errors import UsageError
from autograder.gradebook.cases import Case, Context, with_unread_items_open
from autograder.gradebook.criteria import criteria_of
from autograder.gradebook.moves import Settled, settled, with_basis
from autograder.gradebook.roster import Roster, Work, WorkKey
from autograder.gradebook.term import Term
from autograder.grading.control import control_submission, failed_by_control, with_checks_open
from autograder.intake.attempts import Attempt
from autograder.model import Assignment, CheckResult, Findings, Result, Submission
from autograder.notes import Note
from autograder.reports.feedback import write_feedback
from autograder.reports.results import Line
from autograder.sandbox.protections import Protections
from autograder.similarity.programs import Program, program_of
from autograder.storage import write_atomically

Progress = Callable[[int, int], None]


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
    lines: dict[WorkKey, Line] = field(default_factory=dict)  # the same, for results.json
    graded: int = 0
    reused: int = 0
    outcomes: list[tuple[Work, Outcome]] = field(default_factory=list)  # a teammate's is their author's
    on_time: set[WorkKey] = field(default_factory=set)  # by the LMS's own word
    unsound: dict[str, list[CheckResult]] = field(default_factory=dict)  # what each control that was run fails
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

    def __init__(self, term: Term, out: Path, cache: Cache, copies: Copies, workers: Graders) -> None:
        self.term, self.out, self.cache, self.copies, self.workers = term, out, cache, copies, workers
        self.batch = Batch(dict(term.course), term.roster, str(workers.protections))
        self.running: dict[Future[Findings], tuple[Case, Attempt, str]] = {}
        self.outcomes = Outcomes(cache, term.cases)
        self.slip_days = term.slip_days(self._days_charged)
        self._other_release = lru_cache(partial(difference, course=term.course))

    def run(self, progress: Progress) -> Batch:
        batch, changed = self.batch, []
        for case in self.term.cases:
            if not self._reuse(case):
                changed.append(case)
        for started, case in enumerate(changed):
            progress(started - len(self.running), len(changed))
            self._start(case)
            self._collect(until=3 * self.workers.count)
        while self.running:
            progress(len(changed) - len(self.running), len(changed))
            self._collect(until=len(self.running) - 1)
        self.outcomes.save()
        self._add_kept()
        batch.results.sort(key=lambda result: (result.assignment, result.student))
        batch.unsound = dict(sorted(batch.unsound.items()))
        batch.stray_rows = self.term.stray_rows(batch.results)
        return batch

    def _add_kept(self) -> None:
        for key, (kept, page) in self.term.kept.items():
            result = self.term.with_notes_on_rows(kept)
            self.batch.results.append(result)
            self.batch.lines[key], self.batch.settled[key] = Line.of(result), settled(result)
            if page:
                write_atomically(self.out / "feedback" / Path(result.feedback).name, page)

    def _assignment(self, case: Case) -> Assignment | None:
        return self.batch.assignments.get(case.work.assignment)

    def _attempt(self, case: Case) -> Attempt:
        return case.attempt(self.term.store, self._assignment(case))

    def _days_charged(self, case: Case) -> tuple[int, ...]:
        if outcome := self.outcomes.get(case):
            return outcome.basis.needs.days_charged
        return case.days_charged(self._assignment(case), self._attempt(case))

    def _reuse(self, case: Case) -> bool:
        """Counts the last run's outcome, if the case had one and it still holds."""
        if not (outcome := self.outcomes.get(case)):
            return False
        basis, results = outcome.basis, [line.result() for line in outcome.lines]
        pages = tuple(stamp(self.out, result.feedback) for result in results)
        if pages != basis.pages or self._context(case, basis.needs) != basis.context:
            return False
        self.batch.reused += bool(basis.program)
        self._count(case, outcome, results)
        self.outcomes.keep(case, outcome)
        return True

    def _context(self, case: Case, needs: Needs) -> Context:
        slip_days = tuple(self.slip_days.get(member.work.key) for member in case.members)
        unsound = self._unsound(case.work.assignment) if needs.failed else []
        ids = tuple(check.id for check in unsound if check.id in needs.failed)
        return Context(slip_days, ids, self._other_release(needs.release))

    def _unsound(self, name: str) -> list[CheckResult]:
        """The checks that the control fails. It can change no mark until someone fails one, so it waits for that."""
        if name not in self.batch.unsound:
            assignment, self.batch.unsound[name] = self.batch.assignments[name], []
            if control := control_submission(assignment):
                if not (findings := self.cache.get(key := self.cache.key(control, "control"))):
                    findings = self._findings(self.workers.submit(grade, control), control)
                    self.cache.put(key, findings)
                self.batch.unsound[name] = failed_by_control(assignment, findings)
        return self.batch.unsound[name]

    def _start(self, case: Case) -> None:
        attempt = self._attempt(case)
        submission = attempt.submission
        if not submission.files or not submission.assignment:
            self._finish(case, attempt, Findings())
        elif findings := self.cache.get(key := self.cache.key(submission)):
            self.batch.reused += 1
            self._finish(case, attempt, findings)
        else:
            self.batch.graded += 1
            self.running[self.workers.submit(grade_and_time, submission)] = case, attempt, key

    def _collect(self, until: int) -> None:
        """Takes what is done, and waits until no more than `until` are still running."""
        while self.running:
            done, _ = wait(self.running, None if len(self.running) > until else 0, FIRST_COMPLETED)
            if not done:
                return
            for future in done:
                case, attempt, key = self.running.pop(future)
                findings = self._findings(future, attempt.submission)
                self.cache.put(key, findings)
                self._finish(case, attempt, findings)

    def _findings(self, future: Future[Findings], submission: Submission) -> Findings:
        if isinstance(future.exception(), BrokenExecutor):  # one worker's death fails every job in the pool
            future = self.workers.submit(grade_and_time, submission)
        error = future.exception()
        if error is None or isinstance(error, UsageError | OSError):
            return future.result()
        return our_fault(self.batch.assignments[submission.assignment], error)

    def _finish(self, case: Case, attempt: Attempt, findings: Findings) -> None:
        outcome, results = self._settle(case, attempt, findings)
        self._count(case, outcome, results)
        if is_final(findings):
            self.outcomes.keep(case, outcome)

    def _settle(self, case: Case, attempt: Attempt, findings: Findings) -> tuple[Outcome, list[Result]]:
        """Writes its pages too."""
        assignment, submission = self._assignment(case), attempt.submission
        findings = with_unread_items_open(findings, attempt)
        failed = tuple(check.id for check in findings.checks if check.state == "failed")
        needs = Needs(case.days_charged(assignment, attempt), failed, attempt.release)
        context = self._context(case, needs)
        findings = with_checks_open(findings, context.unsound)
        marks = case.marks(assignment, attempt, findings)
        results = []
        for result, shared in case.results(assignment, attempt, findings, marks, context):
            write_feedback(self.out, result, assignment, shared, criteria_of(assignment) if assignment else {})
            results.append(replace(result, checks=self.outcomes.shared(result.checks)))
        rests_on = submission.attempt, attempt.digest, findings, marks
        program = self.copies.add(self._program(case, attempt), assignment) if assignment and submission.files else ""
        basis = Basis(
            needs,
            context,
            settled=tuple(with_basis(settled(result), *rests_on) for result in results),
            pages=tuple(stamp(self.out, result.feedback) for result in results),
            stored_as=attempt.stored_as,
            on_time=attempt.on_time,
            program=program,
        )
        return Outcome(basis, self.outcomes.shared(findings.checks), tuple(map(Line.of, results))), results

    def _program(self, case: Case, attempt: Attempt) -> Program:
        return program_of(self.batch.assignments[case.work.assignment], attempt.submission, case.work.people_keys)

    def _count(self, case: Case, outcome: Outcome, results: Sequence[Result]) -> None:
        batch, basis = self.batch, outcome.basis
        batch.outcomes.append((case.work, outcome))
        batch.results += results
        if basis.program:
            self.copies.enter(case.work.assignment, basis.program, lambda: self._program(case, self._attempt(case)))
        for result, line, record in zip(results, outcome.lines, basis.settled, strict=True):
            key = result.student, result.assignment
            batch.lines[key], batch.settled[key] = line, record
            if basis.on_time:
                batch.on_time.add(key)
