"""Turns a test's rounds into steps, and has the Player play them with what is known of the program."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from numbers import Number
from types import NoneType
from typing import Any, NamedTuple

from autograder.kit.testing.player.declarations import Answers, Ask, Fed, Round, Stacked, Step
from autograder.kit.testing.player.dialogue import Dialogue
from autograder.kit.testing.player.play import Play
from autograder.kit.testing.player.player import Player
from autograder.kit.testing.runs import FeedbackRow
from autograder.kit.testing.script import BadAnswer
from autograder.kit.testing.session import active_session

UNCHANGING = (str, NoneType, Number)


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
        kinds = (type(step.answer) for step in self.steps)
        return *self.steps, *kinds, _frozen(self.cards), self.exact, _frozen(self.deal), self.watch


def _frozen(value: Any) -> object:
    """Hashable. Anything but plain data, such as the function in a test's own deal, equals nothing."""
    if isinstance(value, list | tuple):
        return type(value), *map(_frozen, value)
    if isinstance(value, dict):
        return dict, *map(_frozen, value.items())
    return (type(value), value) if isinstance(value, UNCHANGING) else object()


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
        if (session := active_session()).send_ahead:
            player.send_ahead(with_stacks=session.quick)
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
        if session.quick and len(new) > 1:
            ready.update(zip(new, session.run_batch([self._player(scenarios[n], known) for n in new]), strict=False))
        for n, key in enumerate(keys):
            game = session.played[key] = ready.get(n) or self.run(scenarios[n], known)
            yield game

    def setting(self, scenario: Scenario, game: Play) -> list[FeedbackRow]:
        return [("Cards", self.describe(scenario.cards[: game.round + 1][-4:]))]
