"""Skips the pauses that `time.sleep` does not make: a loop that watches the clock, and asyncio's."""

import ast
import contextlib
import sys
import time
from collections.abc import Iterator
from time import sleep
from types import CoroutineType
from typing import Any

from autograder.kit.analysis.exits import last_name
from autograder.kit.analysis.names import names_set, variables
from autograder.kit.execute.console import Attribute, do_nothing

CLOCKS = {"time", "monotonic", "perf_counter", "process_time", "now", "utcnow", "today"}
IDLE = {"print", "write", "flush", "int", "round", "len", "next", "timedelta", "total_seconds", "timestamp"}


def is_pause(loop: ast.While, lines: list[str]) -> bool:
    """Does the clock end this loop, which meanwhile does nothing but print or sleep?"""
    if not any(clock in line for line in lines[loop.lineno - 1 : loop.end_lineno] for clock in CLOCKS):
        return False
    nodes = list(ast.walk(loop))
    calls = {last_name(node).removesuffix("_ns") for node in nodes if isinstance(node, ast.Call)}
    only_waits = "sleep" in calls or calls <= CLOCKS | IDLE
    if not only_waits or "input" in calls or loop.orelse or any(map(_gives_something, nodes)):
        return False
    return _tests_the_clock(nodes)


def _gives_something(node: ast.AST) -> bool:
    match node:
        case ast.Raise() | ast.Yield() | ast.Return(value=ast.expr()) | ast.Subscript(ctx=ast.Store()):
            return True
    return False


def _tests_the_clock(nodes: list[ast.AST]) -> bool:
    times = {name for node in nodes if isinstance(node, ast.Assign) and _reads_clock(node) for name in names_set(node)}
    tests = [node.test for node in nodes if isinstance(node, ast.While | ast.If)]
    return any(_reads_clock(test) or variables(test) & times for test in tests)


def _reads_clock(node: ast.AST) -> bool:
    return any(isinstance(each, ast.Call) and last_name(each).removesuffix("_ns") in CLOCKS for each in ast.walk(node))


def cut_short(loop: ast.While) -> None:
    """Under test it ends after one turn."""
    (leave,) = ast.parse("if __skip_pauses__: break").body
    for node in ast.walk(leave):
        ast.copy_location(node, loop)
    loop.body.insert(0 if any(isinstance(node, ast.Continue) for node in ast.walk(loop)) else len(loop.body), leave)


def finish(result: Any) -> Any:
    """Runs what an `async` function or a cell with `await` has left to do."""
    if not isinstance(result, CoroutineType):
        return result
    with _outside_any_loop(), contextlib.closing(_new_loop()) as loop:
        return loop.run_until_complete(result)


def asyncio_patches() -> list[Attribute]:
    import asyncio

    return [
        (asyncio, "run", lambda coroutine, **_: finish(coroutine)),
        (asyncio, "new_event_loop", _new_loop),
        (asyncio, "get_event_loop", lambda: _own_running_loop() or _new_loop()),
        (asyncio, "set_event_loop", do_nothing),
    ]


def _own_running_loop() -> Any:
    loop = sys.modules["asyncio"]._get_running_loop()
    return loop if hasattr(loop, "skipped") else None


def _new_loop() -> Any:
    import asyncio

    class InstantLoop(asyncio.BaseEventLoop):
        """Opens no socket, which the sandbox would refuse, and moves its clock on in place of waiting."""

        skipped = 0.0
        _process_events = _write_to_self = __del__ = do_nothing

        @property
        def _selector(self) -> "InstantLoop":
            return self

        def select(self, timeout: float | None) -> list[object]:
            self.skipped += timeout or 0
            if timeout is None:  # only a thread can end this wait
                sleep(0.001)
            return []

        def time(self) -> float:
            return time.monotonic() + self.skipped

    return InstantLoop()


@contextlib.contextmanager
def _outside_any_loop() -> Iterator[None]:
    """Jupyter runs each cell as a task of its own loop, and asyncio starts no loop inside another."""
    import asyncio

    outer = asyncio._get_running_loop()
    if task := outer and asyncio.current_task():
        asyncio._leave_task(outer, task)
    asyncio._set_running_loop(None)
    try:
        yield
    finally:
        asyncio._set_running_loop(outer)
        if outer and task:
            asyncio._enter_task(outer, task)
