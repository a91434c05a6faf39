"""Runs one submission through an assignment's checks."""

import contextlib
import sys
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property
from types import ModuleType
from typing import Any, NamedTuple

from autograder.course.imports import use_course
from autograder.course.model import Assignment, Check, Part
from autograder.course.public import helper_source, public_plan
from autograder.course.reference import reference_submission
from autograder.grading.cells import TestCell
from autograder.grading.deductions import loop_deductions, style_deductions
from autograder.grading.model import CheckResult, Findings
from autograder.grading.retries import Try, note_for, tries
from autograder.grading.seat import Seat
from autograder.grading.stand_ins import StandIns
from autograder.helper.driver import Message
from autograder.helper.errands import Errand
from autograder.helper.folder import own_text
from autograder.helper.plan import read_plan
from autograder.helper.session import Session
from autograder.helper.source import Place
from autograder.intake.model import Submission
from autograder.sandbox.box import Host, Sandbox


class Grader:
    """One assignment's tests, compiled once, beside a sandbox to run students in."""

    def __init__(self, assignment: Assignment, sandbox: Sandbox) -> None:
        self.assignment, self.sandbox = assignment, sandbox
        self.public: Message = {**public_plan(assignment), "tests": []}
        self.plan = read_plan(self.public)
        self.helper_code = compile(helper_source(assignment), f"{assignment.helper}.py", "exec")
        self.helper = ModuleType(f"trusted.{assignment.helper}")
        sys.modules[self.helper.__name__] = sys.modules[assignment.helper] = self.helper
        use_course(assignment.course)
        exec(self.helper_code, vars(self.helper))
        self.cells = {check.id: TestCell(check) for check in assignment.checks if not check.manual}
        self.stand_ins = StandIns(lambda: self.host(reference_submission(assignment)))

    def host(self, submission: Submission, ticks: bool = True) -> Host:
        files = [(f.name, f.module, [tuple(cell) for cell in f.cells if cell.kind == "code"]) for f in submission.files]
        work = {
            "plan": self.public,
            "helper": self.helper_code,
            "memory_mb": self.assignment.limits.memory_mb,
            "files": files,
            "parts": dict(submission.parts),
            "ticks": ticks,
        }
        return Host(self.sandbox, work)

    def grade(self, submission: Submission) -> Findings:
        with self.marking(submission) as marking:
            if marking.host.unreadable:
                return Findings(unreadable="Python could not compile the files within the time and memory limits.")
            survey = marking.survey
            checks = tuple(marking.run(part, check) for part in self.assignment.parts for check in part.checks)
            prompts = marking.prompts()
        for part in (part for part in self.assignment.parts if part.kind == "game" and not marking.review):
            earned = sum(check.earned for check in checks if check.part == part.name)
            if earned < part.points / 2 and marking.own["code"].get(part.name) and part.name not in marking.unwritten:
                marking.review.append(f"{part.name} lost over half its points; one early mistake may be behind many.")
        loops, accidents = loop_deductions(self.assignment, survey, marking.caught)
        style = style_deductions(self.assignment, self.plan, submission, survey, prompts)
        errors = [
            f"Skipped code that Python cannot read, at {Place(*at)}: {why}" for at, why in survey["syntax_errors"]
        ]
        return Findings(checks, (*loops, *style), (*accidents, *errors[:10], *marking.review[:3]))

    @contextlib.contextmanager
    def marking(self, submission: Submission) -> Iterator["Marking"]:
        use_course(self.assignment.course)
        # Visible and hidden tests get the same copy of the helper, so that they share what its robot has learnt.
        for name in (self.assignment.helper, f"assignments.{self.assignment.name}.{self.assignment.helper}"):
            sys.modules[name] = self.helper
        with contextlib.closing(self.host(submission)) as host:
            marking = Marking(self, submission, host)
            with contextlib.closing(marking.seat):
                yield marking


class Outcome(NamedTuple):
    attempt: Try
    result: CheckResult
    session: Session

    @property
    def worth(self) -> tuple[Decimal, bool, bool]:
        """The score; and among failures, the one with the student's other mistakes out of the way teaches most."""
        return self.result.earned, self.result.state == "error", self.attempt.explains


