"""Inside the sandbox: runs a notebook's cells one by one in IPython, as nbgrader's kernel would.

The code is not changed, apart from the comparisons in tests. A timer looks at the stack to enforce the time limits.
"""

import builtins
import getpass
import json
import os
import random
import re
import signal
import sys
import time
import traceback
from collections.abc import Iterable
from types import FrameType, ModuleType
from typing import Any

from autograder.runtime.console import Attribute, Screen, do_nothing, leave, limit_recursion
from autograder.runtime.lacks import what_is_lacking
from autograder.runtime.limiter import Stop
from autograder.runtime.messages import Problem, Reply, Request
from autograder.runtime.pauses import asyncio_patches
from autograder.runtime.plain import CellOutcome, Comparisons, score_of
from autograder.runtime.program import Program
from autograder.runtime.source import Place
from autograder.sandbox.shell import no_typing, warm_shell

LOOK_EVERY = 0.02  # seconds of CPU
KNOWN_SHARE = 0.1  # of the time limit, for a `while` loop that has already used all of it once
Frames = Iterable[tuple[FrameType, int]]


class NotebookKernel:
    """Takes "cell" requests. It changes this process for good, so a child that has one serves nothing else."""

    def __init__(self, program: Program, helper: ModuleType) -> None:
        self.program, self.shell, self.comparisons = program, warm_shell(), Comparisons()
        self.own: dict[str, Place] = {}  # the student's cells by label; `line` is what IPython's numbers are short by
        self.modules = {os.path.abspath(file.path): Place(file.name, 0, 0) for file in program.files.values()}
        self.stdout, self.stderr = Screen(program.plan.output_mb * 2**20), Screen(2000)
        sys.stdout, sys.stderr, sys.argv, sys.modules[program.plan.helper] = self.stdout, self.stderr, [""], helper
        sys.path.insert(next((n for n, path in enumerate(sys.path) if path.endswith("-packages")), 0), "")
        sys.dont_write_bytecode = True
        vars(builtins).update({Comparisons.NAME: self.comparisons, "input": no_typing})
        changes: list[Attribute] = [
            (getpass, "getpass", no_typing),
            (sys, "setrecursionlimit", limit_recursion),
            (os, "_exit", leave),
            (os, "system", lambda command: self.shell.system(command) or 0),
            *((os, name, do_nothing) for name in ("chmod", "utime")),  # refused here, and `shutil.copy` uses them
        ]
        for owner, name, value in changes + (asyncio_patches() if "asyncio" in program.imports else []):
            setattr(owner, name, value)
        random.seed(0)
        if "numpy.random" in sys.modules:
            sys.modules["numpy.random"].seed(0)

    def __call__(self, request: Request) -> list[Reply]:
        """The request's `arguments` say whose cell it is: a student's file and cell number, or an instructor's id."""
        file, number, is_test = json.loads(request.arguments)
        shell, label = self.shell, f"<{file}, cell {number}>"
        skipped = re.match(r"(?:[ \t]*\n)*", request.text)[0].count("\n")  # type: ignore[index]
        if file in self.program.files:
            self.own[label] = Place(file, number, skipped)
        shell.label, shell.is_test, shell.error, shell.refused = label, is_test, None, ""
        shell.ast_transformers, self.comparisons.last = [self.comparisons] * is_test, None
        clock = _Clock(self, label, request)
        try:
            result = shell.run_cell(request.text, store_history=True)
        finally:
            clock.stop()
        self.stdout.take()
        outcome = CellOutcome(score=score_of(result.result), stderr=self.stderr.take(), refused=shell.refused)
        error = shell.error or result.error_before_exec or result.error_in_exec
        if error or clock.stopped:
            frames = clock.frames if clock.stopped or not error else [*traceback.walk_tb(error.__traceback__)]
            top = next(((frame, line) for frame, line in frames if frame.f_code.co_filename == label), None)
            start = min(line for *_, line in top[0].f_code.co_lines() if line) + skipped if top else 0
            inside = [line for frame, line in frames if frame.f_code.co_filename == label] or [0]
            outcome = outcome._replace(
                problem=clock.stopped or self._explain(error, frames),
                line=inside[-1] + skipped,
                statement=start,
                compared=self.comparisons.shown(error, inside[-1]) if error else "",
            )
        return [Reply(json.dumps(outcome))]

    def place(self, label: str, line: int) -> Place | None:
        start = self.own.get(label) or self.modules.get(label)
        return start and start._replace(line=start.line + line)

    def describe(self, kind: Any, detail: str, place: Place | None) -> Problem:
        known = place is not None and place[:2] in self.program.texts
        return Problem(kind, detail, place, self.program.line_at(place) if known else "")

    def _explain(self, error: Any, frames: Frames) -> Problem:
        places = [place for frame, line in frames if (place := self.place(frame.f_code.co_filename, line))]
        if isinstance(error, SyntaxError) and (at := self.place(error.filename or "", error.lineno or 1)):
            places.append(at)
        problem = self.describe("raised", "", places[-1] if places else None)
        if isinstance(error, MemoryError):
            traceback.clear_frames(error.__traceback__)
            self.shell.user_ns.clear()  # to make room for the reply; this child is not used again
            return problem._replace(kind="memory")
        if isinstance(error, RecursionError) and places:
            return self.describe("recursion", "", max(dict.fromkeys(places), key=places.count))
        if need := what_is_lacking(error, problem.line, self.program.texts.values()):
            return problem._replace(kind="lacking", detail=need)
        told = f"{type(error).__name__}: {error.msg}" if isinstance(error, SyntaxError) else _message(error)
        return problem._replace(detail=told[:500], errors=tuple(kind.__name__ for kind in type(error).__mro__))


