"""The reference's functions, called in place of a student's. They run in a child, as students choose the arguments."""

import contextlib
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from autograder.kit.execute.known_results import KnownResults
from autograder.kit.records.messages import Answerer, Question, Reply, Request, Transport
from autograder.sandbox.box import Host

ROOM = 20_000_000  # characters


class ReferenceCalls:
    """Remembers each call that asked nothing, since a class makes the same ones."""

    def __init__(self, make_host: Callable[[], Host]) -> None:
        self.host = cache(make_host)
        self.known = KnownResults[Reply](ROOM)

    def transport(self, stack: contextlib.ExitStack) -> Transport:
        """Its child starts when it is first needed, and ends with `stack`."""
        child: Transport | None = None
        has_changed = False  # the reference's variables, so that what is known no longer holds

        def send(requests: Sequence[Request], answerer: Answerer) -> list[Reply]:
            nonlocal child, has_changed
            (request,) = requests
            call = request.text, request.arguments, request.feed
            if not has_changed and (known := self.known.get(call, request.seed)):
                return [known]
            questions = []

            def noting(question: Question) -> Any:
                questions.append(question)
                return answerer(question)

            child = child or stack.enter_context(contextlib.closing(self.host().child()))
            (reply,) = child(requests, noting)
            has_changed |= reply.depends_on == "state"
            if has_changed or questions:
                reply = reply._replace(depends_on="state" if has_changed else "more")
            self.known.add(call, request.seed, reply, reply.depends_on, len(request.arguments) + len(str(reply)))
            return [reply]

        return send
