"""The reference's functions, called in place of a student's. They run in a child, as students choose the arguments."""

import contextlib
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from autograder.kit.records.messages import Answerer, Question, Reply, Request, Transport
from autograder.sandbox.box import Host

MOST_REMEMBERED, LONGEST_REMEMBERED = 2000, 20_000


class ReferenceCalls:
    """Remembers each call that asked nothing and left nothing to chance, since a class makes the same ones."""

    def __init__(self, make_host: Callable[[], Host]) -> None:
        self.host = cache(make_host)
        self.replies: dict[tuple[str, str], Reply] = {}

    def transport(self, stack: contextlib.ExitStack) -> Transport:
        """Its child starts when it is first needed, and ends with `stack`."""
        child = cache(lambda: stack.enter_context(contextlib.closing(self.host().child())))

        def send(requests: Sequence[Request], answerer: Answerer) -> list[Reply]:
            if (key := (requests[0].text, requests[0].arguments)) in self.replies:
                return [self.replies[key]]
            questions = []

            def noting(question: Question) -> Any:
                questions.append(question)
                return answerer(question)

            (reply,) = child()(requests, noting)
            if not reply.repeatable or questions or len(f"{key}{reply}") > LONGEST_REMEMBERED:
                return [reply._replace(repeatable=False)]
            if len(self.replies) >= MOST_REMEMBERED:
                self.replies.clear()
            self.replies[key] = reply
            return [reply]

        return send
