"""What happened in one call or game, and how to tell a student where it went wrong."""

import itertools
import re
from collections.abc import Iterable
from typing import Any, NamedTuple, NoReturn

from autograder.kit.records.messages import Problem
from autograder.kit.records.source import Place
from autograder.kit.records.values import encodable, shorten
from autograder.kit.testing.screens import Fact, first_found, first_missing

FeedbackRow = tuple[str, str]  # a label and a text
ESCAPE_CODES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|\x1bc")
DIALOGUE_LINES = 45


class Explanation(NamedTuple):
    label: str
    text: str  # the problem's detail goes in its `{}`
    hint: str = ""


EXPLANATIONS = {
    "raised": Explanation("It raised", "{}"),
    "missing": Explanation("Problem", "{}"),
    "spin": Explanation(
        "It got stuck", "This loop never ended.", "What would end the loop? Does each turn bring that closer?"
    ),
    "slow": Explanation(
        "Too slow", "It was still working when time ran out: {}.", "Look for work that is done over and over."
    ),
    "recursion": Explanation(
        "It got stuck", "A function kept calling itself.", "Which case returns without another call?"
    ),
    "memory": Explanation("It stopped", "It ran out of memory.", "Look for a list or a string that keeps growing."),
    "input": Explanation("It waited", "It asked for typing that this check does not give."),
    "feed": Explanation("It stopped", "It called {}() more often than the rules need."),
    "blocked": Explanation("It waited", "It stood still, waiting for something that never came."),
    "died": Explanation("It stopped", "{}"),
}


def explained(problem: Problem) -> list[FeedbackRow]:
    """What happened, and where if that is known."""
    explanation = EXPLANATIONS[problem.kind]
    return [(explanation.label, explanation.text.format(problem.detail)), *located(problem)]


def located(problem: Problem) -> list[FeedbackRow]:
    return [("At", f"{problem.place}\n{problem.line}")] if problem.place else []


def hint_for(problem: Problem) -> str:
    if problem.line.startswith("raise NotImplementedError"):
        return "This line only held the place for your code. Delete it."
    if problem.detail.startswith("TypeError") and problem.detail.endswith("() takes no arguments"):
        return "Python found no `__init__` in this class. Its name has two underscores on each side."
    return EXPLANATIONS[problem.kind].hint


class CheckFailed(AssertionError):
    def __init__(self, lines: list[FeedbackRow], place: Place | None = None) -> None:
        self.lines = [(label, encodable(text)) for label, text in lines if text]
        self.place = place
        self.title = ""

    def __str__(self) -> str:
        rows = [f"  {label:<13}" + text.replace("\n", "\n" + " " * 15) for label, text in self.lines]
        return "\n".join([f"Not yet: {self.title}", *rows])

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of our stack frames."""
        return str(self).split("\n")


class Unreached(CheckFailed):
    """The player could not get to what the check is about, so the points wait for a person."""


class CannotRun(Exception):
    """The check needs something that this Python, sandbox or machine lacks. That is no fault of the student's."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(f"It needs {problem.detail}.")
        self.place = problem.place
        self.lines = [("Cause", str(self)), *located(problem)]

    def _render_traceback_(self) -> list[str]:
        return [f"This test cannot be run here. {self}"]


def fail(*lines: FeedbackRow, hint: str = "") -> NoReturn:
    """Ends the check. Each line is a label and a text."""
    raise CheckFailed([*lines, ("Hint", hint)])


def _last_lines(screen: str) -> str:
    return screen if len(screen) <= 8000 else screen[-8000:].partition("\n")[2] or screen[-8000:]


