"""Inside the sandbox: a timer breaks into student code, and stops it if its time is up.

Loaded code has ticks, so there the timer only calls on the LoopLimiter. A plain cell has none, so it goes by the stack.
"""

import _signal  # type: ignore[import-not-found]
import signal
import sys
import time
import traceback
from collections.abc import Callable, Sequence
from types import FrameType
from typing import Literal

from autograder.kit.execute.limiter import LoopLimiter, Stop
from autograder.kit.execute.program import Program
from autograder.kit.records.messages import Problem, Request
from autograder.kit.records.source import Place
from autograder.sandbox.limits import peak_memory_mb

LOOK_EVERY = 0.01  # seconds
KNOWN_SHARE = 0.1  # of the time limit, for a cell's `while` loop that has already used all of it once


def set_timer(
    clock: Literal["wall", "cpu"], seconds: float, look: Callable[[int, FrameType | None], None] | None = None
) -> None:
    """Calls `look` that often. With none, the process is killed after that long. 0 turns the timer off.

    Windows has no such timers, so there only ticks and the ChildMonitor stop the code.
    """
    if sys.platform != "win32":
        timer, number = (
            (signal.ITIMER_REAL, signal.SIGALRM) if clock == "wall" else (signal.ITIMER_PROF, signal.SIGPROF)
        )
        if look:
            _signal.signal(number, look)  # `signal.signal` takes longer than a short call does
        signal.setitimer(timer, seconds, seconds if look else 0)


class CallWatchdog:
    """Catches what ticks cannot: a long comprehension, a blocked call, and one long step inside C."""

    def __init__(self, limiter: LoopLimiter) -> None:
        self.limiter = limiter
        limiter.has_timer = sys.platform != "win32" and "signal" not in limiter.program.imports
        self.memory_alarm = 0.8 * limiter.program.plan.memory_mb
        self.cpu = 0.0
        self.idle_looks = 0

    def start(self, seconds: float) -> None:
        set_timer("wall", LOOK_EVERY, self.look)
        set_timer("cpu", seconds + 1)  # kills, unless Python gets to put it off

    def stop(self) -> None:
        """A child that keeps a set-up may wait long for its next request."""
        set_timer("wall", 0)

    def look(self, *_: object) -> None:
        limiter, before, self.cpu = self.limiter, self.cpu, time.process_time()
        if limiter.problem or limiter.sampling:
            return
        set_timer("cpu", limiter.seconds + 1)
        self.idle_looks = self.idle_looks + 1 if limiter.running and self.cpu - before < 0.0005 else 0
        if limiter.running:
            self._stop_if_blocked()
            self._stop_if_filling_memory()
            limiter.look()

    def _stop_if_blocked(self) -> None:
        if self.idle_looks < 3:
            return
        place = self.limiter.here()
        known = place and self.limiter.caught.get(place) == "blocked"
        if known or self.idle_looks * LOOK_EVERY > min(self.limiter.seconds, 5):
            self.idle_looks = 0
            self.limiter.stop("blocked")

    def _stop_if_filling_memory(self) -> None:
        if (peak := peak_memory_mb()) > self.memory_alarm:
            self.memory_alarm = peak
            self.limiter.stop_if_spinning()


class CellWatchdog:
    """Stops a cell that has used its time, or one call of a student's function that has.

    It leaves the wall clock's timer alone, since an nbgrader test may set an alarm of its own.
    """

    def __init__(
        self, program: Program, place: Callable[[str, int], Place | None], label: str, request: Request
    ) -> None:
        """`place` gives the student's line for a code object's file name and line. `label` is this cell's file name."""
        self.program, self.place, self.label, self.seconds = program, place, label, request.seconds
        self.known = {Place(*each[:3]) for each in request.caught if each[3] == "spin"}
        self.started = self.called = time.process_time()
        self.call: FrameType | None = None
        self.loops: dict[Place, float] = {}  # the `while` loops that are open, outermost first, and since when
        self.stopped: Problem | None = None
        self.frames: list[tuple[FrameType, int]] = []  # where that was
        set_timer("cpu", 2 * LOOK_EVERY, self.look)  # a look at the whole stack costs more

    def stop(self) -> None:
        set_timer("cpu", 0)

    def look(self, _: int, frame: FrameType | None) -> None:
        now, frames = time.process_time(), [*traceback.walk_stack(frame)][::-1]
        if all(each.f_code.co_filename != self.label for each, _ in frames):
            return  # IPython is at work
        if not self.stopped:
            own = [(each, at) for each, line in frames if (at := self.place(each.f_code.co_filename, line or 1))]
            self._follow(own, now)
            self.stopped = self._overrun(own[-1][1] if own else None, now)
            if not self.stopped:
                return
            self.frames = frames
            set_timer("cpu", 0.001, self.look)
        raise Stop  # again and again, until it lands outside any bare `except:`

    def _follow(self, own: Sequence[tuple[FrameType, Place]], now: float) -> None:
        """Notes when the student's outermost call, and each of their open `while` loops, were first seen."""
        call = next((frame for frame, _ in own if frame.f_code.co_name[0] != "<"), None)
        if call is not self.call:
            self.call, self.called = call, now
        open_loops = (loop.place for _, at in own for loop in self.program.loops if not loop.is_for and loop.holds(at))
        self.loops = {loop: self.loops.get(loop, now) for loop in open_loops}

    def _overrun(self, here: Place | None, now: float) -> Problem | None:
        limit, used = float(self.program.plan.check_seconds), now - self.started
        if self.call and used < limit:
            limit, used = self.seconds, now - self.called
        again = [loop for loop, since in self.loops.items() if loop in self.known and now - since > limit * KNOWN_SHARE]
        if not again and used < limit:
            return None
        if stuck := again or [loop for loop, since in self.loops.items() if now - since > used / 2]:
            return self.program.problem("spin", f"it had {limit:g} seconds", stuck[-1])
        return self.program.problem("slow", f"it had {limit:g} seconds", here)
