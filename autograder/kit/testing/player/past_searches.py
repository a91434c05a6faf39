"""Spares a second search of a game that goes just the same with other functions from the reference."""

import dataclasses
from collections.abc import Callable, Sequence
from typing import NamedTuple

from autograder.kit.testing.player.dialogue import Dialogue
from autograder.kit.testing.player.play import Play
from autograder.kit.testing.player.search import Trial, best_of


class PastSearch(NamedTuple):
    """Its first game went as the present one did."""

    known: Dialogue  # that the trials' changes were made to
    trials: Sequence[Trial]

    def best_again(self, first: Play, play: Callable[[Dialogue], Play]) -> Trial | None:
        """None unless the trials that decided it go as they did: the best, the furthest, and one of each crash."""
        best, furthest = best_of(self.trials), min(self.trials, key=lambda each: each.search_cost)
        crashes = {each.game.problem: each for each in self.trials if not each.game.waiting and each.game.problem}
        games = {self.trials[0]: first}
        for trial in (best, furthest, *crashes.values()):
            if trial not in games:
                games[trial] = play(self.known | trial.changes)
            if games[trial].transcript != trial.game.transcript:
                return None
        return dataclasses.replace(best, game=games[best])