class Run:
    """`screens[n]` is what was printed after n answers, up to and with the next prompt."""

    def __init__(self, called: str) -> None:
        self.called = called  # "" for a game
        self.screens = [""]
        self.answers: list[str] = []
        self.answers_offered = 0  # if the test listed them
        self.value: Any = None
        self.problem: Problem | None = None
        self.sites = [""]  # for each screen, the stack of student lines at which it ended
        self.print_errors: list[Problem] = []  # that a Game carried on past
        self.row = -1  # where a table of calls stopped
        self.setting: list[FeedbackRow] = []  # shown first in a failure, such as how the test stacked the game

    @property
    def printed(self) -> str:
        return "".join(self.screens)

    @property
    def waiting(self) -> bool:
        """Was it asking again when the answers ran out?"""
        return self.problem is not None and self.problem.kind == "input"

    def show(self, printed: str, site: str = "") -> None:
        self.sites[len(self.screens) - 1 :] = [site[:500]]
        self.screens[-1] += ESCAPE_CODES.sub("", printed)

    def screen(self, answers: int) -> str:
        """What followed that many answers. The check fails if the program never got so far."""
        if answers >= len(self.screens):
            self.must_not_crash()
            self.fail(("Problem", "It ended here, but it should have asked another question."))
        return self.screens[answers]

    def must_not_crash(self) -> None:
        if self.problem and not self.waiting:
            self.fail()

    def must_show(
        self,
        *facts: Fact,
        but_not: Iterable[Fact] = (),
        after: int | None = None,
        in_order: bool = False,
        hint: str = "",
    ) -> None:
        """On the screen after that many answers. By default that is the last, and the program must end there."""
        turn = max(self.answers_offered, len(self.answers)) if after is None else after
        screen = self.screen(turn)
        if after is None and self.waiting:
            self.fail(("Problem", "It asked another question, but it should have ended here."), hint=hint)
        if after is None:
            self.must_not_crash()
        if 0 < turn < len(self.answers) + self.waiting:  # the standing prompt says nothing about this answer
            screen = screen.removesuffix(self.screens[0].rpartition("\n")[2])
        printed = ("It printed", shorten(screen.strip()) or "nothing") if not self.answers else ("", "")
        where = f" after «{self.answers[turn - 1]}»" if turn else ""
        if (missing := first_missing(screen, facts, in_order)) is not None:
            order = ", in its turn" if in_order else ""
            self.fail(printed, ("Expected", f"to see {missing!r}{where}{order}"), hint=hint, upto=turn)
        if (found := first_found(screen, but_not)) is not None:
            self.fail(printed, ("Expected", f"not to see {found!r}{where}"), hint=hint, upto=turn)

    def fail(self, *lines: FeedbackRow, hint: str = "", upto: int | None = None) -> NoReturn:
        """Ends the check, showing the call, or the dialogue up to the screen after `upto` answers."""
        last = len(self.answers)
        upto = last if upto is None else min(upto, last)
        told = [*self.setting, ("You called" if "(" in self.called else "We looked at", self.called)]
        if self.answers or not (self.called or any(label == "It printed" for label, _ in lines)):
            told.append(("Dialogue", self.dialogue(upto)))
        problem = self.problem if upto == last and not (self.waiting and lines) else None
        if problem is None:
            fail(*told, *lines, hint=hint)
        told += explained(problem)
        expectations = [line for line in lines if line[0] == "Expected"]
        raise CheckFailed([*told, *expectations, ("Hint", self._hint(problem, hint))], problem.place)

    def _hint(self, problem: Problem, tests_hint: str) -> str:
        """A game's own hint is about its rules, so it is no help with a crash."""
        if not self.called:
            return hint_for(problem)
        if problem.line.startswith("raise ") and {"ValueError", "TypeError"} & {*problem.errors}:
            return "This call is a good one, so it must not be refused. Which of your conditions turns it away?"
        return hint_for(problem) or tests_hint

    def dialogue(self, upto: int | None = None) -> str:
        """As it looked on the screen, with each answer between « and »."""
        upto = len(self.answers) if upto is None else upto
        turns = [
            f"{screen[-8000:]}«{answer}»\n" for screen, answer in zip(self.screens, self.answers[:upto], strict=False)
        ]
        lines = [shorten(line.rstrip(), 160) for line in "".join([*turns, _last_lines(self.screens[upto])]).split("\n")]
        runs = [(line, len(list(copies))) for line, copies in itertools.groupby(filter(None, lines))]
        lines = [text for line, n in runs for text in ([line] * n if n < 9 else [line, line, "... and so on"])]
        return "\n".join(lines if len(lines) <= DIALOGUE_LINES else ["...", *lines[-DIALOGUE_LINES:]])
