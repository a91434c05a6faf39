"""Stops a cell whose output would freeze the page, and shows such a stop without our stack frames.

A browser's kernel gets this file by itself too, for notebooks with no helper. So it imports nothing of ours.
"""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

MOST_DISPLAYS = 1000  # in one cell's output
LINE_COST = 50  # a browser takes about as long over one more line as over this many characters
PRINTED_TOO_MUCH = "this cell has printed so much that the page could freeze."


class Stopped(BaseException):
    """Not an Exception, so that `except Exception` does not carry on with the loop."""

    def _render_traceback_(self) -> list[str]:
        return str(self).split("\n")


@contextlib.contextmanager
def quiet_stop(said: str) -> Iterator[None]:
    """Jupyter's stop button would show our own stack frames."""
    try:
        yield
    except KeyboardInterrupt:
        raise Stopped(said) from None


class LimitedDisplay:
    """Stops a cell that calls `display` without end. One that clears its output, or updates it, may go on."""

    def __init__(self, publisher: Any, where: Callable[[], str]) -> None:
        self.real_publish, self.real_clear, self.where = publisher.publish, publisher.clear_output, where
        self.shown = 0
        publisher.publish, publisher.clear_output = self.publish, self.clear_output

    def publish(self, *arguments: Any, **keywords: Any) -> Any:
        self.shown += not keywords.get("update")
        if self.shown > MOST_DISPLAYS:
            raise Stopped(
                f"Stopped{self.where()}: this cell has shown so much that the page could freeze.\nIs a loop stuck?"
            )
        return self.real_publish(*arguments, **keywords)

    def clear_output(self, *arguments: Any, **keywords: Any) -> Any:
        self.shown = 0
        return self.real_clear(*arguments, **keywords)


class OutputLimit:
    """What one cell may print, in characters."""

    def __init__(self, limit: int) -> None:
        self.room = limit

    def allows(self, text: str) -> bool:
        """Counts it as printed."""
        self.room -= len(text) + LINE_COST * text.count("\n")
        return self.room >= 0


class LimitedStream:
    """Stops a cell that prints more than a notebook's page can show."""

    def __init__(self, stream: Any, limit: int, where: Callable[[], str]) -> None:
        self.stream, self.limit, self.where = stream, OutputLimit(limit), where

    def write(self, text: str) -> Any:
        if not self.limit.allows(text):
            raise Stopped(
                f"Stopped{self.where()}: {PRINTED_TOO_MUCH}\n"
                "Is a loop stuck? If you meant to print all that, print a part of it at a time."
            )
        return self.stream.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)
