"""Which of a student's lines run, and the rule that tells a partial fix from an accident."""

import functools
from collections.abc import Collection, Iterable
from types import CodeType, FrameType
from typing import Any, NamedTuple

from autograder.kit.execute.program import Program
from autograder.kit.records.source import Place
from autograder.sandbox.edits.candidates import SYNTAX, Candidate
from autograder.sandbox.edits.kinds import KINDS, operators, statements

MANY = "many"  # stands for any result that is more than a plain constant
MOST_RESULTS = 200
COMPREHENSIONS = {"<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>"}
REMOVING = (statements.needless, operators.condition)


class Coverage(NamedTuple):
    """Of one or more runs."""

    lines: frozenset[Place] = frozenset()
    results: frozenset[tuple[str, str]] = frozenset()  # each function's name, with something that it returned


def joined(runs: Iterable[Coverage]) -> Coverage:
    lines, results = set[Place](), set[tuple[str, str]]()
    for run in runs:
        lines |= run.lines
        results |= run.results
    return Coverage(frozenset(lines), frozenset(results))


def are_constant(runs: Iterable[Coverage], functions: Collection[str]) -> bool:
    """Did these functions always return one and the same thing?"""
    results = set[str]()
    for run in runs:
        results |= {result for function, result in run.results if function in functions}
        if len(results) > 1 or MANY in results:
            return False
    return bool(results)


def switches_off(edit: Candidate, before: Coverage, after: Coverage) -> bool:
    return KINDS.get(edit.kind) in REMOVING or bool(idle_lines(edit, before, after))


def idle_lines(edit: Candidate, before: Coverage, after: Coverage) -> set[Place]:
    """Those that no longer run. Other functions' do not count, since they may be the refusal of a wrong argument."""
    idle = {*before.lines - after.lines}
    if not edit.function:
        return idle
    return {place for place in idle if place[:2] == edit.top[:2] and edit.top.line <= place.line <= edit.last}


def frees_code(edit: Candidate, before: Coverage, after: Coverage, crashed: bool) -> bool:
    """Does more of the student's code work in the checks that the edit mends? `crashed` says that one used to."""
    return edit.kind == SYNTAX or crashed or not after.lines <= before.lines


class Tracer:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.lines: dict[str, set[int]] = {label: set() for label in program.cells}
        self.results: set[tuple[str, str]] = set()
        self.tracers = {label: self._tracer(lines) for label, lines in self.lines.items()}

    def enter(self, frame: FrameType, event: str, argument: object) -> Any:
        """For `sys.settrace`."""
        code = frame.f_code
        tracer = self.tracers.get(code.co_filename)
        # A comprehension on one line adds nothing to that line, and it may have many turns.
        return None if tracer and code.co_name in COMPREHENSIONS and _is_on_one_line(code) else tracer

    def take(self) -> Coverage:
        """What has run since the last time."""
        places = (self.program.place(label, line) for label, lines in self.lines.items() for line in lines if line)
        found = Coverage(frozenset(filter(None, places)), frozenset(self.results))
        self.results.clear()
        for lines in self.lines.values():
            lines.clear()
        return found

    def _tracer(self, lines: set[int]) -> Any:
        def note(frame: FrameType, event: str, value: object) -> Any:
            lines.add(frame.f_lineno)
            if event == "return" and value is not None and len(self.results) < MOST_RESULTS:
                self.results.add((frame.f_code.co_name, _shown(value)))
            return note

        return note


@functools.lru_cache(100)
def _is_on_one_line(code: CodeType) -> bool:
    return len({line for _, _, line in code.co_lines() if line}) == 1


def _shown(value: Any) -> str:
    kind = type(value)
    is_short = kind in (bool, float) or (kind is int and abs(value) < 10**9) or (kind is str and len(value) < 50)
    return repr(value) if is_short or (kind in (list, tuple, dict) and not value) else MANY
