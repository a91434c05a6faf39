"""One request to student code, with the test's side of it: answers to type, lists to stack and values to feed."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from autograder.helper.driver import Message
from autograder.helper.runs import Run

Answer = str | Callable[[Run], str]
Stacker = Callable[[Run, int], list[Any] | None]  # the run so far and the list's length -> its new content
Feeds = Mapping[str, Iterable[Any]]


class BadAnswer(str):
    """An answer that should be refused, and so does not move the game on."""


class Garbled(Exception):
    """Student code wrote to the line itself."""


class Errand:
    def __init__(
        self,
        request: Message,
        answers: Iterable[Answer] = (),
        stack: Mapping[str, Stacker] | None = None,
        feed: Feeds | None = None,
    ) -> None:
        self.run, self.script, self.stackers = Run(request.get("text", "")), iter(answers), stack or {}
        self.feeds = {name: iter(values) for name, values in (feed or {}).items()}
        # Answers that are fixed in advance go with the request, which halves the cost of a game.
        fixed = isinstance(answers, list | tuple) and all(isinstance(text, str) for text in answers)
        self.ahead: list[str] = [*answers] if fixed else []  # type: ignore[list-item]
        self.request = {**request, "answers": _seeded(self.ahead) if fixed else None}

    def catch_up(self, message: Message) -> None:
        """Takes in what has been shown since the last message."""
        run = self.run
        for printed in field_of(message, "screens", list):
            if not isinstance(printed, str) or len(run.answers) >= len(self.ahead):
                raise Garbled
            run.show(printed)
            run.answers.append(self.ahead[len(run.answers)])
            run.screens.append("")
            next(self.script, None)
        run.show(field_of(message, "printed", str))

    def answer(self, question: Message) -> Any:
        run, kind, name = self.run, question.get("ask"), str(question.get("name"))
        if kind == "input":
            if (typed := next(self.script, None)) is None:
                return None
            run.answers.append(typed(run) if callable(typed) else typed)
            run.screens.append("")
            return _seeded(run.answers[-1:], good_ones(run.answers[:-1]))[0]
        if kind == "stack" and name in self.stackers:
            return self.stackers[name](run, min(field_of(question, "size", int), 100_000))
        if kind == "feed" and name in self.feeds:
            return [value for _, value in zip([0], self.feeds[name], strict=False)]
        raise Garbled


def field_of(message: Message, key: str, kind: type) -> Any:
    if not isinstance(value := message.get(key), kind):
        raise Garbled
    return value


def good_ones(answers: Iterable[object]) -> int:
    return sum(not isinstance(answer, BadAnswer) for answer in answers)


def _seeded(answers: list[str], seed: int = 0) -> list[tuple[str, int]]:
    """Each with its seed. Bad answers don't count, so that random remarks are the same with them and without."""
    return [("".join(text), seed := seed + (not isinstance(text, BadAnswer))) for text in answers]
