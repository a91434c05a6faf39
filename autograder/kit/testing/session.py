"""One run of one check: it sends the test's requests to student code, and turns the replies into Runs."""

import contextlib
import functools
import random
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from autograder.kit.execute.facts import StaticFacts
from autograder.kit.execute.members import ALL_MEMBERS
from autograder.kit.records.messages import (
    INTERFERED,
    FallbackResult,
    Garbled,
    Problem,
    ProblemKind,
    Question,
    Reply,
    Request,
    Transport,
)
from autograder.kit.records.plan import ItemPlan
from autograder.kit.records.source import Place
from autograder.kit.records.values import decode_value, encodable
from autograder.kit.testing.runs import CannotRun, Run
from autograder.kit.testing.script import Script
from autograder.kit.testing.setups import Setups

Learnt = TypeVar("Learnt")
RANDOM_FUNCTIONS = {f"random.{name}" for name in random.__all__ if name.islower() and name != "seed"}
MOST_SEEDS = 2**32  # student code can ask for any
# Verbs such as `expect` take no session as an argument, so they look it up here.
ACTIVE: "ContextVar[Session | None]" = ContextVar("session", default=None)


class Student(NamedTuple):
    """What all of one student's checks share."""

    facts: StaticFacts
    writing: Mapping[str, str]  # their own Markdown, by item
    caught: dict[Place, ProblemKind]  # where their code has had to be stopped; each run adds to it


class Variant(NamedTuple):
    """A way to run the student's code. The default is just as they wrote it."""

    fallback: tuple[str, ...] = ()  # functions to take from the reference
    lists: str = ""  # what such a function does about lists; see kit/execute/patches.py
    main_only: bool = False  # the game file's other top-level code is taken for trials

    def allows(self, name: str) -> bool:
        """May the student's code call this of the reference's? With a class come its members."""
        owner, _, member = name.partition(".")
        asks_for_members = member == ALL_MEMBERS and any(each.startswith(f"{owner}.") for each in self.fallback)
        return name in self.fallback or owner in self.fallback or asks_for_members


