"""The test's side of one request: answers to type, lists to stack and values to feed."""

import itertools
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from autograder.kit.records.messages import Garbled, Question, Reply, Request, Typed
from autograder.kit.testing.runs import Run

Answer = str | Callable[[Run], str]
Stacker = Callable[[Run, int], list[Any] | None]  # the run so far and the list's length -> its new content
Feeds = Mapping[str, Iterable[Any]]
LONGEST_STACK, MOST_FED_AHEAD = 100_000, 60


class BadAnswer(str):
    """An answer that should be refused, and so does not move the game on."""


class Script:
    def __init__(
        self,
        request: Request,
        answers: Iterable[Answer] = (),
        stack: Mapping[str, Stacker] | None = None,
        feed: Feeds | None = None,
    ) -> None:
        self.run, self.answers, self.stackers = Run(request.text), iter(answers), stack or {}
        self.feeds = {name: iter(values) for name, values in (feed or {}).items()}
        # Answers that are known in advance go with the request, which halves the cost of a game.
        known = isinstance(answers, list | tuple) and all(isinstance(text, str) for text in answers)
        typed = seeded([*answers]) if known else None  # type: ignore[list-item]
        self.run.answers_offered = len(typed or ())
        self.typed_ahead = 0  # how many of the request's answers the program has taken
        self.request = request._replace(answers=typed, stack=(*self.stackers,), feed=(*self.feeds,))

    def show(self, message: Question | Reply) -> None:
        """Takes in what happened since the last message. Between two screens, a known answer was typed."""
        run = self.run
        self.typed_ahead += len(message.screens[1:])
        if self.typed_ahead > len(self.request.answers or ()):
            raise Garbled
        for index, printed in enumerate(message.screens):
            if index:
                self._type()
            run.show(printed, "".join(message.sites[index : index + 1]))
            for values in self.feeds.values():
                for _ in range(min(sum(message.fed[index : index + 1]), MOST_FED_AHEAD)):
                    next(values, None)

    def answer(self, question: Question) -> Any:
        if question.kind == "input":
            return seeded(self.run.answers[-1:], good_ones(self.run.answers[:-1]))[0] if self._type() else None
        if question.kind == "stack" and question.name in self.stackers:
            return self.stackers[question.name](self.run, min(question.size, LONGEST_STACK))
        if question.kind == "feed" and question.name in self.feeds:
            return [*itertools.islice(self.feeds[question.name], 1)]
        raise Garbled

    def _type(self) -> bool:
        """Adds the next answer to the run, if there is one."""
        if (answer := next(self.answers, None)) is not None:
            self.run.answers.append(answer(self.run) if callable(answer) else answer)
            self.run.screens.append("")
        return answer is not None


def good_ones(answers: Sequence[str]) -> int:
    return len(answers) - [*map(type, answers)].count(BadAnswer)


def seeded(answers: list[str], seed: int = 0) -> list[Typed]:
    """Each with its seed. Bad answers don't count, so that random remarks are the same with them and without."""
    return [("".join(text), seed := seed + (not isinstance(text, BadAnswer))) for text in answers]
