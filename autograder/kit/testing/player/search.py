"""Finds out how to play a program: when a game goes wrong, it tries changes to the Dialogue and keeps the best."""

import itertools
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from autograder.kit.testing.player.changes import Changes
from autograder.kit.testing.player.declarations import Answers, Ask, Round
from autograder.kit.testing.player.dialogue import Dialogue
from autograder.kit.testing.player.play import Play
from autograder.kit.testing.runs import CheckFailed

Facts = Callable[[Play], Iterable[object]]
MOST_GAMES = 250  # for one search
MOST_DEAD_ENDS = 3  # trials whose every change is tried in vain
ANSWER_ERRORS = {"ValueError", "LookupError", "AssertionError"}  # what an answer in the wrong place can cause


class Sample(NamedTuple):
    """A short game from which the player learns a program. It must end, and `facts` must all be true of it."""

    rounds: Sequence[Round]
    facts: Facts
    answers: Mapping[str, Answers] = {}  # to the questions that are asked once


class SearchCost(NamedTuple):
    """The search goes on from the cheapest trial. Each term only breaks a tie in those above it.

    So a trial that gets to more questions is worth changing further, though it shows no more facts yet.
    """

    facts: int  # minus the number that were true
    in_trouble: bool
    sites: int  # minus the number reached before the trouble
    steps: int  # minus the number typed before it
    changes: int


class ResultCost(NamedTuple):
    """The search returns the cheapest trial. Each term only breaks a tie in those above it."""

    hides_a_bug: bool
    facts: int  # minus the number that were true, and not by chance
    in_trouble: bool
    changes: int


@dataclass(eq=False)
class Trial:
    """One game, played with some changes to what was known."""

    game: Play
    changes: Dialogue
    truths: list[bool]  # of the facts
    trouble: int | None  # the turn at which it went wrong
    safe_gain: bool = False  # it got further with just other words or another deal, so the search takes it first

    @property
    def facts(self) -> int:
        return sum(self.truths)

    @property
    def all_true(self) -> bool:
        return all(self.truths)

    @property
    def perfect(self) -> bool:
        return self.all_true and self.trouble is None

    @property
    def is_a_lead(self) -> bool:
        """All that is left is to get it to its end."""
        return self.safe_gain and bool(self.truths) and self.all_true

    @property
    def just_crashed(self) -> bool:
        """Did it follow its steps until the program crashed?"""
        return bool(self.game.problem) and not self.game.waiting and self.trouble == len(self.game.answers)

    @property
    def can_improve(self) -> bool:
        """No change helps a game that asks nothing, or one with a crash that no answer can cause."""
        if self.game.problem and self.just_crashed and ANSWER_ERRORS.isdisjoint(self.game.problem.errors):
            return False
        return bool(self.game.answers)

    @property
    def search_cost(self) -> SearchCost:
        end = len(self.game.answers) if self.trouble is None else self.trouble
        return SearchCost(
            facts=-self.facts,
            in_trouble=self.trouble is not None,
            sites=-len({site for site in self.game.sites[: end + 1] if site}),
            steps=-sum(turn <= end for turn in self.game.turns.values()),
            changes=self.changes.size,
        )

    def result_cost(self, first: "Trial") -> ResultCost:
        facts, in_trouble = self.facts, self.trouble is not None
        if not self.all_true:
            if self.changes.deal is not None:
                facts -= 1  # other cards can make one fact true by chance
            if self.changes.missing:
                in_trouble = True  # to leave a question out is an easy way to stay out of it
        return ResultCost(self._hides_a_bug(first), facts=-facts, in_trouble=in_trouble, changes=self.changes.size)

    def _hides_a_bug(self, first: "Trial") -> bool:
        """A change that does not put the whole game right must not give up anything that the unchanged game had.

        Other cards, or a question that is fobbed off, may only steer round the place where the program goes wrong.
        """
        if self.truths and self.all_true:
            return False
        if self.changes.deal is not None and not no_worse(self.truths, first.truths):
            return True
        taken_for = (first.game.known.sites.get(site) for site in self.game.aside_sites if site in self.changes.sites)
        return any(isinstance(each, str) and first.game.taken(each) and not self.game.taken(each) for each in taken_for)

    def gains_safely_on(self, other: "Trial") -> bool:
        """A refused answer leads to more sites too, so those are no sure gain."""
        if self.changes.sites or self.changes.missing or self.changes.by_prompt:
            return False
        if self.facts != other.facts:
            return self.facts > other.facts
        new, old = self.search_cost, other.search_cost
        return new.steps < old.steps and new.sites >= old.sites