@dataclass
class Session:
    item: ItemPlan
    transport: Transport
    student: Student
    variant: Variant = Variant()
    reference: Transport | None = None  # runs the fallbacks
    send_ahead: bool = False  # answers go in advance: quicker, but a child that dies takes the dialogue with it
    quick: bool = False  # a failure would not be final, so requests go in batches, and the driver takes shortcuts
    learnt: dict[object, Any] = field(default_factory=dict)  # about the program, by this check and earlier ones
    past_searches: dict[object, Any] = field(default_factory=dict)  # the player's, with any variant
    played_before: dict[object, Any] = field(default_factory=dict)  # earlier checks' games in this process
    setups: Setups | None = None  # without it, each check makes its own set-up calls
    memory: dict[object, Any] = field(default_factory=dict, init=False)  # of this check alone
    played: dict[object, Any] = field(default_factory=dict, init=False)  # this check's games
    review: list[str] = field(default_factory=list, init=False)
    sent_answers: bool = field(default=False, init=False)  # in advance
    unwritten: bool = field(default=False, init=False)  # the last request found its function missing
    refused: Problem | None = field(default=None, init=False)  # by the sandbox, although the code went on

    @contextlib.contextmanager
    def active(self) -> Iterator[None]:
        token = ACTIVE.set(self)
        try:
            yield
        finally:
            ACTIVE.reset(token)

    def run(self, script: Script) -> Run:
        if not self._send([script]):
            script.run.problem = INTERFERED
        return script.run

    def set_up(self, script: Script) -> Run:
        if self.setups is None:
            return self.run(script)
        setup = self.setups.get((script.request.text, self.variant))
        self.transport = setup.transport
        setup.run = setup.run or self.run(script)
        self.unwritten = setup.run.problem is not None and setup.run.problem.was_not_run
        return setup.run

    def run_batch(self, scripts: Sequence[Script]) -> list[Run]:
        """Sends them in one message, to save time. Only the first few may come back, or none: `run` the others."""
        return self._send(scripts) if self.quick and len(scripts) > 1 else []

    def _send(self, scripts: Sequence[Script]) -> list[Run]:
        def answerer(question: Question) -> Any:
            return self._answer(scripts[question.request % len(scripts)], question)

        token = ACTIVE.set(None)  # student code may share this process, and has no business with the verbs
        try:
            replies = self.transport([self._request(script.request) for script in scripts], answerer)
            return [self._read(reply, script) for reply, script in zip(replies, scripts, strict=False)]
        except Garbled:
            return []
        finally:
            ACTIVE.reset(token)

    def _request(self, request: Request) -> Request:
        for name in (*request.feed, *request.stack):
            if name not in self.student.facts.patchable and name not in RANDOM_FUNCTIONS:
                raise ValueError(
                    f"{name!r} cannot be fed or stacked. Name a function that the notebooks define, "
                    'or one of the random module\'s, as in "random.randint".'
                )
        self.sent_answers |= self.send_ahead and bool(request.answers)
        return request._replace(
            item=self.item.name,
            seconds=request.seconds or self.item.seconds,
            caught=[(*place, kind) for place, kind in self.student.caught.items()],
            answers=request.answers if self.send_ahead else None,
            feeds=request.feeds if self.send_ahead else {},
            fallback=self.variant.fallback,
            lists=self.variant.lists,
            main_only=self.variant.main_only,
            quick=self.quick,
        )

    def _answer(self, script: Script, question: Question) -> Any:
        script.show(question)
        if not (question.kind == "fallback" and self.variant.allows(question.name) and self.reference):
            return script.answer(question)
        request = Request(
            "apply",
            question.name,
            arguments=question.arguments,
            seconds=self.item.seconds,
            feed=(*script.feeds,),
            seed=question.seed % MOST_SEEDS,
        )
        before = len(script.run.answers)
        site = f"{script.run.sites[-1]} ours "  # the reference's questions are told apart by who called it, too
        (reply,) = self.reference(
            [request], lambda inner: self._answer(script, inner._replace(sites=(site + inner.sites[-1],)))
        )
        if reply.problem and reply.problem.kind == "unavailable":
            raise CannotRun(reply.problem._replace(place=None))
        problem = (reply.problem.kind, reply.problem.detail) if reply.problem else None
        prompted = len(script.run.answers) > before
        return tuple(FallbackResult(reply.value, "".join(reply.screens), prompted, problem, reply.depends_on))

    def _read(self, reply: Reply, script: Script) -> Run:
        """The reply has the right types, but student code may have chosen its content."""
        script.show(reply)
        run, problem = script.run, reply.problem
        try:
            run.value, run.row = decode_value(reply.value), reply.row
        except (TypeError, ValueError, RecursionError) as error:
            raise Garbled from error
        self.student.caught.update({_printable(Place(*each[:3])): each[3] for each in reply.caught[:100]})
        run.problem, run.print_errors = problem and _cut(problem), [*map(_cut, reply.print_errors[:10])]
        run.used = {*reply.used}
        self.unwritten = problem is not None and problem.was_not_run
        if reply.refused:
            self.refused = _cut(reply.refused._replace(detail=encodable(reply.refused.detail)))
        if run.problem and run.problem.kind == "unavailable":
            raise CannotRun(run.problem._replace(detail=encodable(run.problem.detail)))
        return run


def _cut(problem: Problem) -> Problem:
    place = problem.place and _printable(problem.place)
    return problem._replace(detail=problem.detail[:500], place=place, line=problem.line[:200])


def _printable(place: Place) -> Place:
    return place._replace(file=encodable(place.file, 300))


def active_session() -> Session:
    if (session := ACTIVE.get()) is None:
        raise RuntimeError('This works only in a test cell, inside `with check("...")`.')
    return session


def recall(memory: dict[object, Any], key: object, learn: Callable[[], Learnt]) -> Learnt:
    if key not in memory:
        memory[key] = learn()
    found: Learnt = memory[key]
    return found


def once_a_program(learn: Callable[..., Learnt]) -> Callable[..., Learnt]:
    """As `once_a_check`, but later checks may get the same result: so `learn` only plays, and nobody changes that."""

    @functools.wraps(learn)
    def remembered(*arguments: Hashable) -> Learnt:
        return recall(active_session().learnt, (learn, arguments), lambda: learn(*arguments))

    return remembered


def once_a_check(learn: Callable[[], Learnt]) -> Callable[[], Learnt]:
    """For a trial game that finds out what works, so that one broken rule does not fail every check."""

    @functools.wraps(learn)
    def remembered() -> Learnt:
        return recall(active_session().memory, learn, learn)

    return remembered
