"""Remembers what the reference's functions gave, since a game and a whole class make the same calls."""

from collections.abc import Hashable
from typing import Generic, TypeVar

from autograder.kit.records.messages import DependsOn

Result = TypeVar("Result")


class KnownResults(Generic[Result]):
    """`room` and each `size` are in characters. When it is full it starts afresh."""

    def __init__(self, room: int) -> None:
        self.room, self.used = room, 0
        self.results: dict[tuple[Hashable, int | None], Result] = {}

    def get(self, call: Hashable, seed: int) -> Result | None:
        return self.results.get((call, None)) or self.results.get((call, seed))

    def add(self, call: Hashable, seed: int, result: Result, depends_on: DependsOn, size: int) -> None:
        if depends_on not in ("arguments", "seed") or size > self.room:
            return
        if self.used + size > self.room:
            self.clear()
        self.results[call, seed if depends_on == "seed" else None] = result
        self.used += size

    def clear(self) -> None:
        self.results.clear()
        self.used = 0
