"""Lets a game carry on past a `print` that raises, so that the one test of crashes is charged and no other."""

import traceback
from collections.abc import Callable
from types import TracebackType
from typing import Any

from autograder.kit.execute.errors import message_of
from autograder.kit.execute.limiter import LoopLimiter
from autograder.kit.records.messages import Problem


class PrintGuard:
    """What code calls once prints.py has rewritten it. It changes nothing unless it has somewhere to report to."""

    def __init__(self, limiter: LoopLimiter, report: Callable[[Problem], None] | None) -> None:
        self.limiter, self.report = limiter, report

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> bool:
        # An error from inside one of the student's functions is more than a mistake in printing.
        own = isinstance(error, Exception) and len(self.limiter.own(traceback.walk_tb(trace))) == 1
        return own and self._forgives(error)

    def add(self, left: Any, right: Any) -> Any:
        """Text that is added to a number is still shown, as other tests look for it."""
        try:
            return left + right
        except TypeError as error:
            if str in (type(left), type(right)) and self._forgives(error):
                return f"{left}{right}"
            raise

    def _forgives(self, error: Any) -> bool:
        limiter = self.limiter
        if self.report is None or limiter.loading or limiter.problem or isinstance(error, MemoryError | RecursionError):
            return False
        if not (limiter.prompted or any(frame.f_code.co_name == "main" for frame, _ in limiter.stack())):
            return False  # a trial above the game, which the loader skips
        names = {"", *(kind.__name__ for kind in type(error).__mro__)}
        if any(names & limiter.program.handled.get(place, set()) for _, place in limiter.stack()):
            return False  # the program counts on this error
        self.report(limiter.program.problem("raised", message_of(error), limiter.here()))
        return True
