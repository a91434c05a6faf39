"""The sandbox's side of the search for a fix: it lists edits, and runs checks on the program with one made."""

import contextlib
import functools
import json
import sys
import time
from types import FrameType
from typing import Any

from autograder.kit.execute.limiter import LoopLimiter
from autograder.kit.execute.program import Program
from autograder.kit.records.messages import Reply, Request
from autograder.kit.records.source import Place
from autograder.sandbox.edits.candidates import Candidate, Candidates
from autograder.sandbox.edits.ranking import Evidence, ranked

MOST_TURNS = 25_000  # of one loop, in one call or between two prompts
MOST_TURNS_OF_A_RANGE = 150_000
MOST_TURNS_IN_ALL = 1_500_000  # in one check
MOST_FRAMES = 3000  # for a program that has raised Python's own limit


class TrialLimiter(LoopLimiter):
    """Many edits make a loop endless. This stops one early, and by a count, so that a busy machine changes nothing."""

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self.counted_step, self.counted = -1, self.turns[:]
        self.most = [MOST_TURNS, *(MOST_TURNS_OF_A_RANGE if loop.counted else MOST_TURNS for loop in program.loops)]

    def look(self) -> None:
        if self.counted_step != self.step:
            self.counted_step, self.counted = self.step, self.turns[:]
        counts = zip(self.turns, self.counted, self.most, strict=True)
        if any(now - before > most for now, before, most in counts) or sum(self.turns) > MOST_TURNS_IN_ALL:
            self.stop("spin", "", self.blame(self.stack())[1])
        with contextlib.suppress(ValueError):  # which says that the stack is not so deep
            sys._getframe(MOST_FRAMES)
            self.stop("recursion")
        super().look()


class Editor:
    """Takes "edit" requests. The text names one of the methods below, and the arguments and the reply are JSON."""

    def __init__(self, program: Program) -> None:
        self.program = self.edited = program
        self.searching, self.cpu = False, 0.0
        self.made: Any = None
        self.trial: TrialLimiter | None = None
        self.lines: dict[str, set[int]] = {}  # that have run, by cell

    @functools.cached_property
    def candidates(self) -> Candidates:
        return Candidates(self.program)

    def limiter(self) -> LoopLimiter:
        """For the next check."""
        if not self.searching:
            return LoopLimiter(self.program)
        self.trial = TrialLimiter(self.edited)
        return self.trial

    def __call__(self, request: Request) -> list[Reply]:
        sys.settrace(None)
        self.searching = True
        return [Reply(json.dumps(getattr(self, f"_{request.text}")(*json.loads(request.arguments))))]

    def _trace(self) -> None:
        """The next check runs the program as it is, and its lines are noted."""
        self.edited, self.made = self.program, None
        self.lines = {label: set() for label in self.program.cells}
        tracers = {label: _line_tracer(lines) for label, lines in self.lines.items()}
        sys.settrace(lambda frame, event, argument: tracers.get(frame.f_code.co_filename))

    def _make(self, candidate: Any) -> None:
        if candidate != self.made:
            self.edited, self.made = self.candidates.program_with(_candidate(candidate)), candidate

    def _report(self) -> tuple[int, float, list[Place | None]]:
        """The turns of the last check's loops, the CPU time since the last report, and any lines that were traced."""
        before, self.cpu = self.cpu, time.process_time()
        places = [self.program.place(label, line) for label, lines in self.lines.items() for line in lines]
        self.lines = {}
        return sum(self.trial.turns) if self.trial else 0, self.cpu - before, places

    def _rank(self, suspicion: Any, stops: Any, others: list[str]) -> list[Candidate]:
        suspicion, stops = ([(Place(*place), value) for place, value in pairs] for pairs in (suspicion, stops))
        return ranked(self.candidates, Evidence(suspicion, stops, others))

    def _describe(self, candidate: Any) -> tuple[str, str, str]:
        return self.candidates.describe(_candidate(candidate))


def _line_tracer(lines: set[int]) -> Any:
    def note(frame: FrameType, event: str, argument: object) -> Any:
        lines.add(frame.f_lineno)
        return note

    return note


def _candidate(plain: Any) -> Candidate:
    return Candidate(Place(*plain[0]), *plain[1:])
