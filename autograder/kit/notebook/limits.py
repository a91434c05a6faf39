"""Keeps a runaway loop from hurting the student's own computer, where there is no sandbox."""

import contextlib
import importlib
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any

from autograder.kit.execute.limiter import LoopLimiter
from autograder.kit.execute.program import Program

LOOK_EVERY = 0.002  # seconds
MOST_DISPLAYS = 1000  # in one cell's output
LINE_COST = 50  # a browser takes about as long over one more line as over this many characters


class MemoryLimiter(LoopLimiter):
    """Also stops code whose memory passes the limit, or that is doubling it and would do so two turns from now."""

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self.in_use = _memory_meter()
        self.before, self.limit = self.in_use(), program.plan.memory_mb * 2**20
        self.used = self.rise = 0
        self.next_look = 0.0

    def tick(self, counter: int) -> None:
        super().tick(counter)
        if time.perf_counter() > self.next_look:
            used = self.in_use() - self.before
            steady_rise = min(used - self.used, 2 * self.rise)  # one large step, such as an import, is no trend
            self.used, self.rise = used, used - self.used
            self.next_look = time.perf_counter() + LOOK_EVERY  # from now, as the look itself may take longer than that
            if used > self.limit / 2:
                self.stop_if_spinning()
            if used + 6 * steady_rise > self.limit:
                self.stop("memory")


def _memory_meter() -> Callable[[], int]:
    if "pyodide_js" in sys.modules:  # a browser, where `resource` is an empty module
        wasm = sys.modules["pyodide_js"]._module
        return lambda: int(wasm.HEAPU8.length)  # only the peak
    with contextlib.suppress(ImportError):
        process = importlib.import_module("psutil").Process()  # it comes with Jupyter
        return lambda: int(process.memory_info().rss)
    with contextlib.suppress(ImportError):
        resource, unit = importlib.import_module("resource"), 1 if sys.platform == "darwin" else 1024
        return lambda: int(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss) * unit  # only the peak
    return int


class Stopped(BaseException):
    """Not an Exception, so that `except Exception` does not carry on with the loop."""

    def _render_traceback_(self) -> list[str]:
        return str(self).split("\n")


@contextlib.contextmanager
def quiet_stop(said: str) -> Iterator[None]:
    """Jupyter's stop button would show our own stack frames."""
    try:
        yield
    except KeyboardInterrupt:
        raise Stopped(said) from None


class LimitedDisplay:
    """Stops a cell that calls `display` without end. One that clears its output, or updates it, may go on."""

    def __init__(self, publisher: Any, where: Callable[[], str]) -> None:
        self.real_publish, self.real_clear, self.where = publisher.publish, publisher.clear_output, where
        self.shown = 0
        publisher.publish, publisher.clear_output = self.publish, self.clear_output

    def publish(self, *arguments: Any, **keywords: Any) -> Any:
        self.shown += not keywords.get("update")
        if self.shown > MOST_DISPLAYS:
            raise Stopped(
                f"Stopped{self.where()}: this cell has shown so much that the page could freeze.\nIs a loop stuck?"
            )
        return self.real_publish(*arguments, **keywords)

    def clear_output(self, *arguments: Any, **keywords: Any) -> Any:
        self.shown = 0
        return self.real_clear(*arguments, **keywords)


class LimitedStream:
    """Stops a cell that prints more than a notebook's page can show."""

    def __init__(self, stream: Any, limit: int, where: Callable[[], str]) -> None:
        self.stream, self.room, self.where = stream, limit, where

    def write(self, text: str) -> Any:
        self.room -= len(text) + LINE_COST * text.count("\n")
        if self.room < 0:
            raise Stopped(
                f"Stopped{self.where()}: this cell has printed so much that the page could freeze.\n"
                "Is a loop stuck? If you meant to print all that, print a part of it at a time."
            )
        return self.stream.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)
