"""Picks what this system offers to confine a child with, and proves it."""

import contextlib
import os
import sys
from collections.abc import Callable
from pathlib import Path

from autograder.sandbox import proof
from autograder.sandbox.access import Access
from autograder.sandbox.guard import Guard
from autograder.sandbox.limits import limit_memory
from autograder.sandbox.protections import Protections
from autograder.sandbox.semaphores import keep_semaphores_in_process
from autograder.sandbox.wire import Settings


class Confinement:
    """Made once, in the process that children are forked from, or in a spawned child itself."""

    def __init__(self, settings: Settings) -> None:
        keep_semaphores_in_process()
        access = Access(Path.cwd(), map(Path, settings.hidden))
        self.kernels_steps: list[Callable[[], None]] = []
        self.guard: Guard | None = Guard(access)  # until the proof shows that the kernel does it all
        self.die_with_parent: Callable[[], object] = bool
        self.filters_calls = False
        if settings.mode == "full" and sys.platform == "linux":
            with contextlib.suppress(ImportError):
                self._use_linux(access)
        elif settings.mode == "full" and sys.platform == "darwin":
            self._use_macos(access, Path(settings.home))

    def _use_linux(self, access: Access) -> None:
        from autograder.sandbox.linux import CallFilter, FileRules

        with contextlib.suppress(OSError, ImportError, RuntimeError):  # no libseccomp
            calls = CallFilter()
            if _works(calls.load):
                self.die_with_parent, self.filters_calls = calls.die_with_parent, True
                self.kernels_steps.append(calls.load)
        with contextlib.suppress(OSError):
            self.kernels_steps.insert(0, FileRules(access, self.filters_calls).close_other_processes)

    def _use_macos(self, access: Access, home: Path) -> None:
        from autograder.sandbox.macos import Seatbelt

        with contextlib.suppress(OSError, AttributeError):
            seatbelt = Seatbelt(access, home)
            if _works(seatbelt.load):
                self.kernels_steps.append(seatbelt.load)

    def enter(self) -> None:
        """In a child, before any student code runs."""
        self._enter_kernels()
        self._enter_guard()

    def prove(self, bait: str) -> Protections:
        """In a child that does nothing else."""
        limit_memory(proof.TRIAL_MB, final=True)
        self._enter_kernels()
        # Without any of the kernel's, a refusal could only come of the account's own rights.
        files_by_kernel = bool(self.kernels_steps) and proof.files_are_closed(bait)
        calls_by_kernel = bool(self.kernels_steps) and proof.calls_are_closed()
        if not (files_by_kernel and calls_by_kernel):
            self._enter_guard()
        held = proof.memory_is_limited(), proof.files_are_closed(bait), proof.calls_are_closed()
        return Protections(*held, files_by_kernel, calls_by_kernel)

    def _enter_kernels(self) -> None:
        self.die_with_parent()
        for step in self.kernels_steps:
            step()

    def _enter_guard(self) -> None:
        if self.guard:
            self.guard.install()


def _works(step: Callable[[], object]) -> bool:
    """There is no undoing it, so it is tried in a process of its own."""
    assert sys.platform != "win32"
    if (pid := os.fork()) == 0:
        try:
            step()
            os._exit(0)
        finally:
            os._exit(1)
    return os.waitpid(pid, 0)[1] == 0
