"""Keeps a runaway loop from filling the memory of the student's own computer, where there is no sandbox."""

import contextlib
import gc
import importlib
import sys
import time
from collections.abc import Callable, Iterator

from autograder.kit.execute.limiter import LoopLimiter
from autograder.kit.execute.program import Program

LOOK_EVERY = 0.002  # seconds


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


@contextlib.contextmanager
def rare_collections() -> Iterator[None]:
    """A test makes many objects that last only as long as it does. They would set off a sweep of the whole kernel."""
    thresholds = gc.get_threshold()
    gc.set_threshold(100_000)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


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
