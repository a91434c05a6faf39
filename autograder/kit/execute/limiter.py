"""Stops student code that runs too long, and works out which loop is to blame."""

import ast
import sys
import time
from collections.abc import Iterable
from types import FrameType
from typing import NoReturn

from autograder.kit.analysis.missing_requirements import what_was_refused
from autograder.kit.execute.program import Loop, Program
from autograder.kit.execute.repeats import Repeats
from autograder.kit.records.messages import Problem, ProblemKind
from autograder.kit.records.source import Place

# Shares of the time limit at which the loops are sampled. Only the last stops a new loop that is not proved endless.
SAMPLES = (0.005, 0.01, 0.015, 0.025, 0.05, 0.5, 1.0)
KNOWN_SHARE, KNOWN_TURNS = 0.05, 10_000  # for a loop that an earlier check had to stop
# The looks at a loop, within one step, at which it is compared with itself. Their gaps fit any short cycle of turns.
COMPARED_LOOKS = frozenset((2, 3, 5, 8, 13, 21, 34, 55, 89, 144, 233, 377, 610, 987, 1597, 2584, 4181))
Stack = list[tuple[FrameType, Place]]  # the student's own frames, outermost first


class Stop(BaseException):
    """Unwinds student code. Each handler's tick raises it again, so a bare `except:` cannot keep it."""


