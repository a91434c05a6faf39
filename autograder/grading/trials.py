"""Runs checks on a submission with one edit made, and counts the work. Nothing seen here is held against the student."""

import contextlib
import json
import time
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeVar

from autograder.checks.session import Session, Variant
from autograder.edits.candidates import Candidate
from autograder.grading.submission_run import SubmissionRun
from autograder.model import Check
from autograder.runtime.messages import Answerer, Garbled, Problem, Question, Reply, Request
from autograder.runtime.source import Place
from autograder.storage import from_plain

T = TypeVar("T")

# Work is counted, not timed, so that a search ends at the same try on any machine. A unit is about a millisecond.
BUDGET = 4000
COSTS = {"check": 2, "request": 0.6, "question": 0.15, "row": 0.02, "turn": 0.0005, "overrun": 300}
STEP_SECONDS = 0.5
BACKSTOP_SECONDS = 60  # by the wall clock, for code whose work no count sees


class SearchOver(Exception):
    """The budget is spent, or the sandbox cannot edit this program."""


class CutShort(BaseException):
    """Ends a check that can no longer be a success. A test's own `except Exception` lets it through."""


class Trial(NamedTuple):
    passed: bool
    cost: float
    lines: frozenset[Place]  # that ran, if no edit was made
    problem: Problem | None  # of its last request


class Trials:
    def __init__(self, run: SubmissionRun) -> None:
        self.run, self.child = run, run.child
        self.spent, self.budget = 0.0, float(BUDGET)
        self.deadline = time.monotonic() + BACKSTOP_SECONDS
        self.learnt: dict[tuple[Candidate | None, str, Variant], dict[object, Any]] = {}
        self.problem: Problem | None = None

    def ask(self, kind: type[T], action: str, *arguments: object) -> T:
        """One of the Editor's actions."""
        request = Request("edit", action, arguments=json.dumps(arguments), seconds=5)
        try:
            (reply,) = self.child([request], lambda question: None)
            if reply.problem:
                raise SearchOver
            return from_plain(kind, json.loads(reply.value))
        except (Garbled, ValueError, RecursionError):
            raise SearchOver from None

    def check(self, check: Check, variant: Variant, edit: Candidate | None) -> Trial:
        """With no edit, it traces the program as it is."""
        if self.spent > self.budget or time.monotonic() > self.deadline:
            raise SearchOver
        run, before, self.problem = self.run, self.spent, None
        self.ask(type(None), *(("make", edit) if edit else ("trace",)))
        if self.child.connection:
            self.child.connection.new_check = True  # so that it takes up the edit
        learnt = self.learnt.setdefault((edit, check.part, variant), {})
        passed, turns, lines = False, 0, list[Place]()
        with contextlib.ExitStack() as stack, contextlib.suppress(CutShort):
            student, reference = run.student._replace(caught={}), run.reference.transport(stack)
            session = Session(
                run.plan.parts[check.part], self._send, student, variant, reference, send_ahead=True, learnt=learnt
            )
            passed = run.cells[check.id].run(session).state == "passed"
        try:
            turns, lines = self.ask(tuple[int, list[Place]], "report")
        except SearchOver:  # the edit ended its process, or left it in the middle of a request
            self.child.close()
            self.spent += COSTS["overrun"]
        self.child.next_check()
        self.spent += COSTS["check"] + COSTS["turn"] * max(turns, 0)
        return Trial(passed, self.spent - before, frozenset(lines), self.problem)

    def _send(self, requests: Sequence[Request], answerer: Answerer) -> list[Reply]:
        def counting(question: Question) -> Any:
            self.spent += COSTS["question"]
            return answerer(question)

        if self.spent > self.budget or time.monotonic() > self.deadline:
            raise CutShort
        replies = self.child([each._replace(seconds=min(each.seconds, STEP_SECONDS)) for each in requests], counting)
        for request, reply in zip(requests, replies, strict=False):
            rows = reply.row + 1 if 0 <= reply.row < len(request.rows) else 0
            self.spent += COSTS["request"] + COSTS["row"] * rows
            self.problem = reply.problem
            if reply.problem and reply.problem.kind in ("slow", "memory", "blocked", "died"):
                self.spent += COSTS["overrun"]
                raise CutShort
            if reply.problem and reply.problem.kind in ("spin", "recursion"):
                raise CutShort
        return replies
