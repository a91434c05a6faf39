"""One player for every game. It learns a program from a few short games, and then plays it as each test asks."""

import contextlib
import dataclasses
import functools
import marshal
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from autograder.kit.records.messages import Problem
from autograder.kit.testing.explanations import diagnosed, explained
from autograder.kit.testing.player.declarations import Answers, Ask, Fed, Round, Stacked, Step
from autograder.kit.testing.player.dialogue import Dialogue
from autograder.kit.testing.player.learning import Sample, Search, Trial, truths
from autograder.kit.testing.player.play import Play
from autograder.kit.testing.player.player import Player
from autograder.kit.testing.runs import CheckFailed, FeedbackRow
from autograder.kit.testing.script import BadAnswer
from autograder.kit.testing.session import active_session, once_a_program, recall

EXPECTED = {
    "extra": "no such question as this last one",
    "repeated": "the {} question not to be asked here",
    "moved": "the {} question to come before this last one",
    "missing": "the {} question to be asked",
}


class Scenario(NamedTuple):
    """All that a test settles about one game."""

    steps: list[Step]
    cards: list[Any]  # by round
    exact: str = ""
    deal: Fed | Stacked | None = None

    @property
    def key(self) -> object:
        """Equal only for games that must go alike. The types count, since a BadAnswer equals its text."""
        rest: Any = self.cards, self.exact, self.deal
        try:
            return *self.steps, *(type(step.answer) for step in self.steps), marshal.dumps(rest, 2)
        except ValueError:  # a deal of the test's own, or cards that are not plain data, cannot be compared
            return object()


class Learnt(NamedTuple):
    known: Dialogue
    samples: list[Play]
    lost: bool  # these three are as in a Play
    blind: bool
    blocker: Problem | None


def _listed(cards: list[Any]) -> str:
    return " / ".join(str(each) for each in cards if each)


