"""Stops a try whose work no count sees, such as one huge power or a list that doubles."""

import contextlib
import time
from collections.abc import Iterator

from autograder.kit.execute.limiter import Stop
from autograder.sandbox.watchdog import set_timer

LOOK_EVERY = 0.02  # seconds
LONGEST_WAIT = 10  # seconds by the wall clock, for a try that uses no CPU at all


class Alarm:
    """Its limit is hundreds of times what a try usually takes, so it only ends tries that would have failed anyway."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds  # of CPU, for one try
        self.running = self.rang = False
        self.started: float | None = None  # the clock is first read once a try runs long
        self.cpu, self.idle_looks = 0.0, 0

    @contextlib.contextmanager
    def installed(self) -> Iterator[None]:
        """In the place of the child's own timers, which it sets again for the next request."""
        set_timer("cpu", 0)
        set_timer("wall", LOOK_EVERY, self._look)
        try:
            yield
        finally:
            set_timer("wall", 0)

    def start(self) -> None:
        self.running, self.rang, self.started, self.idle_looks = True, False, None, 0

    def _look(self, *_: object) -> None:
        if not self.running:
            return
        before, self.cpu = self.cpu, time.process_time()
        if self.started is None:
            self.started = self.cpu
        self.idle_looks = self.idle_looks + 1 if self.cpu - before < 0.0005 else 0
        if self.cpu - self.started > self.seconds or self.idle_looks * LOOK_EVERY > LONGEST_WAIT:
            self.rang = True
            raise Stop
