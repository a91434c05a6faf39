"""Ends the wait for a child that got past its own limits. It goes by CPU time, so a busy machine changes no mark."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

LOOK_EVERY = 1.0  # seconds by the wall clock
Verdict = Literal["", "slow", "asleep", "starved"]  # only the last is no fault of the student's


@dataclass
class Timeouts:
    """In seconds. All of one student's children share it."""

    cpu: float  # that a child may use
    still: float  # for which it may do nothing
    extra: Callable[[float], float]  # more CPU for a request with this limit


class ChildMonitor:
    def __init__(self, pid: int, timeouts: Timeouts) -> None:
        self.pid, self.timeouts, self.allowed = pid, timeouts, timeouts.cpu
        self.used = self.still = 0.0
        self.next_look = time.monotonic() + LOOK_EVERY
        self.verdict: Verdict = ""

    def restart(self, timeouts: Timeouts) -> None:
        """For a request whose limits owe nothing to the earlier ones."""
        self.timeouts, self.allowed, self.still = timeouts, self.used + timeouts.cpu, 0

    def answered(self) -> None:
        """Raises TimeoutError, as `waited` does: a child can also talk without end."""
        if time.monotonic() > self.next_look:
            self.waited()
        self.still = 0

    def waited(self) -> None:
        """To be called after each LOOK_EVERY without an answer. Raises TimeoutError once there is a verdict."""
        import psutil

        try:
            process = psutil.Process(self.pid)
            family = [process, *process.children()] if psutil.WINDOWS else [process]  # there, a launcher starts Python
            used = sum(sum(each.cpu_times()[:2]) for each in family)
            asleep = process.status() == psutil.STATUS_SLEEPING
        except psutil.Error:
            used, asleep = self.used, False
        self.still = 0 if used - self.used > (0.05 if asleep else 0) else self.still + LOOK_EVERY
        self.used, self.next_look = used, time.monotonic() + LOOK_EVERY
        if used > self.allowed:
            self.verdict = "slow"
        elif self.still > self.timeouts.still:
            self.verdict = "asleep" if asleep else "starved"
            if asleep:
                self.timeouts.still = min(self.timeouts.still, 5)  # this student's other checks would wait as long
        if self.verdict:
            raise TimeoutError
