"""Gets student code what it needs from the test while it runs: answers to type, and what patched functions give."""

import itertools
import random
from typing import Any

from autograder.kit.execute.console import Screen
from autograder.kit.execute.limiter import LoopLimiter, Stop
from autograder.kit.records.messages import Answerer, FallbackResult, Question, Request, Stacked, Typed


class Channel:
    """For one request. What was sent in advance is used first, and the rest is asked for."""

    def __init__(self, request: Request, index: int, answerer: Answerer, limiter: LoopLimiter, screen: Screen) -> None:
        self.index, self.answerer, self.limiter, self.screen = index, answerer, limiter, screen
        self.answers: list[Typed] | None = None if request.answers is None else [*reversed(request.answers)]
        self.stacks: list[Stacked] = [*request.stacks]
        self.seed = 0  # of the last answer
        self.questions, self.asks = [*reversed(request.questions)], dict(request.sites)
        self.asides = request.asides
        self.screens: list[str] = []
        self.sites: list[str] = []
        self.waits_at = ""
        self.feeds, self.values, self.fed = request.feeds, iter(request.feeds.get(0, ())), [0]

    def input(self, prompt: object) -> str:
        limiter = self.limiter
        if limiter.loading:
            limiter.stop("input")
        self.screen.write(str(prompt))
        if limiter.problem:
            raise Stop
        answer: Typed | None = None
        site = self._site()
        is_aside = site in self.asides
        if self.questions and not is_aside and self.asks.setdefault(site, due := self.questions.pop()) != due:
            self._out_of_step()
        if self.answers is None or is_aside:
            answer = self._put(Question("input"), site)
        elif self.answers:
            self.screens.append(self.screen.take())
            self.sites.append(site)
            self.fed.append(0)
            answer = self.answers.pop()
        limiter.answered()
        if answer is None:
            self.waits_at = site
            limiter.stop("input")
        if answer[1] != self.seed and answer[1] in self.feeds:
            self.values = iter(self.feeds[answer[1]])
        text, self.seed = answer
        random.seed(self.seed)
        return text

    def ask(self, question: Question) -> Any:
        if self.limiter.problem:
            raise Stop
        for index, (name, size, seeds, _) in enumerate(self.stacks):
            if self.seed in seeds and question[:3] == ("stack", name, size):
                return self.stacks.pop(index)[-1]
        if question.kind == "feed" and (value := list(itertools.islice(self.values, 1))):
            self.fed[-1] += 1
            return value
        if question.kind != "fallback":
            return self._put(question)
        result = FallbackResult(*self._put(question, self._site()))
        if result.prompted:
            self._out_of_step()
        elif result.depends_on in ("state", "more"):  # the reference may have taken fed values
            self.values = iter(())
        return result

    def _put(self, question: Question, site: str = "") -> Any:
        self.limiter.running = False  # the test's time is not the student's
        try:
            screens, sites, fed = self.take_screens(site)
            return self.answerer(question._replace(screens=screens, request=self.index, sites=sites, fed=fed))
        finally:
            self.limiter.running = True

    def _out_of_step(self) -> None:
        self.answers, self.stacks, self.feeds, self.values = None, [], {}, iter(())

    def take_screens(self, site: str) -> tuple[tuple[str, ...], tuple[str, ...], tuple[int, ...]]:
        taken = (*self.screens, self.screen.take()), (*self.sites, site), (*self.fed,)
        self.screens, self.sites, self.fed = [], [], [0]
        return taken

    def _site(self) -> str:
        """The student's lines that led here. A function that calls itself counts once, so depth makes no difference."""
        lines: dict[int, str] = {}  # by the code's id, as hashing code is slow
        cells = self.limiter.program.cells
        for frame in self.limiter.frames():
            code = frame.f_code
            while id(code) in lines:
                lines.popitem()
            lines[id(code)] = f"{cells[code.co_filename].number}:{frame.f_lineno or 1}"
        return " ".join(lines.values())