class LoopLimiter:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.turns = [0] * (len(program.loops) + 1)  # slot 0 is for handlers and recursion
        self.seconds = 2.0
        self.caught: dict[Place, ProblemKind] = {}  # where earlier checks of this student were stopped, and why
        self.allowed = float(program.plan.check_seconds)
        self.started = time.process_time()
        self.step = 0  # raised for each call, statement and answer; the clock is read only when one runs long
        self.has_timer = False  # the sandbox's, which calls `look` too
        self.ticking = [True]  # compiled code skips its ticks while this is empty
        self.running = False
        self.prompted = False
        self.loading = 0  # how many files are being loaded for their functions
        self.sampling = False  # so that the sandbox's timer does not break in
        self.overran = False  # something has been stopped for taking too long
        self.problem: Problem | None = None
        self.refused: Problem | None = None  # by the sandbox, in an error that the code has caught
        self.commands: list[str] = []  # for the shell, which were skipped
        self._caller: FrameType | None = None  # of `begin`; no student code runs outside it
        self._mask = 127
        self._timed_step = -1
        self._started = 0.0
        self._sample = 0
        self._turns_before = self.turns[:]
        self._gaps: dict[Place, float] = {}
        self._blamed: dict[Place | None, int] = {}  # turns, over all of this step's samples
        self._looks: dict[int, int] = {}  # at each loop, in this step
        self._repeats: dict[int, Repeats] = {}

    def tick(self, counter: int) -> None:
        self.turns[counter] = turns = self.turns[counter] + 1
        if not turns & self._mask:
            self.look()
            self._stop_if_repeating(counter)

    def handled(self) -> None:
        """The tick of an exception handler."""
        self.tick(0)
        if need := what_was_refused(sys.exception()):
            self.refused = self.program.problem("unavailable", need, self.here())

    def begin(self, seconds: float, caught: dict[Place, ProblemKind], quick: bool = False) -> None:
        """Starts a request. A `quick` one runs under the timer alone, until one of its steps runs long."""
        self.seconds, self.prompted, self._caller = seconds, False, sys._getframe(1)
        self.allowed += self.program.plan.extra_seconds(seconds)
        self.caught.update(caught)
        self.ticking[:] = [] if quick and self.has_timer and not self.caught else [True]
        self.resume()

    def resume(self) -> None:
        self.problem, self._mask = None, 127
        self.step += 1

    def answered(self) -> None:
        self.prompted = True
        self.step += 1

    def stop(self, kind: ProblemKind, detail: str = "", place: Place | None = None) -> NoReturn:
        self.ticking[:] = [True]
        if self.problem is None:
            self.overran |= kind not in ("input", "feed", "unavailable")
            self.problem, self._mask = self.program.problem(kind, detail, place or self.here()), 0
        raise Stop

    def note(self, problem: Problem) -> None:
        if problem.place and problem.kind in ("spin", "slow", "blocked"):
            self.caught.setdefault(problem.place, problem.kind)

    def look(self) -> None:
        if self.problem:
            raise Stop
        now = time.process_time()
        if now - self.started > self.allowed:
            self.stop("slow", f"all of this check's calls together had {self.allowed:g} seconds")
        if self._timed_step != self.step:
            self._timed_step, self._started, self._sample = self.step, now, 0
            self._turns_before, self._gaps, self._blamed, self._looks = self.turns[:], {}, {}, {}
        elif not self.ticking:
            self.ticking.append(True)
        elif now - self._started >= self.seconds * SAMPLES[self._sample]:
            self.sampling = True
            try:
                self._take_sample()
            finally:
                self.sampling = False

    def _stop_if_repeating(self, counter: int) -> None:
        """At the start of one of this loop's turns. The time that this takes is not the student's."""
        looks = self._looks[counter] = self._looks.get(counter, 0) + 1
        if not counter or looks not in COMPARED_LOOKS or "signal" in self.program.imports:
            return
        loop, started, self.sampling = self.program.loops[counter - 1], time.process_time(), True
        try:
            repeats = self._is_repeating(counter, loop)
        finally:
            self.sampling, spent = False, time.process_time() - started
            self.started, self._started = self.started + spent, self._started + spent
        if repeats:
            self.stop_endless(loop)

    def _is_repeating(self, counter: int, loop: Loop) -> bool:
        if not isinstance(loop.node, ast.While):
            return False
        frame = sys._getframe()
        while frame.f_back and frame.f_code.co_filename not in self.program.cells:
            frame = frame.f_back
        if counter not in self._repeats:
            self._repeats[counter] = Repeats(loop.node, self.program.cells)
        outer_turns = [self.turns[outer] for outer, _ in self._loops_round(loop.place) if outer != counter]
        return self._repeats[counter].is_repeat(frame, (self.step, outer_turns))

    def stop_endless(self, loop: Loop) -> NoReturn:
        """As it would be stopped when its time was up."""
        self.stop(self.caught.get(loop.place, "spin"), f"it had {self.seconds:g} seconds", loop.place)

    def stop_if_spinning(self) -> None:
        """For when memory is about to run out, after which no loop could be named."""
        kind, place, turns = self.blame(self.stack())
        if kind == "spin" and turns > 100:
            self.stop(kind, "", place)

    def _take_sample(self) -> None:
        share, stack = SAMPLES[self._sample], self.stack()
        kind, place, turns = self.blame(stack)
        known = self.caught.get(place) if place else None
        turns = self._blamed[place] = self._blamed.get(place, 0) + turns
        spins_again = kind == known == "spin" and self._sample > 0  # it takes two samples to see a loop near its end
        if known and (share >= KNOWN_SHARE or (spins_again and turns >= KNOWN_TURNS)):
            self.stop(known, f"it had {self.seconds:g} seconds", place)
        if share == 1:
            self.stop(kind, f"it had {self.seconds:g} seconds", place)
        self._sample += 1
        self._turns_before = self.turns[:]
        self._gaps = {loop.place: _measure(loop, frame) for frame, _, loop in self._open_loops(stack)}

    def blame(self, stack: Stack) -> tuple[ProblemKind, Place | None, int]:
        """The outermost loop that is still turning: those outside it wait for it, and those inside it end."""
        for frame, counter, loop in self._open_loops(stack):
            turns = self.turns[counter] - self._turns_before[counter]
            if turns > 1 and self._timed_step == self.step:
                nearing_its_end = self._gaps.get(loop.place, 0) - _measure(loop, frame) > turns / 2  # not by chance
                finite = loop.counted or (loop.is_for and not loop.constant_true and turns < 10_000)
                return "slow" if finite or nearing_its_end else "spin", loop.place, turns
        if stack and self.turns[0] - self._turns_before[0] > 1:  # recursion: the line varies, the function does not
            frame, place = stack[-1]
            return "slow", place._replace(line=frame.f_code.co_firstlineno), 0
        return "slow", stack[-1][1] if stack else None, 0

    def _open_loops(self, stack: Stack) -> Iterable[tuple[FrameType, int, Loop]]:
        loops = {place: self._loops_round(place) for place in {place for _, place in stack}}  # it may be very deep
        return ((frame, counter, loop) for frame, place in stack for counter, loop in loops[place])

    def _loops_round(self, place: Place) -> list[tuple[int, Loop]]:
        return [(counter, loop) for counter, loop in enumerate(self.program.loops, 1) if loop.holds(place)]

    def here(self) -> Place | None:
        """The line of the student's that is running."""
        return stack[-1][1] if (stack := self.stack()) else None

    def stack(self) -> Stack:
        return self.own((frame, frame.f_lineno) for frame in self.frames())

    def frames(self) -> list[FrameType]:
        """The student's own, outermost first."""
        frame: FrameType | None = sys._getframe(1)
        cells, caller, frames = self.program.cells, self._caller, []
        while frame and frame is not caller:
            if frame.f_code.co_filename in cells:
                frames.append(frame)
            frame = frame.f_back
        return frames[::-1]

    def own(self, frames: Iterable[tuple[FrameType, int]]) -> Stack:
        find = self.program.place
        return [(frame, place) for frame, line in frames if (place := find(frame.f_code.co_filename, line or 1))]


def _measure(loop: Loop, frame: FrameType) -> float:
    try:
        return float(eval(loop.gap, frame.f_globals, frame.f_locals)) if loop.gap else float("nan")
    except Exception:
        return float("nan")
