"""Turns an exception from student code into a Problem, whether our loader ran that code or IPython did."""

import re
import traceback
from collections.abc import Callable, Sequence

from autograder.kit.execute.program import Program
from autograder.kit.records.messages import Problem
from autograder.kit.records.source import Place

LONGEST_MESSAGE = 500


def problem_of(
    error: BaseException, places: Sequence[Place], program: Program, need_behind: Callable[[BaseException, str], str]
) -> Problem:
    """`places` are the student's lines that were running, outermost first.

    `need_behind` gets the error and its line, and names what the code could not get here, if that is the cause.
    """
    place = places[-1] if places else None
    if isinstance(error, MemoryError):
        traceback.clear_frames(error.__traceback__)
        return program.problem("memory", "", place)
    if isinstance(error, RecursionError) and places:
        return program.problem("recursion", "", max(dict.fromkeys(places), key=places.count))
    if need := need_behind(error, program.line_at(place) if place else ""):
        return program.problem("unavailable", need, place)
    errors = tuple(kind.__name__ for kind in type(error).__mro__)
    return program.problem("raised", message_of(error), place)._replace(errors=errors)


def message_of(error: BaseException) -> str:
    """As a traceback ends, but the same in every run: with no module before the error's name, and no address."""
    if isinstance(error, SyntaxError):
        return f"{type(error).__name__}: {error.msg}"[:LONGEST_MESSAGE]
    text = "".join(traceback.format_exception_only(error)).strip()
    return re.sub(r"^[\w.]+\.(?=\w+)| at 0x[0-9a-f]+", "", text)[:LONGEST_MESSAGE]
