"""Inside the sandbox: compiles a student's work once, then serves checks under the limits."""

import contextlib
import functools
import gc
import importlib
import json
import marshal
import os
import sys
import threading
import time
from collections.abc import Callable, Sequence
from types import CodeType, ModuleType
from typing import Any, NoReturn

from autograder.kit.execute.cell_orders import CellOrder, in_each_order
from autograder.kit.execute.driver import Driver
from autograder.kit.execute.known_results import KnownResults
from autograder.kit.execute.limiter import LoopLimiter
from autograder.kit.execute.loader import forget_loads
from autograder.kit.execute.program import Program
from autograder.kit.records.messages import FallbackResult, Question, Reply, Request
from autograder.kit.records.plan import Plan
from autograder.kit.records.source import Cell, DataFile, SourceFile, as_saved, write_data
from autograder.sandbox.limits import limit_memory, limit_resources
from autograder.sandbox.renewal import Renewal
from autograder.sandbox.scratch import ask_for_attributes
from autograder.sandbox.watchdog import CallWatchdog
from autograder.sandbox.wire import Work, frame, read_frame

OWN_MB = {"sys": 40, "numpy": 250, "numba": 500}  # address space that is not the student's doing
KNOWN_ROOM = 4_000_000  # characters of the reference's results, which count towards the memory limit
# By a child's first request, a module that most children can do without.
SERVICES = {
    **dict.fromkeys(("cell", "pack", "unpack"), "autograder.sandbox.cell_runner"),
    "edit": "autograder.sandbox.edits.editor",
}
IMPORT_ONCE = {
    "asyncio",
    "copy",
    "dataclasses",
    "datetime",
    "decimal",
    "enum",
    "fractions",
    "secrets",
    "statistics",
    "numpy",
    "numba",
}


class HelperFault(Exception):
    """The assignment's own helper file does not load here, which is no student's doing."""


class CompiledWork:
    def __init__(self, message: bytes, preloaded_mb: int = 0) -> None:
        work = Work(*marshal.loads(message))
        plan, self.data = Plan(work.plan), [*map(DataFile._make, work.data)]
        self.memory_mb, self.preloaded_mb = plan.memory_mb, preloaded_mb
        self.course_files = [*map(DataFile._make, work.course_files)]
        self.load_helper = functools.partial(_loaded_helper, plan.helper, work.helper)
        started = time.process_time()
        self.helper = self.load_helper()
        self.helper_seconds = time.process_time() - started
        self.limit_memory(final=False)
        files = [SourceFile(name, module, tuple(Cell(*cell) for cell in cells)) for name, module, cells in work.files]
        self.program = Program(plan, files, work.items, work.ticks)
        self.in_each_order = in_each_order(self.program)
        self.limit_memory(final=False, extra=sum(OWN_MB.values()))
        for name in {name.partition(".")[0] for name in self.program.imports} & IMPORT_ONCE:
            with contextlib.suppress(ImportError):
                importlib.import_module("numpy.random" if name == "numpy" else name)

    def limit_memory(self, final: bool, extra: int = 0) -> None:
        ours = max(self.preloaded_mb, sum(mb for name, mb in OWN_MB.items() if name in sys.modules))
        limit_memory(self.memory_mb + extra + ours, final)

    def _limit_child(self) -> None:
        self.limit_memory(final=True)
        limit_resources(
            cpu_seconds=2 * self.program.plan.check_seconds + 3600,  # for one that outlives its monitor
            file_bytes=10 * 2**20 + 2 * sum(len(file.content) for file in self.course_files),
        )

    def serve(
        self,
        read: Callable[[int], bytes],
        write: Callable[[bytes], object],
        confine: Callable[[], None],
        filtered: bool = False,
    ) -> None:
        """The first request says what this child is for. `filtered` says that seccomp is on."""
        dumps, one_thread = json.JSONEncoder(check_circular=False).encode, threading.RLock()

        def exchange(question: Question | None, replies: Sequence[Reply] = ()) -> Any:
            with one_thread:
                write(frame(dumps([question, replies]).encode()))
                return marshal.loads(read_frame(read))

        _, order, requests = marshal.loads(read_frame(read))
        if service := SERVICES.get(requests[0][0]):
            importlib.import_module(service)  # the kit cannot be read from here on
        self._limit_child()
        confine()
        if filtered:
            ask_for_attributes(exchange)
        if service == SERVICES["cell"]:
            self._serve_cells(requests, exchange)
        self._serve_checks(order, requests, exchange)

    def _serve_cells(self, requests: Sequence[Any], exchange: Callable[..., Any]) -> NoReturn:
        from autograder.sandbox.cell_runner import NotebookKernel

        files = [*map(as_saved, self.program.files.values()), *self.data, *self.course_files]
        kernel = NotebookKernel(self.program, self.helper, files)
        while True:
            *_, requests = exchange(None, kernel(Request._make(requests[0])))

    def _serve_checks(self, order: CellOrder, requests: Sequence[Any], exchange: Callable[..., Any]) -> NoReturn:
        editor, known, new_check = None, KnownResults[FallbackResult](KNOWN_ROOM), True
        if requests[0][0] == "edit":
            from autograder.sandbox.edits.editor import Editor

            editor = Editor(self.in_each_order[order], self.helper, self.course_files)
        data = [*map(DataFile._make, dict([*self.data, *self.course_files]).items())]
        if any(file.path.endswith(".py") for file in self.course_files):
            sys.path.append("")
            sys.dont_write_bytecode = True
        renewal = Renewal(self.program, self.helper, self.helper_seconds)
        while True:
            # The end of any other child empties the folder.
            write_data(file for file in data if not os.path.exists(file.path))
            if new_check:
                limiter = editor.limiter() if editor else LoopLimiter(self.in_each_order[order])
                driver, watchdog = Driver(limiter, self.helper, known=known), CallWatchdog(limiter)
            requests = [*map(Request._make, requests)]
            watchdog.start(requests[0].seconds)
            if requests[0].verb == "renew":
                if is_possible := renewal.is_possible():
                    self._renew()
                replies = [Reply(json.dumps(is_possible))]
            elif editor and requests[0].verb == "edit":
                replies = editor(requests[0])
            else:
                replies = driver(requests, exchange)
            watchdog.stop()
            renewal.note(requests, limiter)
            new_check, order, requests = exchange(None, replies)

    def _renew(self) -> None:
        """Drops all that the checks so far have loaded."""
        self.helper = self.load_helper()
        forget_loads()
        gc.collect()


def _loaded_helper(name: str, code: CodeType) -> ModuleType:
    helper = sys.modules[f"sandbox.{name}"] = ModuleType(f"sandbox.{name}")
    try:
        exec(code, vars(helper))
    except Exception as error:
        raise HelperFault(f"{type(error).__name__}: {error}") from None
    return helper
