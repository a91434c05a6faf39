"""The test's end of the line to student code."""

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from autograder.helper.driver import Driver, Message
from autograder.helper.errands import Errand, Garbled, field_of
from autograder.helper.guard import Problem
from autograder.helper.plan import PartPlan
from autograder.helper.runs import EXPLANATIONS, Run
from autograder.helper.source import Place
from autograder.helper.values import decode_value

Transport = Callable[[Message, Callable[[Message], Any]], Message]  # a request and who answers questions -> the reply


class Session:
    """One try at one check."""

    current: "Session | None" = None

    def __init__(self, part: PartPlan, transport: Transport, caught: dict[Place, str]) -> None:
        self.part, self.transport, self.caught = part, transport, caught
        self.main_only = False
        self.hurried = False  # a failure will be tried again, so requests may go before their turn
        self.wary = False  # a child has died with its dialogue unsent, so nothing more is sent ahead
        self.stand_ins: tuple[str, ...] = ()
        self.lists = ""
        self.reference: Transport | None = None
        self.writing: Mapping[str, str] = {}  # by part
        self.functions: list[str] = []
        self.review: list[str] = []
        self.row = -1  # where a batch of calls stopped
        self.problems: set[str] = set()  # the kinds that have been met
        self.unwritten = False  # the part itself is missing
        self.memory: dict[object, Any] = {}  # of this check alone
        self.learnt: dict[object, Any] = {}  # of the program; the grader may hand it on to the next check
        self.last_run: Run | None = None  # of a plain `assert` test

    def run(self, errand: Errand) -> Run:
        try:
            self._read(self.transport(self._request(errand), functools.partial(self._answer, errand)), errand)
        except Garbled:
            errand.run.problem = Problem("died", "It interfered with the grader's connection to it.")
        if errand.run.problem:
            self.problems.add(errand.run.problem.kind)
        return errand.run

    def run_ahead(self, errands: Sequence[Errand]) -> list[Run]:
        """Saves time by sending these in one message. Only the first few may come back, or none."""
        if not self.hurried or len(errands) < 2:
            return []

        def answer(question: Message) -> Any:
            return self._answer(errands[field_of(question, "errand", int) % len(errands)], question)

        several = {"verb": "several", "seconds": self.part.seconds, "requests": [*map(self._request, errands)]}
        try:
            replies = field_of(self.transport(several, answer), "replies", list)
            for reply, errand in zip(replies, errands, strict=False):
                self._read(reply, errand)
        except Garbled:
            return []
        return [errand.run for errand in errands[: len(replies)]]

    def _request(self, errand: Errand) -> Message:
        swaps = {"stack": [*errand.stackers], "feed": [*errand.feeds], "stand_in": self.stand_ins, "lists": self.lists}
        caught = [(*place, kind) for place, kind in self.caught.items()]
        usual = {"part": self.part.name, "seconds": self.part.seconds, "main_only": self.main_only}
        asked_for: Message = {"answers": None, "stacks": []} if self.wary else {}
        return {**usual, "swaps": swaps, "caught": caught, **errand.request, **asked_for}

    def _answer(self, errand: Errand, question: Message) -> Any:
        errand.catch_up(question)
        if not (question.get("ask") == "stand_in" and question.get("name") in self.stand_ins and self.reference):
            return errand.answer(question)
        request = {"verb": "apply", "name": question["name"], "arguments": field_of(question, "arguments", str)}
        request |= {"seconds": self.part.seconds, "swaps": {"feed": [*errand.feeds]}, "caught": [], "answers": None}
        before = len(errand.run.answers)
        reply = self.reference(request, functools.partial(self._answer, errand))
        return _pass_on(reply, len(errand.run.answers) > before)

    def _read(self, reply: Any, errand: Errand) -> None:
        """Trusts nothing about the reply's shape."""
        run = errand.run
        if not isinstance(reply, dict):
            raise Garbled
        errand.catch_up(reply)
        try:
            run.value, self.row = decode_value(reply["value"]), field_of(reply, "row", int)
            self.caught.update({_place(place): kind for *place, kind in reply["caught"][:100] if kind in EXPLANATIONS})
            if reply["problem"]:
                kind, detail, place, line, errors = reply["problem"]
                if kind not in EXPLANATIONS:
                    raise Garbled
                names = tuple(map(str, errors))
                run.problem = Problem(kind, str(detail)[:500], _place(place) if place else None, str(line)[:200], names)
        except (KeyError, TypeError, ValueError, OverflowError, RecursionError) as error:
            raise Garbled from error
        self.unwritten = run.problem is not None and run.problem.kind == "missing"


def _place(data: Any) -> Place:
    file, cell, line = data
    return Place(str(file)[:300].encode("utf-8", "replace").decode(), int(cell), int(line))


def _pass_on(reply: Message, prompted: bool) -> Message:
    """The reference's result, printed text and exception, without its places or lines."""
    kind, detail, *_ = reply["problem"] or ("", "")
    stop = (kind if kind in ("input", "feed") else "slow", detail) if kind not in ("", "raised") else None
    error = detail if kind == "raised" else ""
    kept = {key: reply[key] for key in ("value", "printed", "repeatable")}
    return {**kept, "error": error, "stop": stop, "prompted": prompted}


def active_session() -> Session:
    if Session.current is None or Driver.busy:
        raise RuntimeError('This works only in a test cell, inside `with check("...")`.')
    return Session.current
