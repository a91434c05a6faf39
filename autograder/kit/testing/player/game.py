"""The verbs that test a game. Each plays the program as it was learnt from the game's samples."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from autograder.kit.testing.explanations import diagnosed, explained
from autograder.kit.testing.player.declarations import Answers, Ask, Fed, Round, Stacked
from autograder.kit.testing.player.learner import Learner, Learnt
from autograder.kit.testing.player.play import Play
from autograder.kit.testing.player.scenarios import Runner, Scenario
from autograder.kit.testing.player.search import Sample
from autograder.kit.testing.runs import CheckFailed, Unreached, fail

EXPECTED = {
    "extra": "no such question as this last one",
    "repeated": "the {} question not to be asked here",
    "moved": "the {} question to come before this last one",
    "missing": "the {} question to be asked",
}


def _listed(cards: list[Any]) -> str:
    return " / ".join(str(each) for each in cards if each)


class Game:
    def __init__(
        self,
        questions: Sequence[Ask],
        samples: Sequence[Sample],
        deals: Sequence[Fed | Stacked] = (),
        describe: Callable[[list[Any]], str] = _listed,
        took_cards: Callable[[Play], bool] = lambda game: bool(game.dealt),
    ) -> None:
        """The first of `deals` is by the rules, and the others are ways in which a program may deal instead.

        `took_cards` says whether the first sample was played with the test's cards.
        """
        self.asks = {ask.name: ask for ask in questions}
        self.samples, self.runner = samples, Runner(self.asks, deals, describe)
        self.learner = Learner(self.runner, samples, took_cards)

    def play(self, *rounds: Round, exact: str = "", deal: Fed | Stacked | None = None, **once: Answers) -> Play:
        """Plays these rounds. `exact` names a question whose answers are typed just as given."""
        return next(self._play_all([self.runner.scenario(rounds, once)._replace(exact=exact, deal=deal)]))

    def play_each(self, games: Iterable[Sequence[Round]], exact: str = "") -> Iterator[Play]:
        """As `play` on each in turn, with fewer messages."""
        return self._play_all([self.runner.scenario(rounds, {})._replace(exact=exact) for rounds in games])

    def samples_played(self) -> list[Play]:
        """The sample games, as the program played them."""
        return self._learn().samples

    def need_cards(self) -> None:
        """Leaves the check to a person if the program has cards of its own, with which it could pass only by luck."""
        if unstacked := self._learn().unstacked:
            raise Unreached([*unstacked])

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
        scenario = self.runner.scenario(rounds or self.samples[0].rounds, once)
        index = [n for n, step in enumerate(scenario.steps) if step.question == question][number]
        each_alone = [[answer] for answer in bad]
        all_twice = [answer for answer in bad for _ in range(2)]
        tries = [*each_alone, all_twice]
        games = self._play_all([scenario, *(scenario.with_bad(index, answers) for answers in tries)])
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
                game.unstacked = ()  # whatever its cards, it had the same ones both times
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
        first = self.learner.learn().samples[0]
        if not (first.round or first.finished):
            first.must_not_crash()
        for game in self._learn().samples:
            self._fail_on_print_errors(game, forgiven=set())

    def expect_functions_used(self, *functions: str, least: int, hint: str = "") -> None:
        """The one test that fails a program for calling fewer of these functions, as it plays the samples."""
        games, unused = list[Play](), [*functions]
        for rounds, _, once in self.samples:
            games += self._play_all([self.runner.scenario(rounds, once)._replace(watch=functions)])
            unused = [name for name in unused if name not in games[-1].used]
            if len(functions) - len(unused) >= least:
                return
        lines = ("It never called", ", ".join(unused)), ("Expected", f"at least {least} of your functions to be used")
        if any(game.round or game.finished for game in games):  # whatever its cards were
            fail(*lines, hint=hint)
        games[0].stop(*lines, hint=hint)

    def _fail_on_print_errors(self, game: Play, forgiven: set[object]) -> None:
        for error in (error for error in game.print_errors if error.place not in forgiven):
            hint = "This line stops your game. The test went on past it, to judge the rest."
            raise CheckFailed([*game.setting, *explained(error), ("Hint", hint)], error.place, diagnosed(error).symptom)

    def _play_all(self, scenarios: list[Scenario]) -> Iterator[Play]:
        known, samples, _, followed, lost, blind, blocker, unstacked = self._learn()
        for scenario, game in zip(scenarios, self.runner.run_all(scenarios, known), strict=True):
            # If it always stops short, only answers in the wrong places could seem to take it further.
            if game.trouble is not None and game.guesses and not lost and (followed or game.waiting):
                best = self.learner.search(scenario, known, game)
                game = best.game if best.trouble is None or not best.changes.size else game
            game.lost, game.blind, game.blocker = lost, blind, blocker
            game.always_stops_short = all(sample.stops_short for sample in samples)
            game.unstacked = () if scenario.deal else unstacked  # a test with a deal of its own is about the dealing
            game.setting = self.runner.setting(scenario, game)
            if not game.answers:
                game.must_not_crash()
            self._fail_on_print_errors(game, {error.place for sample in samples for error in sample.print_errors})
            yield game

    def _learn(self) -> Learnt:
        """A program that stops before its first question ends every check here."""
        learnt = self.learner.learn()
        if not (first := learnt.samples[0]).answers:
            try:
                first.must_not_crash()
            except CheckFailed as failure:
                if learnt.blocker:
                    raise Unreached(failure.lines, failure.place, failure.symptom) from None
                raise
        return learnt
