"""What happened in one call or game, and how to tell a student where it went wrong."""

import itertools
import re
from collections.abc import Iterable
from typing import Any, NoReturn

from autograder.kit.records.messages import Problem
from autograder.kit.records.source import Place
from autograder.kit.records.values import encodable, shorten
from autograder.kit.testing.explanations import REFUSED, UNWRITTEN, Diagnosis, diagnosed, explained, located
from autograder.kit.testing.explanations import FeedbackRow as FeedbackRow
from autograder.kit.testing.forms import wrong_form
from autograder.kit.testing.screens import Fact, first_found, first_missing

ESCAPE_CODES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|\x1bc")
DIALOGUE_LINES = 45


class CheckFailed(AssertionError):
    def __init__(self, lines: list[FeedbackRow], place: Place | None = None, symptom: str = "") -> None:
        self.lines = [(label, encodable(text)) for label, text in lines if text]
        self.place = place
        self.symptom = encodable(symptom)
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


def fail_result(lines: list[FeedbackRow], value: Any, right: Any, hint: str) -> NoReturn:
    """The check's own hint is about the logic, so it gives way if the value lacks the form of the `right` one."""
    symptom, hint = wrong_form(value, right) or Diagnosis("", hint)
    raise CheckFailed([*lines, ("Hint", hint)], symptom=symptom)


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
        self.is_bad_call = False  # it should be refused, so a crash is just what its check is about
        self.used: set[str] = set()  # the watched functions that it called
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

    def fail(self, *lines: FeedbackRow, hint: str = "", upto: int | None = None, right: Any = None) -> NoReturn:
        """Ends the check, showing the call, or the dialogue up to the screen after `upto` answers.

        Given the `right` result, a result of another type is named as that, in place of the hint.
        """
        last = len(self.answers)
        upto = last if upto is None else min(upto, last)
        told = [*self.setting, ("You called" if "(" in self.called else "We looked at", self.called)]
        if self.answers or not (self.called or any(label == "It printed" for label, _ in lines)):
            told.append(("Dialogue", self.dialogue(upto)))
        problem = self.problem if upto == last and not (self.waiting and lines) else None
        if problem is None:
            fail_result([*told, *lines], self.value, None if self.problem else right, hint)
        told += explained(problem)
        expectations = [line for line in lines if line[0] == "Expected"]
        symptom, hint = self._diagnosis(problem, hint)
        raise CheckFailed([*told, *expectations, ("Hint", hint)], problem.place, symptom)

    def _diagnosis(self, problem: Problem, checks_hint: str) -> Diagnosis:
        """The check's own hint is kept only if the call got as far as what the check is about."""
        found = diagnosed(problem)
        if not self.called:
            return found
        if problem.line.startswith("raise ") and {"ValueError", "TypeError"} & {*problem.errors}:
            return REFUSED
        met_bad_value = problem.place and problem.errors and (self.is_bad_call or "ValueError" in problem.errors)
        if checks_hint and found.symptom != UNWRITTEN and (met_bad_value or not found.symptom):
            return found._replace(hint=checks_hint)
        return found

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