@dataclass
class Search:
    """A sample has facts, and any part of the Dialogue may change for it. In other games only new sites may."""

    play: Callable[[Dialogue], Play]  # with these changes to what is known
    asks: Mapping[str, Ask]
    deals: Callable[[], Iterable[int]] = tuple  # those that are still possible
    facts: Facts | None = None
    must_end: bool = False

    def trials(self, first: Play) -> list[Trial]:
        """The first is the game as it went with no change."""
        trials = [self._judge(first, Dialogue())]
        waiting = trials.copy()
        dead_ends_left = MOST_DEAD_ENDS if self.facts else 1
        while waiting and dead_ends_left and not trials[-1].perfect:
            trial = min(waiting, key=lambda each: (not each.safe_gain, each.search_cost))
            waiting.remove(trial)
            new = self._try_changes(trial, trials)
            if not _beats(new, trials, only_facts=trial.trouble is None) and not _any_safe_gain(waiting + new):
                dead_ends_left = 0 if trial.trouble is None or trial.just_crashed else dead_ends_left - 1
            trials += new
            waiting += [*new, trial] if new and new[-1].is_a_lead else new
        return trials

    def _try_changes(self, trial: Trial, earlier: list[Trial]) -> list[Trial]:
        """Plays a game for each change to this trial, until one is perfect or a lead to follow first."""
        if not trial.can_improve:
            return []
        tried = [each.changes for each in earlier]
        new: list[Trial] = []
        for change in Changes(trial.game, trial.trouble, self.asks, self.facts is not None).each(self.deals()):
            if len(tried) >= MOST_GAMES:
                break
            changes = trial.changes | change
            if trial.game.known.includes(change) or changes in tried:
                continue
            tried.append(changes)
            result = self._judge(self.play(changes), changes)
            result.safe_gain = result.gains_safely_on(trial)
            new.append(result)
            if result.perfect or result.is_a_lead:
                break
        return new

    def _judge(self, game: Play, changes: Dialogue) -> Trial:
        facts = truths(self.facts, game) if self.facts else []
        trouble = game.trouble
        if trouble is None and self.must_end and game.waiting:
            trouble = len(game.answers)
        return Trial(game, changes, facts, trouble)


def best_of(trials: Sequence[Trial]) -> Trial:
    return min(trials, key=lambda each: each.result_cost(trials[0]))


def _beats(new: list[Trial], earlier: list[Trial], only_facts: bool) -> bool:
    """Where a game already goes through, to reach more questions is no gain: only a new fact is."""
    record = min(each.search_cost for each in earlier)
    if only_facts:
        return any(each.search_cost.facts < record.facts for each in new)
    return any(each.search_cost < record for each in new)


def _any_safe_gain(trials: list[Trial]) -> bool:
    return any(each.safe_gain for each in trials)


def no_worse(new: list[bool], old: list[bool]) -> bool:
    """Is every fact that was true still true?"""
    return all(now or not before for now, before in itertools.zip_longest(new, old))


def truths(facts: Facts, game: Play) -> list[bool]:
    found = []
    try:
        for fact in facts(game):
            found.append(bool(fact))
    except CheckFailed:  # it never got so far
        found.append(False)
    return found