class Game:
    def __init__(
        self,
        questions: Sequence[Ask],
        samples: Sequence[Sample],
        deals: Sequence[Fed | Stacked] = (),
        describe: Callable[[list[Any]], str] = _listed,
    ) -> None:
        """The first of `deals` is by the rules, and the others are ways in which a program may deal instead."""
        self.asks = {ask.name: ask for ask in questions}
        self.samples, self.deals, self.describe = samples, deals, describe

    def play(self, *rounds: Round, exact: str = "", deal: Fed | Stacked | None = None, **once: Answers) -> Play:
        """Plays these rounds. `exact` names a question whose answers are typed just as given."""
        return next(self._play_all([self._scenario(rounds, once)._replace(exact=exact, deal=deal)]))

    def play_each(self, games: Iterable[Sequence[Round]], exact: str = "") -> Iterator[Play]:
        """As `play` on each in turn, with fewer messages."""
        return self._play_all([self._scenario(rounds, {})._replace(exact=exact) for rounds in games])

    def samples_played(self) -> list[Play]:
        """The sample games, as the program played them."""
        return self._learn().samples

    def expect_refused(
        self,
        question: str,
        *bad: str,
        rounds: Sequence[Round] = (),
        number: int = -1,
        facts: Callable[[str], object] = lambda screen: None,
        hint: str = "",
        **once: Answers,
    ) -> None:
        """Typed before that question's good answer, each bad one gets the question again and changes no later facts.

        The game is compared with itself, so its wording and its other mistakes make no difference.
        """
        scenario = self._scenario(rounds or self.samples[0].rounds, once)
        index = [n for n, step in enumerate(scenario.steps) if step.question == question][number]
        before, (step, *later) = scenario.steps[:index], scenario.steps[index:]

        def with_bad(answers: list[str]) -> Scenario:
            bad_steps = [step._replace(answer=BadAnswer(answer)) for answer in answers]
            return scenario._replace(steps=[*before, *bad_steps, step, *later])

        each_alone = [[answer] for answer in bad]
        all_twice = [answer for answer in bad for _ in range(2)]
        tries = [*each_alone, all_twice]
        games = self._play_all([scenario, *map(with_bad, tries)])
        clean = next(games)
        turn = clean.turn(question, number)
        if index not in clean.turns:
            clean.fail(("Expected", EXPECTED["missing"].format(question)))
        if ("refused", question, turn) in clean.departures:
            clean.stop(("Expected", f"«{clean.answers[turn - 1]}» to be taken"))

        def outcome(game: Play) -> object:
            turn = game.turn(question, number)
            return [facts(screen) for screen in game.screens[turn:]], game.problem and game.problem.kind

        for bad_answers, game in zip(tries, games, strict=True):
            if index + len(bad_answers) not in game.turns or outcome(game) != outcome(clean):
                what = f"«{bad_answers[0]}»" if len(bad_answers) == 1 else "every bad answer in a row"
                wanted = f"It should refuse {what}, ask again, and then carry on as if that had not been typed."
                game.fail(("Expected", wanted), hint=hint)

    def expect_questions(self, hint: str = "") -> None:
        """The one test that fails a program for an extra, missing, moved or repeated question."""
        learnt = self._learn()
        for game in learnt.samples:
            for kind, question, turn in game.departures:
                if kind in EXPECTED and not (question and self.asks[question].varies):
                    game.fail(("Expected", EXPECTED[kind].format(question)), hint=hint, upto=turn)
            for question in (name for name in self.asks if name in game.known.missing):
                game.fail(("Expected", EXPECTED["missing"].format(question)), hint=hint)
        if learnt.lost or not any(game.finished or game.round for game in learnt.samples):
            self.play(*self.samples[0].rounds).stop(("Expected", "a whole round, with all its questions"), hint=hint)

    def expect_words(self, question: str, hint: str = "") -> None:
        """The one test that fails a program for wanting other words at this question."""
        for game in self._learn().samples:
            for index, turn in game.turns.items():
                step, typed = game.steps[index], game.answers[turn - 1]
                if step.question == question and typed != step.answer:
                    wanted = f"«{step.answer}» to work here. The test had to type «{typed}» in its place."
                    game.fail(("Expected", wanted), hint=hint, upto=turn)

    def expect_no_crash(self) -> None:
        """The one test that fails a program for a `print` that raises, or for a crash that no game gets past."""
        first = self._learn().samples[0]
        if not (first.round or first.finished):
            first.must_not_crash()
        for game in self._learn().samples:
            self._fail_on_print_errors(game, forgiven=set())

    def _fail_on_print_errors(self, game: Play, forgiven: set[object]) -> None:
        for error in (error for error in game.print_errors if error.place not in forgiven):
            hint = "This line stops your game. The test went on past it, to judge the rest."
            raise CheckFailed([*game.setting, *explained(error), ("Hint", hint)], error.place, diagnosed(error).symptom)

    def _scenario(self, rounds: Sequence[Round], once: dict[str, Answers]) -> Scenario:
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
        player = Player(self.asks, deal, scenario.cards, Play(scenario.steps, self.asks, known), scenario.exact)
        if active_session().send_ahead:
            player.send_ahead()
        return player

    def _run(self, scenario: Scenario, known: Dialogue) -> Play:
        active_session().run(player := self._player(scenario, known))
        return player.game

    def _run_all(self, scenarios: list[Scenario], known: Dialogue) -> Iterator[Play]:
        """An earlier check's game is taken over only once, as a test that plays it twice may look for a difference."""
        session = active_session()
        keys = [(self, session.variant, scenario.key) for scenario in scenarios]
        ready = {n: session.played_before.pop(key) for n, key in enumerate(keys) if key in session.played_before}
        new = [n for n in range(len(scenarios)) if n not in ready]
        if session.send_ahead and len(new) > 1:
            ready.update(zip(new, session.run_batch([self._player(scenarios[n], known) for n in new]), strict=False))
        for n, key in enumerate(keys):
            game = session.played[key] = ready.get(n) or self._run(scenarios[n], known)
            yield game

    def _search(self, scenario: Scenario, known: Dialogue, first: Play, **options: Any) -> Trial:
        with _held_against_nobody():
            return Search(lambda changes: self._run(scenario, known | changes), self.asks, **options).best(first)

    def _possible_deals(self, known: Dialogue, played: list[Play], memory: dict[object, bool]) -> list[int]:
        """Those with which the samples so far go no worse."""

        def fits(deal: int, number: int) -> bool:
            rounds, facts, once = self.samples[number]
            other = self._run(self._scenario(rounds, {**once}), known | Dialogue(deal=deal))
            return sum(truths(facts, other)) >= sum(truths(facts, played[number]))

        return [
            deal
            for deal in range(len(self.deals))
            if all(recall(memory, (deal, n), functools.partial(fits, deal, n)) for n in range(len(played)))
        ]

    def _play_all(self, scenarios: list[Scenario]) -> Iterator[Play]:
        known, samples, lost, blind, blocker = self._learn()
        for scenario, game in zip(scenarios, self._run_all(scenarios, known), strict=True):
            if game.trouble is not None and game.guesses and not lost:
                best = self._search(scenario, known, game)
                game = best.game if best.trouble is None else game
            game.lost, game.blind, game.blocker = lost, blind, blocker
            game.setting = self._setting(scenario, game)
            if not game.answers:
                game.must_not_crash()
            self._fail_on_print_errors(game, {error.place for sample in samples for error in sample.print_errors})
            yield game

    def _setting(self, scenario: Scenario, game: Play) -> list[FeedbackRow]:
        return [("Cards", self.describe(scenario.cards[: game.round + 1][-4:]))]

    @once_a_program
    def _learn(self) -> Learnt:
        known = Dialogue()
        games: list[Play] = []
        fits: dict[object, bool] = {}
        followed = seen = False
        for rounds, facts, once in self.samples:
            scenario = self._scenario(rounds, {**once})
            first = self._run(scenario, known)
            if not first.answers:
                first.must_not_crash()
            endless = any(game.finished and game.waiting for game in games)  # one vain search for its end is enough
            deals = functools.partial(self._possible_deals, known, games, fits)
            best = self._search(scenario, known, first, deals=deals, facts=facts, must_end=not endless)
            games.append(game := best.game)
            game.setting = self._setting(scenario, game)
            # A guess that led to a refusal may be wrong, so it is not kept.
            refusals = [each.turn for each in game.departures if each.kind == "refused" and not game.finished]
            unsure = {site for site, turn in game.guesses.items() if refusals and turn >= refusals[0] - 1}
            sure = {site: meaning for site, meaning in game.known.sites.items() if site not in unsure}
            known = dataclasses.replace(game.known, sites=sure)
            seen |= best.facts > 0
            followed |= best.trouble is None or (game.finished and best.facts > 0)
            if game.problem and not (followed or game.waiting):
                break  # the other samples would crash too
        first, crash = games[0], games[0].problem
        first.lost = not followed and first.waiting
        raised = crash and crash.kind == "raised" and "NotImplementedError" not in crash.errors
        blocker = crash if raised and not (first.round or first.finished) else None
        return Learnt(known, games, first.lost, first.lost and not seen, blocker)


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
