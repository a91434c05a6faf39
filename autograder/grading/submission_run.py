"""Runs one submission's checks, part by part.

Forking takes longer than most checks, so one sandboxed process runs check after check of a part. A check that fails
there is run again in a new process, so that leftover state cannot cost points.
"""

import contextlib
import copy
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from typing import Any, NamedTuple

from autograder.checks.deductions import find_prompts
from autograder.checks.session import Session, Student, Variant
from autograder.checks.setups import Setups
from autograder.grading.cells import TestCell
from autograder.grading.reference_calls import ReferenceCalls
from autograder.grading.retries import Try, note_for, tries
from autograder.model import Assignment, Check, CheckResult, CheckState, Part, Submission
from autograder.runtime.facts import StaticFacts
from autograder.runtime.messages import Request
from autograder.runtime.plan import Plan
from autograder.runtime.readings import AS_IT_STANDS
from autograder.runtime.source import Place
from autograder.runtime.values import decode_value
from autograder.sandbox.box import Host, ReusedChild
from autograder.storage import from_plain

RECORDS = (dict, list, set)


class Outcome(NamedTuple):
    attempt: Try
    result: CheckResult
    session: Session
    reused: bool  # it ran where an earlier check had

    @property
    def worth(self) -> tuple[Decimal, bool, bool, bool]:
        """The score; and among failures, the one with the student's other mistakes out of the way teaches most."""
        return self.result.earned, self.result.broke, self.attempt.explains, self.result.state == "error"


class SubmissionRun:
    def __init__(
        self,
        assignment: Assignment,
        plan: Plan,
        cells: Mapping[str, TestCell],
        reference: ReferenceCalls,
        submission: Submission,
        host: Host,
    ) -> None:
        self.assignment, self.plan, self.cells, self.reference = assignment, plan, cells, reference
        self.child, self.files = ReusedChild(host), submission.parts
        self.setups: Setups = Setups(lambda: host.child(self.setups.reading))
        self.readings: dict[str, int] = {}  # the one that counted, by part
        files = {file.name: file for file in submission.files}
        self.code = {part: plan.own_text(files[name], "code") for part, name in submission.parts.items()}
        writing = {part: plan.own_text(files[name], "markdown") for part, name in submission.parts.items()}
        self.student = Student(self._static_facts(), writing, {})
        self.failed_parts: set[str] = set()
        self.unwritten: set[str] = set()
        self.attempts: dict[str, Try] = {}  # the one that counted, by check
        self.review: list[str] = []
        self.learnt: dict[tuple[str, Variant], dict[object, Any]] = {}  # by the robots, for each way of running a part

    def _static_facts(self) -> StaticFacts:
        """Asked first, so that no student code has run in the child that answers."""
        (reply,) = self.child([Request("facts", seconds=self.plan.check_seconds)], lambda question: None)
        if reply.problem:
            raise RuntimeError(f"the sandbox could not read the submission: {reply.problem.detail}")
        return from_plain(StaticFacts, decode_value(reply.value))

    def run_part(self, part: Part) -> Iterable[CheckResult]:
        """The better reading of the notebooks counts, whole. Nothing that happens in another is held against them."""
        readings = self.student.facts.readings[part.name]
        if len(readings) == 1 or part.kind == "text":
            return self._run_reading(part, AS_IT_STANDS)
        tried: list[tuple[Decimal, SubmissionRun, list[CheckResult]]] = []
        for reading in readings:
            run = self._branch()
            results = list(run._run_reading(part, reading))
            # Points that the answer cells leave open may yet be earned. A draft's are no reason to prefer it.
            hoped = sum(each.max for each in results if each.state == "error" and not tried)
            tried.append((sum((each.earned for each in results), Decimal(hoped)), run, results))
            if part.name not in run.failed_parts:
                break
        _, run, results = max(reversed(tried), key=lambda each: each[0])
        vars(self).update(vars(run))
        return results

    def _branch(self) -> "SubmissionRun":
        """A copy with records of its own."""
        run = copy.copy(self)
        vars(run).update({name: copy.copy(value) for name, value in vars(self).items() if type(value) in RECORDS})
        run.student, run.learnt = self.student._replace(caught={**self.student.caught}), {}
        return run

    def _run_reading(self, part: Part, reading: int) -> Iterator[CheckResult]:
        self.readings[part.name] = self.setups.reading = reading
        self.child.read_as(reading)
        if self.child.used:
            self.child.close()  # nothing that one part does can reach another
        last_passed = None
        for check in part.checks:
            if check.manual:
                yield self._manual(part, check)
                continue
            attempts = tries(self.assignment, part, self.failed_parts, self.student.facts)
            best = self._best(check, sorted(attempts, key=lambda attempt: attempt != last_passed))
            self.attempts[check.id] = best.attempt
            if best.result.state == "passed":
                last_passed = best.attempt
            else:
                self.failed_parts.add(part.name)
            if best.session.unwritten:
                self.unwritten.add(part.name)
            self.review += [note for note in best.session.review if note not in self.review]
            yield note_for(best.result, best.attempt.variant)

    def prompts(self) -> list[Place]:
        self.child.close()
        self.child.read_as(AS_IT_STANDS)
        return find_prompts(self.plan, self.child, self.student)

    def _manual(self, part: Part, check: Check) -> CheckResult:
        written = (self.student.writing if part.kind == "text" else self.code).get(part.name, "").strip()
        lines = () if written else (("Problem", "Nothing was written here."),)
        state: CheckState = "open" if written else "failed"
        return CheckResult(check.id, check.title, part.name, state, Decimal(0), check.points, lines)

    def _best(self, check: Check, attempts: list[Try]) -> Outcome:
        outcomes = []
        for attempt in attempts:
            outcome = self._run(check, attempt)
            while outcome.reused and outcome.result.state != "passed":
                outcome = self._run(check, attempt)
            outcomes.append(outcome)
            if outcome.result.state == "passed" or outcome.result.broke or outcome.session.unwritten:
                break
        return max(outcomes, key=lambda outcome: outcome.worth)

    def _run(self, check: Check, attempt: Try) -> Outcome:
        """The child is kept only after a pass. In a new one, whose verdict is final, nothing is sent ahead."""
        child, reused, key = self.child, self.child.used, (check.part, attempt.variant)
        with contextlib.ExitStack() as stack:
            session = Session(
                self.plan.parts[check.part],
                child,
                self.student,
                attempt.variant,
                self.reference.transport(stack),
                send_ahead=reused,
                learnt={**self.learnt.get(key, {})},
                setups=self.setups,
            )
            result = self.cells[check.id].run(session)
        passed = result.state == "passed"
        reused |= self.setups.end_check(passed)
        if not child.died and (passed or not reused):
            self.learnt[key] = session.learnt
        if passed:
            child.next_check()
        else:
            child.close()
        return Outcome(attempt, result, session, reused)
