"""Says whether a used child can still be made as good as a new one, and whether that is worth it."""

from collections.abc import Sequence
from types import ModuleType

from autograder.kit.execute.limiter import LoopLimiter
from autograder.kit.execute.program import Program
from autograder.kit.records.messages import Request
from autograder.sandbox.libraries import Libraries
from autograder.sandbox.limits import peak_memory_mb

MEMORY_SHARE = 0.1  # of the limit. A child that has used more may not get it all back
SLOW_HELPER = 0.05  # seconds to load. With such a helper file, a new child is quicker than a renewed one


class Renewal:
    def __init__(self, program: Program, helper: ModuleType, helper_seconds: float) -> None:
        """To be made before any of the program has run."""
        self.libraries = Libraries(program, helper)
        self.most_mb = peak_memory_mb() + program.plan.memory_mb * MEMORY_SHARE
        self.is_ruled_out = helper_seconds > SLOW_HELPER

    def note(self, requests: Sequence[Request], limiter: LoopLimiter) -> None:
        """Code that was edited or stopped, and a test's own code, may have left anything behind."""
        if limiter.caught or any(each.verb in ("edit", "test") or "import" in each.text for each in requests):
            self.is_ruled_out = True

    def is_possible(self) -> bool:
        return not self.is_ruled_out and self.libraries.are_as_found() and peak_memory_mb() <= self.most_mb
