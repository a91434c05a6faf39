"""The folder that an assignment's notebooks share, as under nbgrader: each finds what the earlier ones left."""

import contextlib

from autograder.kit.records.messages import Garbled, Request
from autograder.sandbox.connections import Connection


class SharedFolder:
    """For one notebook's run. What it holds is packed by one of the student's children, and read only by another."""

    def __init__(self, found: str = "", is_needed_later: bool = False) -> None:
        self.found = self.left = found
        self.is_needed_later = is_needed_later

    def fill(self, child: Connection) -> None:
        if self.found:
            self._ask(child, Request("unpack", self.found))

    def keep(self, child: Connection) -> None:
        if self.is_needed_later:
            self.left = self._ask(child, Request("pack")) or self.found

    def _ask(self, child: Connection, request: Request) -> str:
        with contextlib.suppress(Garbled, ValueError):
            (reply,) = child([request], lambda question: None)
            return "" if reply.problem else reply.value
        return ""
