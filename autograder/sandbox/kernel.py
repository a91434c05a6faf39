"""Inside the sandbox: runs a notebook's cells one by one in IPython, as nbgrader's kernel would.

The code is not changed, apart from the comparisons in tests.
"""

import builtins
import errno
import getpass
import json
import os
import random
import re
import socket
import sys
import traceback
from collections.abc import Iterable
from types import FrameType, ModuleType
from typing import Any

from autograder.runtime.console import Attribute, Screen, do_nothing, leave, limit_recursion
from autograder.runtime.lacks import what_is_lacking
from autograder.runtime.messages import Problem, Reply, Request
from autograder.runtime.pauses import asyncio_patches
from autograder.runtime.plain import CellOutcome, Comparisons, score_of
from autograder.runtime.program import Program
from autograder.runtime.source import Place
from autograder.sandbox.clock import CellClock
from autograder.sandbox.shell import no_typing, warm_shell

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
        """The request's `arguments` are the cell's file ("test" for ours), its number, and if it is a test."""
        file, number, is_test = json.loads(request.arguments)
        shell, label = self.shell, f"<{file}, cell {number}>"
        skipped = re.match(r"(?:[ \t]*\n)*", request.text)[0].count("\n")  # type: ignore[index]
        if file in self.program.files:
            self.own[label] = Place(file, number, skipped)
        shell.label, shell.is_test, shell.error, shell.refused = label, is_test, None, ""
        shell.ast_transformers, self.comparisons.last = [self.comparisons] * is_test, None
        clock = CellClock(self.program, self.place, label, request)
        try:
            result = shell.run_cell(request.text, store_history=True)
        finally:
            clock.stop()
        self.stdout.take()
        outcome = CellOutcome(
            score=score_of(result.result if is_test else None), stderr=self.stderr.take(), refused=shell.refused
        )
        error = shell.error or result.error_before_exec or result.error_in_exec
        if error or clock.stopped:
            frames = clock.frames if clock.stopped else [*traceback.walk_tb(error.__traceback__)]
            inside = [(frame, line) for frame, line in frames if frame.f_code.co_filename == label]
            if inside:  # IPython compiles each top-level statement by itself
                start, line = min(line for *_, line in inside[0][0].f_code.co_lines() if line), inside[-1][1]
                compared = self.comparisons.shown(error, line)
                outcome = outcome._replace(line=line + skipped, statement=start + skipped, compared=compared)
            outcome = outcome._replace(problem=self._with_line(clock.stopped or self._explain(error, frames)))
        return [Reply(json.dumps(outcome))]

    def place(self, label: str, line: int) -> Place | None:
        start = self.own.get(label) or self.modules.get(label)
        return start and start._replace(line=start.line + line)

    def _with_line(self, problem: Problem) -> Problem:
        known = problem.place and problem.place[:2] in self.program.texts
        return problem._replace(line=self.program.line_at(problem.place)) if known else problem

    def _explain(self, error: Any, frames: Frames) -> Problem:
        places = [place for frame, line in frames if (place := self.place(frame.f_code.co_filename, line))]
        if isinstance(error, SyntaxError) and (at := self.place(error.filename or "", error.lineno or 1)):
            places.append(at)
        problem = self._with_line(Problem("raised", "", places[-1] if places else None))
        if isinstance(error, MemoryError):
            traceback.clear_frames(error.__traceback__)
            self.shell.user_ns.clear()  # to make room for the reply; this child is not used again
            return problem._replace(kind="memory")
        if isinstance(error, RecursionError) and places:
            return Problem("recursion", "", max(dict.fromkeys(places), key=places.count))
        if need := what_is_lacking(_refusal_behind(error) or error, problem.line, self.program.texts.values()):
            return problem._replace(kind="lacking", detail=need)
        told = f"{type(error).__name__}: {error.msg}" if isinstance(error, SyntaxError) else _message(error)
        return problem._replace(detail=told[:500], errors=tuple(kind.__name__ for kind in type(error).__mro__))


def _refusal_behind(error: BaseException | None) -> BaseException | None:
    """Libraries wrap the sandbox's refusal in errors of their own, and a host's name is simply not found."""
    while error and not isinstance(error, PermissionError | socket.gaierror):
        error = error.__context__
    return PermissionError(errno.EPERM, "") if isinstance(error, socket.gaierror) else error


def _message(error: BaseException) -> str:
    return re.sub(r"^[\w.]+\.(?=\w+)| at 0x[0-9a-f]+", "", "".join(traceback.format_exception_only(error)).strip())
