"""The reference's functions, called in place of a student's. They run in a child, as students choose the arguments."""

import contextlib
from collections.abc import Callable
from functools import cache
from typing import Any

from autograder.helper.driver import Message
from autograder.helper.session import Transport
from autograder.sandbox.box import Host
from autograder.sandbox.lines import noting

MOST_REMEMBERED, LONGEST_REMEMBERED = 2000, 20_000


class StandIns:
    """Remembers each call that asked nothing and left nothing to chance, since a class makes the same ones."""

    def __init__(self, make_host: Callable[[], Host]) -> None:
        self.host = cache(make_host)
        self.replies: dict[tuple[str, str], Message] = {}

    def transport(self, stack: contextlib.ExitStack) -> Transport:
        line = cache(lambda: stack.enter_context(self.host().child()))

        def request(message: Message, answer: Callable[[Message], Any]) -> Message:
            if (key := (message["name"], message["arguments"])) in self.replies:
                return self.replies[key]
            questions: list[Message] = []
            reply = line()(message, noting(questions, answer))
            small = len(key[1]) + len(reply["value"]) + len(reply["printed"]) < LONGEST_REMEMBERED
            reply["repeatable"] = bool(reply.get("repeatable") and not questions and small)
            if reply["repeatable"]:
                if len(self.replies) >= MOST_REMEMBERED:
                    self.replies.clear()
                self.replies[key] = reply
            return reply

        return request