class Marking:
    """What is learnt about one submission as its checks run."""

    def __init__(self, grader: Grader, submission: Submission, host: Host) -> None:
        self.grader, self.host, self.seat = grader, host, Seat(host)
        self.caught: dict[Place, str] = {}
        self.failed_parts: set[str] = set()
        self.unwritten: set[str] = set()
        self.rescued: dict[str, Try] = {}  # the try that passed last, which goes first next time
        self.review: list[str] = []
        files = {file.name: file for file in submission.files}
        self.own = {
            kind: {part: own_text(files[name], kind, grader.plan) for part, name in submission.parts.items()}
            for kind in ("markdown", "code")
        }

    @cached_property
    def survey(self) -> Message:
        """Asked first, so that no student code has run in the child that answers."""
        survey = self._ask("survey")
        if not isinstance(survey, dict):
            raise RuntimeError("the sandbox could not survey the submission")
        return survey

    def prompts(self) -> Any:
        """Where function files ask for typing as they load. That costs points, so a fresh child must confirm it."""
        if self.seat.used and self._ask("prompts") == []:
            return []
        self.seat.close()
        return self._ask("prompts")

    def _ask(self, verb: str) -> Any:
        slowest = max(self.grader.plan.parts.values(), key=lambda part: part.seconds)
        value = Session(slowest, self.seat, self.caught).run(Errand({"verb": verb})).value
        self.seat.next_check(ran_code=verb != "survey")
        return value

    def run(self, part: Part, check: Check) -> CheckResult:
        if check.manual:
            written = self.own["markdown" if part.kind == "text" else "code"].get(part.name, "").strip()
            lines = () if written else (("Problem", "Nothing was written here."),)
            state: Any = "open" if written else "failed"
            return CheckResult(check.id, check.title, part.name, state, Decimal(0), check.points, lines)
        best = None
        attempts = tries(self.grader.assignment, part, self.failed_parts, self.survey)
        for attempt in sorted(attempts, key=lambda attempt: attempt != self.rescued.get(part.name)):
            outcome = self._try(part, check, attempt)
            best = outcome if best is None or outcome.worth > best.worth else best
            if outcome.result.state != "failed" or outcome.session.unwritten:
                break
        assert best
        if best.result.state == "passed":
            self.rescued[part.name] = best.attempt
        if best.session.unwritten:
            self.unwritten.add(part.name)
        if best.result.state != "passed":
            self.failed_parts.add(part.name)
        self.review += [note for note in best.session.review if note not in self.review]
        return note_for(best.result, best.attempt)

    def _try(self, part: Part, check: Check, attempt: Try) -> Outcome:
        """A failure counts only in a child that has run nothing else, where every request goes in its turn."""
        grader, seat, used = self.grader, self.seat, self.seat.used
        with contextlib.ExitStack() as stack:
            session = Session(grader.plan.parts[part.name], seat, self.caught)
            session.reference = grader.stand_ins.transport(stack)
            session.stand_ins, session.lists, session.main_only, _ = attempt
            session.hurried, session.learnt = used, seat.knowledge(part.name, attempt)
            session.wary = seat.lost_one
            session.writing, session.functions = self.own["markdown"], self.survey["functions"]
            result = grader.cells[check.id].run(session, vars(grader.helper), grader.plan.functions)
        harmless = result.state == "passed" or (session.unwritten and part.name not in self.own["code"])
        clean = grader.sandbox.is_clean
        if clean and not used and session.problems <= {"input", "feed", "raised", "spin"}:  # none of these lingers
            seat.proved[part.name, attempt] = {**session.learnt}
        if harmless and clean:
            seat.next_check(ran_code=seat.in_use)
        elif seat.in_use or session.learnt:
            seat.close()
            if result.state != "passed" and (used or seat.lost_one != session.wary):
                return self._try(part, check, attempt)
        return Outcome(attempt, result, session)
