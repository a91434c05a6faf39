"""The reference's functions, called in place of a student's. They run in a child, as students choose the arguments."""

import contextlib
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from autograder.kit.execute.known_results import KnownResults
from autograder.kit.records.messages import Answerer, Question, Reply, Request
from autograder.sandbox.box import Host, ReusedChild

ROOM = 20_000_000  # characters
LONGEST_DIALOGUE = 50  # questions, of a call that is remembered


class ReferenceCalls:
    """Remembers what each call did next after the answers that it had, since a class makes the same calls."""

    def __init__(self, make_host: Callable[[], Host]) -> None:
        self.host = cache(make_host)
        self.known = KnownResults[Question | Reply](ROOM)
        self.child: ReusedChild | None = None

    def transport(self, stack: contextlib.ExitStack) -> "ReferenceChild":
        return ReferenceChild(self, stack)

    def child_until(self, stack: contextlib.ExitStack) -> ReusedChild:
        """It is as new now, and will be again when `stack` ends."""
        self.child = self.child or ReusedChild(self.host(), order=0)
        stack.callback(self.child.renew)
        return self.child

    def close(self) -> None:
        if self.child:
            self.child.close()


class ReferenceChild:
    """A Transport for one check. It has a child from the first call that is not known, until `stack` ends."""

    def __init__(self, calls: ReferenceCalls, stack: contextlib.ExitStack) -> None:
        self.calls, self.known, self.stack = calls, calls.known, stack
        self.child: ReusedChild | None = None
        self.has_changed = False  # the reference's variables, so that what is known no longer holds

    def __call__(self, requests: Sequence[Request], answerer: Answerer) -> list[Reply]:
        (request,) = requests
        if self.child and self.has_changed and not request.seed:  # the student's code has been loaded afresh
            self.child.load_afresh()
            self.has_changed = False
        answers: list[Any] = []
        step = None if self.has_changed else self.known.get(_key(request, answers), request.seed)
        while isinstance(step, Question):
            answers.append(answerer(step))
            step = self.known.get(_key(request, answers), request.seed)
        reply = step or self._run(request, answers, answerer)
        if self.has_changed:
            return [reply._replace(depends_on="state")]
        return [reply._replace(depends_on="more") if answers else reply]

    def _run(self, request: Request, answers: list[Any], answerer: Answerer) -> Reply:
        """Its first questions may have been answered already."""
        questions: list[Question] = []

        def answer(question: Question) -> Any:
            questions.append(question)
            if len(questions) > len(answers):
                answers.append(answerer(question))
            return answers[len(questions) - 1]

        self.child = self.child or self.calls.child_until(self.stack)
        (reply,) = self.child([request], answer)
        self.has_changed |= reply.depends_on == "state"
        if not self.has_changed and len(questions) <= LONGEST_DIALOGUE:
            steps: list[Question | Reply] = [*questions, reply]
            for number, step in enumerate(steps):
                key = _key(request, answers[:number])
                self.known.add(key, request.seed, step, reply.depends_on, size=len(f"{key}{step}"))
        return reply


def _key(request: Request, answers: list[Any]) -> tuple[object, ...]:
    return request.text, request.arguments, request.feed, repr(answers)