def _message(error: BaseException) -> str:
    return re.sub(r"^[\w.]+\.(?=\w+)| at 0x[0-9a-f]+", "", "".join(traceback.format_exception_only(error)).strip())


class _Clock:
    """Stops a cell that has used its time, or one call of a student's function that has."""

    def __init__(self, kernel: NotebookKernel, label: str, request: Request) -> None:
        self.kernel, self.label, self.seconds = kernel, label, request.seconds
        self.known = {Place(*place) for *place, kind in request.caught if kind == "spin"}  # type: ignore[arg-type]
        self.started = self.called = time.process_time()
        self.call: FrameType | None = None
        self.loops: dict[Place, float] = {}  # the `while` loops that are open, outermost first, and since when
        self.stopped: Problem | None = None
        self.frames: list[tuple[FrameType, int]] = []
        if sys.platform != "win32":
            signal.signal(signal.SIGPROF, self.look)
            signal.setitimer(signal.ITIMER_PROF, LOOK_EVERY, LOOK_EVERY)

    def stop(self) -> None:
        if sys.platform != "win32":
            signal.setitimer(signal.ITIMER_PROF, 0)

    def look(self, _: int, frame: FrameType | None) -> None:
        kernel, now, frames = self.kernel, time.process_time(), [*traceback.walk_stack(frame)][::-1]
        if all(each.f_code.co_filename != self.label for each, _ in frames):
            return  # IPython is at work
        if self.stopped:
            raise Stop  # again and again, until it lands outside any bare `except:`
        own = [(each, at) for each, line in frames if (at := kernel.place(each.f_code.co_filename, line or 1))]
        if (call := next((each for each, _ in own if each.f_code.co_name[0] != "<"), None)) is not self.call:
            self.call, self.called = call, now
        loops = (
            loop
            for _, at in own
            for loop in kernel.program.loops
            if not loop.is_for and loop.place[:2] == at[:2] and loop.place.line <= at.line <= loop.last_line
        )
        self.loops = {loop.place: self.loops.get(loop.place, now) for loop in loops}
        whole = kernel.program.plan.check_seconds
        limit, used = (
            (self.seconds, now - self.called) if call and now - self.started < whole else (whole, now - self.started)
        )
        again = any(now - since > limit * KNOWN_SHARE for place, since in self.loops.items() if place in self.known)
        if used >= limit or again:
            stuck = [place for place, since in self.loops.items() if now - since > used / 2 or place in self.known]
            at = stuck[-1] if stuck else own[-1][1] if own else None
            self.stopped = kernel.describe("spin" if stuck else "slow", f"it had {limit:g} seconds", at)
            self.frames = frames
            signal.setitimer(signal.ITIMER_PROF, 0.001, 0.001)
            raise Stop
