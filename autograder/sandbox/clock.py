"""The time limits of a notebook's cell. A timer looks at the stack, so the code needs no ticks."""

import signal
import sys
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from types import FrameType

from autograder.kit.execute.limiter import Stop
from autograder.kit.execute.program import Program
from autograder.kit.records.messages import Problem, Request
from autograder.kit.records.source import Place

LOOK_EVERY = 0.02  # seconds of CPU
KNOWN_SHARE = 0.1  # of the time limit, for a `while` loop that has already used all of it once


class CellClock:
    """Stops a cell that has used its time, or one call of a student's function that has."""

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
        if sys.platform != "win32":
            signal.signal(signal.SIGPROF, self.look)
            signal.setitimer(signal.ITIMER_PROF, LOOK_EVERY, LOOK_EVERY)

    def stop(self) -> None:
        if sys.platform != "win32":
            signal.setitimer(signal.ITIMER_PROF, 0)

    def look(self, _: int, frame: FrameType | None) -> None:
        now, frames = time.process_time(), [*traceback.walk_stack(frame)][::-1]
        if all(each.f_code.co_filename != self.label for each, _ in frames):
            return  # IPython is at work
        if self.stopped:
            raise Stop  # again and again, until it lands outside any bare `except:`
        own = [(each, at) for each, line in frames if (at := self.place(each.f_code.co_filename, line or 1))]
        if (call := next((each for each, _ in own if each.f_code.co_name[0] != "<"), None)) is not self.call:
            self.call, self.called = call, now
        self.loops = {loop: self.loops.get(loop, now) for loop in self._open_loops([at for _, at in own])}
        limit, used = float(self.program.plan.check_seconds), now - self.started
        if call and used < limit:
            limit, used = self.seconds, now - self.called
        again = [loop for loop, since in self.loops.items() if loop in self.known and now - since > limit * KNOWN_SHARE]
        if again or used >= limit:
            stuck = again or [loop for loop, since in self.loops.items() if now - since > used / 2]
            at = stuck[-1] if stuck else own[-1][1] if own else None
            self.stopped, self.frames = Problem("spin" if stuck else "slow", f"it had {limit:g} seconds", at), frames
            signal.setitimer(signal.ITIMER_PROF, 0.001, 0.001)
            raise Stop

    def _open_loops(self, places: Sequence[Place]) -> Iterator[Place]:
        return (loop.place for at in places for loop in self.program.loops if not loop.is_for and loop.holds(at))
