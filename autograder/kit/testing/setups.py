"""Keeps a program as a slow set-up call left it, so that later checks need not make that call again."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass

from autograder.kit.execute.cell_orders import CellOrder
from autograder.kit.records.messages import Transport
from autograder.kit.testing.runs import Run


@dataclass
class Setup:
    transport: Transport  # to a copy of the program that is kept for this set-up alone
    run: Run | None = None


class Setups:
    def __init__(self, start: Callable[[CellOrder], Transport]) -> None:
        """`start` gives a fresh copy of the program, with its cells in that order."""
        self.start = start
        self.order: CellOrder = 0  # each has set-ups of its own
        self.kept: dict[Hashable, Setup] = {}
        self.in_use: set[Hashable] = set()  # by the check that is running
        self.reused = False  # that check has met what an earlier one left, so its failure is not final

    def get(self, key: Hashable) -> Setup:
        if (key := (key, self.order)) not in self.kept:
            self.kept[key] = Setup(self.start(self.order))
        elif key not in self.in_use:
            self.reused = True
        self.in_use.add(key)
        return self.kept[key]

    def end_check(self, passed: bool) -> bool:
        """Drops what a failed check used. Says whether the check had met an earlier one's leftovers."""
        if not passed:
            self._drop(self.in_use)
        reused, self.reused, self.in_use = self.reused, False, set()
        return reused

    def close(self) -> None:
        self._drop({*self.kept})

    def _drop(self, keys: set[Hashable]) -> None:
        for key in keys:
            if close := getattr(self.kept.pop(key).transport, "close", None):
                close()
