"""Inside the sandbox: runs a notebook's cells one by one in IPython, as nbgrader's kernel would.

The code is not changed, but for calls that watch a test's comparisons and the errors that an `except` catches.
"""

import builtins
import getpass
import json
import os
import random
import re
import sys
import traceback
from collections.abc import Iterable
from types import FrameType, ModuleType
from typing import Any

from autograder.kit.analysis.missing_requirements import missing_requirement, what_was_refused
from autograder.kit.execute.comparisons import Comparisons
from autograder.kit.execute.console import Attribute, Screen, leave, limit_recursion
from autograder.kit.execute.errors import problem_of
from autograder.kit.execute.pauses import asyncio_patches
from autograder.kit.execute.program import Program
from autograder.kit.execute.scores import score_of
from autograder.kit.records.messages import CellOutcome, Problem, Reply, Request
from autograder.kit.records.source import DataFile, Place, write_data
from autograder.sandbox.leftovers import Leftovers
from autograder.sandbox.refusals import Refusals
from autograder.sandbox.shell import no_typing, warm_shell
from autograder.sandbox.watchdog import CellWatchdog

Frames = Iterable[tuple[FrameType, int]]


class NotebookKernel:
    """It changes this process for good, so a child that has one serves nothing else."""

    def __init__(self, program: Program, helper: ModuleType, files: list[DataFile]) -> None:
        write_data(files)
        self.leftovers, self.refusals = Leftovers(files), Refusals()
        self.program, self.shell, self.comparisons = program, warm_shell(), Comparisons()
        self.own: dict[str, Place] = {}  # the student's cells by label; `line` is what IPython's numbers are short by
        self.modules = {os.path.abspath(file.path): Place(file.name, 0, 0) for file in program.files.values()}
        self.stdout, self.stderr = Screen(program.plan.output_mb * 2**20), Screen(2000)
        sys.stdout, sys.stderr, sys.argv, sys.modules[program.plan.helper] = self.stdout, self.stderr, [""], helper
        sys.path.insert(next((n for n, path in enumerate(sys.path) if path.endswith("-packages")), 0), "")
        sys.dont_write_bytecode = True
        vars(builtins).update({Comparisons.NAME: self.comparisons, Refusals.NAME: self.refusals, "input": no_typing})
        self.shell.skip_command = self.refusals.skip_command
        changes: list[Attribute] = [
            (getpass, "getpass", no_typing),
            (sys, "setrecursionlimit", limit_recursion),
            (os, "_exit", leave),
            (os, "system", lambda command: self.shell.system(command) or 0),
        ]
        for owner, name, value in changes + (asyncio_patches() if "asyncio" in program.imports else []):
            setattr(owner, name, value)
        random.seed(0)
        if "numpy.random" in sys.modules:
            sys.modules["numpy.random"].seed(0)

    def __call__(self, request: Request) -> list[Reply]:
        if request.verb == "cell":
            return [Reply(json.dumps(self._run_cell(request)))]
        if request.verb == "pack":
            return [Reply(self.leftovers.pack([*self.shell.user_ns.values()], self.refusals.behind_missing))]
        if need := self.leftovers.unpack(request.text):
            self.refusals.left_undone(need)
        return [Reply()]

    def _run_cell(self, request: Request) -> CellOutcome:
        """The request's `arguments` are the cell's file ("test" for ours), its number, and if it is a test."""
        file, number, is_test = json.loads(request.arguments)
        shell, label = self.shell, f"<{file}, cell {number}>"
        skipped = re.match(r"(?:[ \t]*\n)*", request.text)[0].count("\n")  # type: ignore[index]
        if file in self.program.files:
            self.own[label] = Place(file, number, skipped)
        shell.label, shell.is_test, shell.error = label, is_test, None
        shell.ast_transformers = [self.comparisons] if is_test else []
        if "except" in request.text:
            shell.ast_transformers.append(self.refusals)
        self.comparisons.last = None
        self.refusals.begin(label, label in self.own and request.text.strip() not in self.program.plan.given)
        watchdog = CellWatchdog(self.program, self.place, label, request)
        try:
            result = shell.run_cell(request.text, store_history=True)
        finally:
            watchdog.stop()
        self.stdout.take()
        outcome = CellOutcome(score=score_of(result.result if is_test else None), stderr=self.stderr.take())
        error = shell.error or result.error_before_exec or result.error_in_exec
        if error or watchdog.stopped:
            frames = watchdog.frames if watchdog.stopped else [*traceback.walk_tb(error.__traceback__)]
            inside = [(frame, line) for frame, line in frames if frame.f_code.co_filename == label]
            if inside:  # IPython compiles each top-level statement by itself
                start, line = min(line for *_, line in inside[0][0].f_code.co_lines() if line), inside[-1][1]
                compared = self.comparisons.shown(error, line)
                outcome = outcome._replace(line=line + skipped, statement=start + skipped, compared=compared)
            outcome = outcome._replace(problem=watchdog.stopped or self._explain(error, frames))
        blocked = [(line and line + skipped, need) for line, need in self.refusals.blocked.items()]
        return outcome._replace(blocked=tuple(blocked))

    def place(self, label: str, line: int) -> Place | None:
        start = self.own.get(label) or self.modules.get(label)
        return start and start._replace(line=start.line + line)

    def _explain(self, error: Any, frames: Frames) -> Problem:
        places = [place for frame, line in frames if (place := self.place(frame.f_code.co_filename, line))]
        if isinstance(error, SyntaxError) and (at := self.place(error.filename or "", error.lineno or 1)):
            places.append(at)
        if isinstance(error, MemoryError):
            self.shell.user_ns.clear()  # to make room for the reply; this child is not used again
        return problem_of(error, places, self.program, self._need_behind)

    def _need_behind(self, error: BaseException, line: str) -> str:
        if need := what_was_refused(error):
            self.refusals.refuse(need)
        elif need := missing_requirement(error, line, ()):
            self.refusals.left_undone(need)
        elif isinstance(error, FileNotFoundError):
            need = self.refusals.behind_missing
        return need
