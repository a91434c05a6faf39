"""Finds out how to play a program: it tries other readings of a game that went wrong, and keeps the best."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from autograder.kit.testing.player.declarations import Ask
from autograder.kit.testing.player.play import Play, Reading
from autograder.kit.testing.player.player import Extra, prompt_of
from autograder.kit.testing.runs import CheckFailed

Facts = Callable[[Play], Iterable[object]]
DEFAULTS: Reading = {("deal",): 0}
MOST_GAMES = 250  # for one search
PATIENCE = 3  # readings in a row whose every change is tried in vain
EXTRA_WORDS, EXTRA_NUMBERS = ["{}", "y", "n", "", "Y", "yes"], [None, "100", "1"]
ANSWER_ERRORS = {"ValueError", "LookupError", "AssertionError"}  # what an answer in the wrong place can cause


class Trial(NamedTuple):
    game: Play
    changes: Reading
    facts: int  # how many were true
    all_true: bool
    trouble: int | None
    mild: bool = False  # it got further with just another word or deal

    @property
    def worth(self) -> tuple[int, bool, int]:
        leaves_out = any(key[0] == "missing" for key in self.changes)  # which is an easy way to stay out of trouble
        luck = ("deal",) in self.changes and not self.all_true  # other cards can make one fact true by chance
        return self.facts - luck, self.trouble is None and (self.all_true or not leaves_out), -len(self.changes)

    @property
    def promise(self) -> tuple[int, ...]:
        """A reading that gets to more questions is worth changing further, though it shows no more facts yet."""
        end = len(self.game.answers) if self.trouble is None else self.trouble
        steps = sum(turn <= end for turn in self.game.turns.values())
        return self.facts, self.trouble is None, len({*self.game.sites[: end + 1]} - {""}), steps, -len(self.changes)

    def gains_on(self, other: "Trial") -> bool:
        """A refused answer leads to more questions too, so those are no sure gain."""
        (facts, _, sites, steps, _), (old_facts, _, old_sites, old_steps, _) = self.promise, other.promise
        return facts > old_facts or (facts == old_facts and steps > old_steps and sites <= old_sites)


class Search(NamedTuple):
    """A sample has facts, and any part of the reading may change for it. In other games only new sites may."""

    play: Callable[[Reading], Play]  # with these changes to what is known
    asks: Mapping[str, Ask]
    deals: Callable[[], Iterable[int]] = tuple  # those that are still possible
    facts: Facts | None = None
    must_end: bool = False

    def best(self, first: Play) -> Trial:
        start = self._judge(first, {})
        trials, waiting, seen, patience = [start], [start], {frozenset[object]()}, PATIENCE if self.facts else 1
        while waiting and patience and not any(each.all_true and each.trouble is None for each in trials):
            waiting.remove(trial := max(waiting, key=lambda each: (each.mild, each.promise)))
            # Where the game already goes through, to reach more questions is no gain: only a new fact is.
            depth = 1 if trial.trouble is None else None
            record = max(each.promise[:depth] for each in trials)
            for change in self._changes(trial):
                changes = trial.changes | change
                nothing_new = change.items() <= (DEFAULTS | trial.game.reading).items()
                if nothing_new or frozenset(changes.items()) in seen or len(trials) >= MOST_GAMES:
                    continue
                seen.add(frozenset(changes.items()))
                trials.append(new := self._judge(self.play(changes), changes))
                mild = new.gains_on(trial) and all(key[0] in ("word", "form", "deal") for key in changes)
                waiting.append(new._replace(mild=mild))
                if new.all_true and new.trouble is None:
                    break
            if max(each.promise[:depth] for each in trials) == record and not any(each.mild for each in waiting):
                patience = 0 if trial.trouble is None or self._just_crashes(trial) else patience - 1
        return max(trials, key=lambda each: each.worth)

    def _judge(self, game: Play, changes: Reading) -> Trial:
        facts = truths(self.facts, game) if self.facts else []
        trouble = len(game.answers) if game.trouble is None and self.must_end and game.waiting else game.trouble
        return Trial(game, changes, sum(facts), all(facts), trouble)

    def _just_crashes(self, trial: Trial) -> bool:
        return bool(trial.game.problem and not trial.game.waiting and trial.trouble == len(trial.game.answers))

    def _changes(self, trial: Trial) -> Iterator[Reading]:
        """The likeliest first."""
        game, trouble = trial.game, trial.trouble
        crash = game.problem if self._just_crashes(trial) else None
        if not game.answers or (crash and not ANSWER_ERRORS & {*crash.errors}):
            return
        sites = {("site", site): turn for site, turn in game.guesses.items() if trouble is None or turn <= trouble}
        if game.waiting and ("site", game.sites[-1]) not in game.reading:
            sites["site", game.sites[-1]] = len(game.answers)
        yield from ({("deal",): number} for number in self.deals())
        prompts = [*map(prompt_of, game.screens)]
        for site, turn in sites.items():  # as another site with the same prompt
            alike = (
                ("site", other) for other, prompt in zip(game.sites, prompts, strict=False) if prompt == prompts[turn]
            )
            yield from ({site: game.reading[other]} for other in alike if other in game.reading)
        if trouble is not None:
            yield from self._other_words(game, trouble)
            varying = [ask.name for ask in self.asks.values() if ask.varies and not self.facts]
            meanings = [*map(Extra, EXTRA_WORDS), *varying, *map(Extra, EXTRA_NUMBERS)]
            yield from ({site: meaning} for meaning in meanings for site in sites)
            for count in (2, 3):  # such as both players' names
                yield from (dict.fromkeys([*sites][n : n + count], Extra("{}")) for n in range(len(sites) - count + 1))
            if self.facts:
                yield from ({("missing", ask.name): True} for ask in self.asks.values() if not ask.varies)
                yield {("prompts",): True}
        yield from ({site: name} for site in sites for name in self.asks)
        if trouble is None:  # a program that checks nothing takes any word, and then does the wrong thing
            yield from self._other_words(game, None)
            yield from ({site: Extra("y")} for site in sites)
        else:
            latest = [(site, turn) for site, turn in sites.items() if turn >= trouble - 2]
            yield from ({site: Extra(word)} for site, turn in latest for word in _offered(game, turn))

    def _other_words(self, game: Play, trouble: int | None) -> Iterator[Reading]:
        """For the answers just before the trouble."""
        for index, turn in reversed(game.turns.items()):
            _, question, answer = game.steps[index]
            if self.facts and (trouble is None or trouble - 2 < turn <= trouble):
                ask = self.asks[question]
                yield from ({("form", question): number} for number in range(len(ask.forms)))
                if answer in ask.words:
                    offered = () if trouble is None else _offered(game, turn - 1)
                    words = [*ask.words[answer], answer.upper(), answer.lower(), answer.title(), *offered]
                    yield from ({("word", question, answer): word} for word in words if word not in ask.words)


def truths(facts: Facts, game: Play) -> list[bool]:
    found: list[bool] = []
    try:
        found.extend(map(bool, facts(game)))
    except CheckFailed:  # it never got so far
        found.append(False)
    return found


def _offered(game: Play, turn: int) -> list[str]:
    """The last words before a question, and before the next: a program that wants some word usually names it."""
    words = [re.findall(r"\w+", screen[-200:])[-6:] for screen in game.screens[turn : turn + 2]]
    return [*dict.fromkeys(form for found in words for word in found for form in (word.lower(), word))]
