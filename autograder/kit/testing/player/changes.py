"""Lists the changes to a Dialogue that might put one game right."""

import re
from collections.abc import Iterable, Iterator, Mapping

from autograder.kit.testing.player.declarations import Ask
from autograder.kit.testing.player.dialogue import Dialogue, Extra, prompt_of
from autograder.kit.testing.player.play import Play

EXTRA_WORDS = [Extra("{}"), Extra("y"), Extra("n"), Extra(""), Extra("Y"), Extra("yes")]
EXTRA_NUMBERS = [Extra(None), Extra("100"), Extra("1")]


class Changes:
    def __init__(self, game: Play, trouble: int | None, asks: Mapping[str, Ask], is_sample: bool) -> None:
        self.game, self.trouble, self.asks, self.is_sample = game, trouble, asks, is_sample
        # The sites whose question is in doubt, each with its turn.
        self.doubtful = {site: turn for site, turn in game.guesses.items() if trouble is None or turn <= trouble}
        if game.waiting and game.sites[-1] not in game.known.sites:
            self.doubtful[game.sites[-1]] = len(game.answers)

    def each(self, deals: Iterable[int]) -> Iterator[Dialogue]:
        """The likeliest first."""
        for deal in deals:
            yield Dialogue(deal=deal)
        yield from self._as_sites_with_the_same_prompt()
        if self.trouble is None:
            yield from self._other_questions()
            yield from self._other_words()  # a program that checks nothing takes any word, and does the wrong thing
            yield from self._each_site_as(Extra("y"))
        else:
            yield from self._other_words()
            yield from self._extra_questions()
            yield from self._fewer_questions()
            yield from self._other_questions()
            yield from self._extra_questions_with_offered_words(self.trouble)

    def _each_site_as(self, meaning: str | Extra) -> Iterator[Dialogue]:
        for site in self.doubtful:
            yield Dialogue(sites={site: meaning})

    def _as_sites_with_the_same_prompt(self) -> Iterator[Dialogue]:
        known = self.game.known.sites
        prompts = [prompt_of(screen) for screen in self.game.screens]
        for site, turn in self.doubtful.items():
            for other, prompt in zip(self.game.sites, prompts, strict=False):
                if prompt == prompts[turn] and other in known:
                    yield Dialogue(sites={site: known[other]})

    def _other_questions(self) -> Iterator[Dialogue]:
        for site in self.doubtful:
            for question in self.asks:
                yield Dialogue(sites={site: question})

    def _extra_questions(self) -> Iterator[Dialogue]:
        varying = [] if self.is_sample else [ask.name for ask in self.asks.values() if ask.varies]
        meanings: list[str | Extra] = [*EXTRA_WORDS, *varying, *EXTRA_NUMBERS]
        for meaning in meanings:
            yield from self._each_site_as(meaning)
        sites = list(self.doubtful)
        for count in (2, 3):  # in a row, such as both players' names
            for first in range(len(sites) - count + 1):
                yield Dialogue(sites=dict.fromkeys(sites[first : first + count], Extra("{}")))

    def _extra_questions_with_offered_words(self, trouble: int) -> Iterator[Dialogue]:
        for site, turn in self.doubtful.items():
            if turn >= trouble - 2:
                for word in self._offered(turn):
                    yield Dialogue(sites={site: Extra(word)})

    def _fewer_questions(self) -> Iterator[Dialogue]:
        """A question that seems never to come may be left out, or may share its site with another."""
        if not self.is_sample:
            return
        seen = [meaning for site, meaning in self.game.known.sites.items() if site not in self.game.guesses]
        for ask in self.asks.values():
            if not ask.varies and ask.name not in seen:  # one that an earlier sample met is held up by a bug
                yield Dialogue(missing=frozenset([ask.name]))
        asked = {*zip(self.game.sites, map(prompt_of, self.game.screens), strict=False)}
        if len(asked) > len({*self.game.sites}):  # or it would only forget what is known
            yield Dialogue(by_prompt=True)

    def _other_words(self) -> Iterator[Dialogue]:
        """For the two answers before the trouble; with no trouble, for every answer."""
        if not self.is_sample:
            return
        for index, turn in reversed(self.game.turns.items()):
            if self.trouble is None or self.trouble - 2 < turn <= self.trouble:
                step = self.game.steps[index]
                yield from self._other_ways_to_type(self.asks[step.question], step.answer, turn)

    def _other_ways_to_type(self, ask: Ask, answer: str, turn: int) -> Iterator[Dialogue]:
        for form in range(len(ask.forms)):
            yield Dialogue(forms={ask.name: form})
        if answer not in ask.words:
            return
        words = [*ask.words[answer], answer.upper(), answer.lower(), answer.title()]
        if self.trouble is not None:
            words += self._offered(turn - 1)
        for word in words:
            if word not in ask.words:  # or it would mean another answer
                yield Dialogue(words={(ask.name, answer): word})

    def _offered(self, turn: int) -> list[str]:
        """The last words before a question, and before the next: a program that wants some word usually names it."""
        words = []
        for screen in self.game.screens[turn : turn + 2]:
            for word in re.findall(r"\w+", screen[-200:])[-6:]:
                words += [word.lower(), word]
        return list(dict.fromkeys(words))
