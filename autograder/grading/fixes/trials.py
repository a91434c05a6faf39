"""Runs checks on a submission with one edit made, and counts the work. Nothing here is held against the student."""

import contextlib
import functools
import json
import marshal
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from autograder.grading.submission_run import SubmissionRun
from autograder.kit.execute.cell_orders import CellOrder
from autograder.kit.records.messages import Answerer, Garbled, Problem, Question, Reply, Request, Transport
from autograder.kit.testing.session import Session, Variant
from autograder.model import Check, Submission
from autograder.sandbox.edits.candidates import Candidate, Rewrite
from autograder.sandbox.edits.coverage import Coverage
from autograder.storage import from_plain

T = TypeVar("T")
Start = Callable[[Submission], contextlib.AbstractContextManager[SubmissionRun | None]]  # the Grader's

# Work is counted, not timed, so that a search ends at the same try on any machine. A unit is 1 to 2 milliseconds.
BUDGET = 3000
COSTS = {"trial": 4, "request": 1, "question": 0.3, "row": 0.015, "turn": 0.0005, "frame": 0.01, "overrun": 300}
REPLAY_COSTS = {"edit": 0.7, "request": 0.1, "row": 0.005}
STEP_SECONDS = 0.5
BACKSTOP_SECONDS = 15  # of CPU, for code whose work no count sees, such as long comprehensions


class SearchOver(Exception):
    """The budget is spent, or the sandbox cannot edit this program."""


class CutShort(BaseException):
    """Ends a check that can no longer be a success. A test's own `except Exception` lets it through."""


class Exchange(NamedTuple):
    """One message to the student's code, and all that came of it."""

    requests: Sequence[Request]
    dialogue: list[tuple[Question, Any]]
    replies: list[Reply]

    @property
    def is_play(self) -> bool:
        return self.requests[0].verb == "play"

    @property
    def sites(self) -> list[str]:
        """The student's lines that asked each of the first game's questions."""
        sites = [site for question, _ in self.dialogue if question.request == 0 for site in question.sites]
        return [site for site in (*sites, *self.replies[0].sites) if site] if self.replies else []


@dataclass
class Trial:
    most_messages: float = math.inf
    is_whole: bool = True  # its exchanges hold every call of the reference, so that they can be played again
    exchanges: list[Exchange] = field(default_factory=list)
    passed: bool = False
    unfinished: bool = False  # it needed more messages
    cost: float = 0
    coverage: Coverage = Coverage()  # if it was traced

    @property
    def problem(self) -> Problem | None:
        """The last one in the last exchange."""
        problems = [reply.problem for exchange in self.exchanges[-1:] for reply in exchange.replies]
        return next(filter(None, reversed(problems)), None)

    @property
    def crash(self) -> Problem | None:
        """Also a loop that got stuck, or code that could not be loaded. To want another answer is no crash."""
        return self.problem if self.problem and self.problem.kind not in ("input", "feed") else None

    def crashes_like(self, other: "Trial") -> bool:
        if not (self.crash and other.crash):
            return False
        return (self.crash.place, self.crash.errors) == (other.crash.place, other.crash.errors)

    @property
    def requests(self) -> list[Request]:
        return [request for exchange in self.exchanges for request in exchange.requests]

    @property
    def only_calls(self) -> bool:
        """Can the sandbox repeat it alone, with no question to the test?"""
        alone = all(each.verb != "play" and not (each.fallback or each.stack or each.feed) for each in self.requests)
        return alone and bool(self.exchanges) and not any(exchange.dialogue for exchange in self.exchanges)


def ask(child: Transport, kind: type[T], action: str, *arguments: object) -> T:
    """One of the Editor's actions."""
    request = Request("edit", action, arguments=json.dumps(arguments), seconds=5)
    try:
        (reply,) = child([request], lambda question: None)
        if reply.problem:
            raise SearchOver
        return from_plain(kind, json.loads(reply.value))
    except (Garbled, ValueError, RecursionError):
        raise SearchOver from None


def rewrites(run: SubmissionRun, order: CellOrder, edits: Sequence[Candidate]) -> list[Rewrite]:
    """The edits as text, from a child in which no student code has run. That code may pick an edit, but write none."""
    with contextlib.closing(run.child.host.child(order)) as child:
        return ask(child, list[Rewrite], "rewrite", edits)


