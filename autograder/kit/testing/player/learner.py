"""Learns a program from the game's samples: its dialogue, its way of dealing, and what stands in the player's way."""

import contextlib
import dataclasses
import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from autograder.kit.records.messages import Problem
from autograder.kit.testing.player.dialogue import Dialogue, Extra
from autograder.kit.testing.player.past_searches import PastSearch
from autograder.kit.testing.player.play import Play
from autograder.kit.testing.player.scenarios import Runner, Scenario
from autograder.kit.testing.player.search import Facts, Sample, Search, Trial, best_of, no_worse, truths
from autograder.kit.testing.runs import FeedbackRow
from autograder.kit.testing.session import RANDOM_FUNCTIONS, active_session, once_a_program, recall

NONSENSE = ["?!"] * 3  # no question of any game takes it
UNSTACKED = "The game does not play with the cards that the test gives it, so a person will judge this."


class Learnt(NamedTuple):
    known: Dialogue
    samples: list[Play]
    facts: int  # how many of theirs were true
    followed: bool  # some sample was played to its end
    lost: bool  # these four are as in a Play
    blind: bool
    blocker: Problem | None
    unstacked: Sequence[FeedbackRow] = ()


class Learner:
    def __init__(self, runner: Runner, samples: Sequence[Sample], took_cards: Callable[[Play], bool]) -> None:
        self.runner, self.samples, self.took_cards = runner, samples, took_cards

    @once_a_program
    def learn(self) -> Learnt:
        learnt = self._learn_from(self.samples, other_deals=True)
        if learnt.known.deal:  # other cards may only steer one sample round a bug, so all of them must bear it out
            learnt = max(self._learn_from(self.samples, other_deals=False), learnt, key=lambda each: each.facts)
        if not self._has_own_cards(learnt.samples[0]):
            return learnt
        # With other cards than the test's, a fact is true only by chance, and must teach nothing.
        samples = [sample._replace(facts=_no_facts) for sample in self.samples]
        learnt = self._learn_from(samples, other_deals=False)
        return learnt._replace(unstacked=[("Problem", UNSTACKED), ("Dialogue", learnt.samples[0].dialogue())])

    def search(
        self,
        scenario: Scenario,
        known: Dialogue,
        first: Play,
        deals: Callable[[], Iterable[int]] = tuple,
        facts: Facts | None = None,
        must_end: bool = False,
    ) -> Trial:
        """The best way to play a game that first went so. The options are a Search's."""
        run, past_searches = functools.partial(self.runner.run, scenario), active_session().past_searches
        key = self, scenario.key, repr(known), first.transcript, deals is tuple, facts, must_end

        def trials_from(known: Dialogue, first: Play) -> list[Trial]:
            return Search(lambda changes: run(known | changes), self.runner.asks, deals, facts, must_end).trials(first)

        with _held_against_nobody():
            past: PastSearch | None = past_searches.get(key)
            if past and (best := past.best_again(first if past.known == known else run(past.known), run)):
                return best
            trials = trials_from(known, first)
            if sites := self._sites_that_ask_again(scenario, best_of(trials)):
                known |= Dialogue(sites=sites)
                trials = trials_from(known, run(known))
        past_searches[key] = PastSearch(known, trials)
        return best_of(trials)

    def _learn_from(self, samples: Sequence[Sample], other_deals: bool) -> Learnt:
        known = Dialogue()
        games: list[Play] = []
        fits: dict[object, bool] = {}
        followed, seen = False, 0
        for rounds, facts, once in samples:
            scenario = self.runner.scenario(rounds, once)._replace(is_sample=True)
            first = self.runner.run(scenario, known)
            endless = any(game.finished and game.waiting for game in games)  # one vain search for its end is enough
            deals = functools.partial(self._possible_deals, known, games, fits) if other_deals else tuple
            best = self.search(scenario, known, first, deals=deals, facts=facts, must_end=not endless)
            games.append(game := best.game)
            game.setting = self.runner.setting(scenario, game)
            known = _sure_of(game)
            seen += best.facts
            followed |= best.trouble is None or (game.finished and best.facts > 0)
            if game.problem and not (followed or game.waiting):
                break  # the other samples would crash too
            if other_deals and len(games) == 1 and self._has_own_cards(game):
                break
        first = games[0]
        first.lost = not followed and first.waiting
        return Learnt(known, games, seen, followed, first.lost, first.lost and not seen, _blocker(first))

    def _has_own_cards(self, first: Play) -> bool:
        """Did it get through the first sample without the test's cards? One that deals none yet does not use chance."""
        if not self.runner.deals or not first.answers or self.took_cards(first):
            return False
        rounds, _, once = self.samples[0]
        scenario = self.runner.scenario(rounds, once)._replace(watch=(*sorted(RANDOM_FUNCTIONS),))
        return bool((first.round or first.finished) and self.runner.run(scenario, first.known).used & RANDOM_FUNCTIONS)

    def _sites_that_ask_again(self, scenario: Scenario, trial: Trial) -> dict[str, str | Extra]:
        """Where a program wrongly refuses a good answer, its second asking can pass for an extra question.

        It is none if nonsense at the question before it leads there too, and is refused there again.
        """
        game, found = trial.game, dict[str, str | Extra]()
        for index, turn in game.turns.items():
            site = game.sites[turn]
            if site in found or site not in trial.changes.sites or site not in game.aside_sites:
                continue
            question = scenario.steps[index].question
            following = {game.sites[game.turns[step]] for step in game.good_steps[question] if step in game.turns}
            if trial.truths and trial.all_true and following == {site}:
                continue  # it comes after every answer, and all goes right
            others = {other: meaning for other, meaning in game.known.sites.items() if other != site}
            probe = self.runner.run(scenario.with_bad(index, NONSENSE), dataclasses.replace(game.known, sites=others))
            if index + len(NONSENSE) in probe.turns and probe.sites[probe.turns[index]] == site:
                found[site] = question
        return found

    def _possible_deals(self, known: Dialogue, played: list[Play], memory: dict[object, bool]) -> list[int]:
        """Those with which the samples so far go no worse."""

        def fits(deal: int, number: int) -> bool:
            rounds, facts, once = self.samples[number]
            other = self.runner.run(self.runner.scenario(rounds, once), known | Dialogue(deal=deal))
            return no_worse(truths(facts, other), truths(facts, played[number]))

        return [
            deal
            for deal in range(len(self.runner.deals))
            if all(recall(memory, (deal, n), functools.partial(fits, deal, n)) for n in range(len(played)))
        ]


def _no_facts(game: Play) -> list[bool]:
    return []


def _sure_of(game: Play) -> Dialogue:
    """A guess that led to a refusal may be wrong, so it is not kept."""
    refusals = [each.turn for each in game.departures if each.kind == "refused" and not game.finished]
    unsure = {site for site, turn in game.guesses.items() if refusals and turn >= refusals[0] - 1}
    sure = {site: meaning for site, meaning in game.known.sites.items() if site not in unsure}
    return dataclasses.replace(game.known, sites=sure)


def _blocker(first: Play) -> Problem | None:
    """An error that the first round does not get past."""
    raised = first.crashed and first.problem and first.problem.kind == "raised"
    return first.problem if raised and not (first.round or first.finished) else None


@contextlib.contextmanager
def _held_against_nobody() -> Iterator[None]:
    """A loop that spins on one of the player's guesses is not the student's fault."""
    caught = active_session().student.caught
    before = dict(caught)
    try:
        yield
    finally:
        caught.clear()
        caught.update(before)
