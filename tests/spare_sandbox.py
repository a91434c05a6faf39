"""One run hands its sandbox on to the next, as starting one takes longer than grading a small class."""

import os
import sys

from autograder.sandbox.box import Sandbox

spares = []


class SpareSandbox(Sandbox):
    has_libraries = False

    def wait_until_ready(self):
        if not hasattr(self, "protections"):  # a spare has reported already
            super().wait_until_ready()

    def preload(self, modules):
        self.has_libraries |= any(name.partition(".")[0] not in sys.stdlib_module_names for name in modules)
        super().preload(modules)

    def close(self):
        """It is kept only if no later run could tell it from a new one."""
        if self in spares or not self.scratch.exists():  # it has been closed before
            return
        if self.has_libraries or not self.is_clean or sys.exception():
            super().close()
        else:
            spares.append(self)


def sandbox_for(hidden, scratch_in, wait=True):
    """A test that sets HIGHCARD_SANDBOX, or makes its own worker, gets a new one."""
    if "HIGHCARD_SANDBOX" in os.environ or not scratch_in:
        return Sandbox(hidden, scratch_in, wait)
    return spares.pop() if spares else SpareSandbox()


def close_spares():
    while spares:
        Sandbox.close(spares.pop())
