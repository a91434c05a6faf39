"""The child that serves one student's checks. A fork costs more than most checks, so it serves on while they pass."""

import contextlib
from collections.abc import Callable
from typing import Any

from autograder.grading.retries import Try
from autograder.helper.driver import Message
from autograder.sandbox.box import Host
from autograder.sandbox.lines import Line, noting

Learnt = dict[object, Any]


class Seat:
    """Calling it makes one request, in a new child if there is none."""

    def __init__(self, host: Host) -> None:
        self.host, self.opened = host, contextlib.ExitStack()
        self.line: Line | None = None
        self.used = False  # an earlier check has run student code here, so a failure proves nothing
        self.lost_one = False  # an earlier child died
        self.stuck: dict[str, Message] = {}  # games that spun in a fresh child before they asked anything
        self.learnt: dict[tuple[str, Try], Learnt] = {}  # by robots, in this child
        self.proved: dict[tuple[str, Try], Learnt] = {}  # learnt in fresh children, so it may outlast them

    def __call__(self, request: Message, answer: Callable[[Message], Any]) -> Message:
        if self.line:
            return self.line(request, answer)
        key = repr({**request, "caught": None}) if request["verb"] == "play" else ""
        if key in self.stuck:
            return self.stuck[key]
        self.line = self.opened.enter_context(self.host.child())
        questions: list[Message] = []
        reply = self.line(request, noting(questions, answer))
        if key and not questions and isinstance(problem := reply.get("problem"), list) and problem[:1] == ["spin"]:
            self.stuck[key] = reply
        return reply

    @property
    def in_use(self) -> bool:
        """Has this check made a request?"""
        return self.line is not None and not self.line.new_check

    def knowledge(self, part: str, attempt: Try) -> Learnt:
        return self.learnt.setdefault((part, attempt), {**self.proved.get((part, attempt), {})})

    def next_check(self, ran_code: bool) -> None:
        """The next request loads the student's code afresh."""
        self.used = self.used or ran_code
        if self.line:
            self.line.new_check = True

    def close(self) -> None:
        self.lost_one |= bool(self.line and self.line.gone)
        self.opened.close()
        self.line, self.used, self.learnt = None, False, {}
