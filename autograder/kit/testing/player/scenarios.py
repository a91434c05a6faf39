"""Turns a test's rounds into steps, and has the Player play them with what is known of the program."""

import marshal
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from autograder.kit.testing.player.declarations import Answers, Ask, Fed, Round, Stacked, Step
from autograder.kit.testing.player.dialogue import Dialogue
from autograder.kit.testing.player.play import Play
from autograder.kit.testing.player.player import Player
from autograder.kit.testing.runs import FeedbackRow
from autograder.kit.testing.script import BadAnswer
from autograder.kit.testing.session import active_session


class Scenario(NamedTuple):
    """All that a test settles about one game."""

    steps: list[Step]
    cards: list[Any]  # by round
    exact: str = ""
    deal: Fed | Stacked | None = None
    watch: tuple[str, ...] = ()  # functions whose calls are noted
    is_sample: bool = False

    def with_bad(self, index: int, answers: Iterable[str]) -> "Scenario":
        """With these typed before that step's good answer."""
        bad = [self.steps[index]._replace(answer=BadAnswer(answer)) for answer in answers]
        return self._replace(steps=[*self.steps[:index], *bad, *self.steps[index:]])

    @property
    def key(self) -> object:
        """Equal only for games that must go alike. The types count, since a BadAnswer equals its text."""
        rest: Any = self.cards, self.exact, self.deal, self.watch
        try:
            return *self.steps, *(type(step.answer) for step in self.steps), marshal.dumps(rest, 2)
        except ValueError:  # a deal of the test's own, or cards that are not plain data, cannot be compared
            return object()


class Runner:
    def __init__(
        self, asks: Mapping[str, Ask], deals: Sequence[Fed | Stacked], describe: Callable[[list[Any]], str]
    ) -> None:
        self.asks, self.deals, self.describe = asks, deals, describe

    def scenario(self, rounds: Sequence[Round], once: Mapping[str, Answers]) -> Scenario:
        steps: list[Step] = []
        for number, round_ in enumerate(rounds or [Round()]):
            given = {**round_.answers, **once}
            if unknown := {*given, *dict(round_.in_order)} - self.asks.keys():
                raise ValueError(f"this game has no question called {min(unknown)!r}")
            for ask in (ask for ask in self.asks.values() if not (ask.once and number)):
                usual = ask.last if ask.last is not None and number >= len(rounds) - 1 else ask.answer
                answers = given.get(ask.name, [] if usual is None or ask.varies else usual)
                if ask.varies and round_.in_order and not any(self.asks[s.question].varies for s in steps[-1:]):
                    steps += [Step(number, *pair) for pair in round_.in_order]
                steps += [Step(number, ask.name, each) for each in ([answers] if isinstance(answers, str) else answers)]
        return Scenario(steps, [round_.cards for round_ in rounds or [Round()]])

    def _player(self, scenario: Scenario, known: Dialogue) -> Player:
        deal = scenario.deal or (self.deals[known.deal or 0] if self.deals else None)
        game = Play(scenario.steps, self.asks, known)
        player = Player(self.asks, deal, scenario.cards, game, scenario.exact, scenario.watch, scenario.is_sample)
        if active_session().send_ahead:
            player.send_ahead()
        return player

    def run(self, scenario: Scenario, known: Dialogue) -> Play:
        active_session().run(player := self._player(scenario, known))
        return player.game

    def run_all(self, scenarios: list[Scenario], known: Dialogue) -> Iterator[Play]:
        """An earlier check's game is taken over only once, as a test that plays it twice may look for a difference."""
        session = active_session()
        keys = [(self, session.variant, scenario.key) for scenario in scenarios]
        ready = {n: session.played_before.pop(key) for n, key in enumerate(keys) if key in session.played_before}
        new = [n for n in range(len(scenarios)) if n not in ready]
        if session.send_ahead and len(new) > 1:
            ready.update(zip(new, session.run_batch([self._player(scenarios[n], known) for n in new]), strict=False))
        for n, key in enumerate(keys):
            game = session.played[key] = ready.get(n) or self.run(scenarios[n], known)
            yield game

    def setting(self, scenario: Scenario, game: Play) -> list[FeedbackRow]:
        return [("Cards", self.describe(scenario.cards[: game.round + 1][-4:]))]