class Trials:
    def __init__(self, run: SubmissionRun, budget: float, relearns: bool) -> None:
        """Unless it `relearns`, the player takes each edited game for the one that it knows. That is far quicker."""
        self.run, self.child, self.relearns = run, run.child, relearns
        self.spent, self.budget, self.seconds = 0.0, budget, 0.0
        self.learnt: dict[tuple[Candidate | None, str, Variant], dict[object, Any]] = {
            (None, *key): {**known} for key, known in run.progress.learnt.items()
        }

    def ask(self, kind: type[T], action: str, *arguments: object) -> T:
        return ask(self.child, kind, action, *arguments)

    def check(
        self,
        check: Check,
        variant: Variant,
        edit: Candidate | None,
        most_messages: float = math.inf,
        traced: bool = False,
    ) -> Trial:
        known = {} if self.relearns else self.learnt.get((None, check.item, variant), {})
        run, learnt = self.run, self.learnt.setdefault((edit, check.item, variant), {**known})
        with self._trial(edit, Trial(most_messages, is_whole=traced), traced) as trial, contextlib.ExitStack() as stack:
            session = Session(
                run.plan.items[check.item],
                functools.partial(self._send, trial),
                run.student._replace(caught={}),
                variant,
                run.reference.transport(stack),
                send_ahead=True,
                quick=True,
                learnt=learnt,
            )
            trial.passed = run.cells[check.id].run(session).state == "passed"
        return trial

    def replay(self, edits: Sequence[Candidate | None], failed: Trial) -> list[str]:
        """Repeats a check's calls with each edit, or the first few. The same replies get the same digest."""
        self._stop_if_spent()
        requests = [each._replace(seconds=min(each.seconds, STEP_SECONDS)) for each in failed.requests]
        found = self.ask(list[tuple[str, int, bool]], "replay", edits, marshal.dumps([*map(tuple, requests)]).hex())
        if not 0 < len(found) <= len(edits):
            raise SearchOver
        self.seconds += self.ask(tuple[int, float, Coverage], "report")[1]
        self.child.next_check()
        calls = sum(REPLAY_COSTS["request"] + REPLAY_COSTS["row"] * len(request.rows) for request in requests)
        self.spent += sum(REPLAY_COSTS["edit"] + calls + _cost_of(turns, too_deep) for _, turns, too_deep in found)
        return [digest for digest, _, _ in found]

    def _stop_if_spent(self) -> None:
        if self.spent > self.budget or self.seconds > BACKSTOP_SECONDS:
            raise SearchOver

    def play_again(self, edit: Candidate, old: Exchange) -> Trial:
        """The same games with the answers that they had before, for as long as those fit."""
        waiting = old.dialogue[::-1]

        def repeat(question: Question) -> Any:
            if waiting and waiting[-1][0][:4] == question[:4]:
                return waiting.pop()[1]
            waiting.clear()
            return ("null", "", False, ("input", "")) if question.kind == "fallback" else None  # this ends the game

        with self._trial(edit, Trial()) as trial, contextlib.suppress(Garbled):
            self._send(trial, old.requests, repeat)
        return trial

    @contextlib.contextmanager
    def _trial(self, edit: Candidate | None, trial: Trial, traced: bool = False) -> Iterator[Trial]:
        self._stop_if_spent()
        before = self.spent
        self.ask(type(None), "make", edit, traced)
        self.child.load_afresh()  # so that it takes up the edit
        with contextlib.suppress(CutShort):
            yield trial
        try:
            turns, seconds, trial.coverage = self.ask(tuple[int, float, Coverage], "report")
            too_deep = trial.problem is not None and trial.problem.kind == "recursion"
            self.spent += COSTS["trial"] + _cost_of(turns, too_deep)
            self.seconds += seconds
            self.child.next_check()
        except SearchOver:  # the edit ended its process, or left it in the middle of a request
            self.child.close()
            self.spent += COSTS["overrun"]
        trial.cost = self.spent - before

    def _send(self, trial: Trial, requests: Sequence[Request], answerer: Answerer) -> list[Reply]:
        dialogue = []

        def noting(question: Question) -> Any:
            dialogue.append((question, answer := answerer(question)))
            return answer

        trial.unfinished = len(trial.exchanges) >= trial.most_messages
        if trial.unfinished or self.spent > self.budget:
            raise CutShort
        brief = [each._replace(seconds=min(each.seconds, STEP_SECONDS), ask_always=trial.is_whole) for each in requests]
        replies = self.child(brief, noting)
        trial.exchanges.append(Exchange(requests, dialogue, replies))
        rows = sum(min(max(reply.row, 0), len(each.rows)) for each, reply in zip(requests, replies, strict=False))
        self.spent += COSTS["request"] * len(requests) + COSTS["question"] * len(dialogue) + COSTS["row"] * rows
        if (problem := trial.problem) and problem.kind in ("slow", "memory", "blocked", "died"):
            self.spent += COSTS["overrun"]
            raise CutShort
        return replies


def _cost_of(turns: int, too_deep: bool) -> float:
    """In endless recursion, each turn was a frame to look at."""
    return COSTS["frame" if too_deep else "turn"] * max(turns, 0)
