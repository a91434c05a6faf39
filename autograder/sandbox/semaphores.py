"""Locks for `multiprocessing`, whose thread pools need them as much as its process pools do.

The system's own lie in a folder that every user shares. A child can start no process, so a thread's lock does as well.
"""

import contextlib
import importlib
import sys
import threading

RECURSIVE_MUTEX = 0  # one of multiprocessing's two kinds


class ThreadSemaphore:
    """Has the interface of `_multiprocessing.SemLock`."""

    SEM_VALUE_MAX = 2**31 - 1
    handle, name = 0, None  # with a name, multiprocessing would start a process to clear it away

    def __init__(self, kind: int, value: int, maxvalue: int, *_: object) -> None:
        self.kind, self.value, self.maxvalue = kind, value, maxvalue
        self.changed = threading.Condition()
        self.count, self.owner = 0, 0

    def acquire(self, block: bool = True, timeout: float | None = None) -> bool:
        with self.changed:
            if not (self.kind == RECURSIVE_MUTEX and self._is_mine()):
                if not self.changed.wait_for(lambda: self.value > 0, timeout if block else 0):
                    return False
                self.value -= 1
            self.count, self.owner = self.count + 1, threading.get_ident()
            return True

    def release(self) -> None:
        with self.changed:
            if self.kind == RECURSIVE_MUTEX:
                assert self._is_mine(), "attempt to release recursive lock not owned by thread"
            elif self.value >= self.maxvalue:
                raise ValueError("semaphore or lock released too many times")
            self.count -= 1
            if self.kind != RECURSIVE_MUTEX or not self.count:
                self.value += 1
                self.changed.notify()

    __enter__ = acquire

    def __exit__(self, *_: object) -> None:
        self.release()

    def _count(self) -> int:
        return self.count

    def _is_mine(self) -> bool:
        return self.count > 0 and self.owner == threading.get_ident()

    def _get_value(self) -> int:
        return self.value

    def _is_zero(self) -> bool:
        return self.value == 0


def keep_semaphores_in_process() -> None:
    if sys.platform != "win32":  # there they are no files
        with contextlib.suppress(ImportError):
            vars(importlib.import_module("_multiprocessing"))["SemLock"] = ThreadSemaphore
