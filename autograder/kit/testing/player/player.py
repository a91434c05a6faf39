"""Plays one game, answering each question by what it is."""

import itertools
from collections.abc import Iterator, Mapping
from typing import Any

from autograder.kit.records.messages import Request
from autograder.kit.testing.player.declarations import Ask, Fed, Stacked, Step
from autograder.kit.testing.player.dialogue import Extra, prompt_of
from autograder.kit.testing.player.play import Departure, Play
from autograder.kit.testing.runs import Run
from autograder.kit.testing.script import MOST_FED_AHEAD, BadAnswer, Script, good_ones, seeded

MOST_ASIDES = 24  # answers in a row that are no step of the test's
MOST_ALIKE = 7  # of those in a sample, with the very same screen: it is too short to need them, so they are refusals


class Player(Script):
    def __init__(
        self,
        asks: Mapping[str, Ask],
        deal: Fed | Stacked | None,
        cards: list[Any],
        game: Play,
        exact: str = "",
        watch: tuple[str, ...] = (),
        is_sample: bool = False,
    ) -> None:
        """Answers to the question `exact` are typed as they are, whatever words the program is known to want."""
        self.asks, self.deal, self.cards, self.game, self.exact = asks, deal, cards, game, exact
        self.last: Step | None = None
        self.asides, self.is_sample = 0, is_sample
        stack = dict.fromkeys(deal.functions, self._stack) if isinstance(deal, Stacked) else None
        feed = {deal.function: self._feed(deal)} if isinstance(deal, Fed) else None
        super().__init__(Request("play", watch=watch, past_prints=True), iter(self._answer, None), stack, feed)
        self.run = game

    def send_ahead(self, with_stacks: bool) -> None:
        """Puts the answers and cards into the request, for as long as the program asks what the rules do.

        A stack that goes ahead is missing from the game's `dealt`, so none does where a failure would be final.
        """
        known = self.game.known
        if known.by_prompt or Extra(None) in known.sites.values():  # then a site alone does not tell the question
            return
        sites = {site: meaning for site, meaning in known.sites.items() if not isinstance(meaning, Extra)}
        steps, deal, stacks = [self.game.steps[n] for n in self.game.pending], self.deal, []
        answers = [self._spelt(step.question, step.answer) for step in steps]
        good = [n for n in self.game.pending if not isinstance(self.game.steps[n].answer, BadAnswer)]
        if isinstance(deal, Fed):
            shoes = [self._shoe(0, 0), *(self._shoe(self.game.steps[n].round + self._closes(n), 1) for n in good)]
            starts = {seed: shoe for seed, shoe in enumerate(shoes) if [shoe] != shoes[seed - 1 : seed]}
            cards = {seed: deal.arrange(self.cards[number]) for seed, (number, _) in starts.items()}
            feeds = {seed: [*itertools.islice(each, MOST_FED_AHEAD)] for seed, each in cards.items()}
            self.request = self.request._replace(feeds=feeds)
        if with_stacks and isinstance(deal, Stacked) and deal.size:
            for number, seeds in itertools.groupby(range(len(good) + 1), lambda seed: self._next_round(good[seed:])):
                stacks.append((deal.functions[0], deal.size, (*seeds,), self._arranged(number, deal.size)))
        questions, asides = [step.question for step in steps], [site for site in known.sites if site not in sites]
        self.request = self.request._replace(
            answers=seeded(answers), stacks=stacks, questions=questions, sites=sites, asides=asides
        )

    def _answer(self) -> str | None:
        game, turn = self.game, len(self.game.answers)
        site = game.sites[-1] + (prompt_of(game.screens[-1]) if game.known.by_prompt else "")
        retrying = self.last.question if self.last and isinstance(self.last.answer, BadAnswer) else None
        if site not in game.known.sites:
            if not game.pending:
                return None
            game.guesses[site] = turn
            game.known.sites[site] = retrying or self._likeliest()
        meaning = game.known.sites[site]
        if meaning == Extra(None) and retrying:
            meaning = retrying
        if isinstance(meaning, Extra):
            answer = meaning.answer if meaning.answer is not None else "".join(game.answers[-1:])
            return self._aside("extra", "", answer.replace("{}", chr(ord("A") + turn % 26) + "na"))
        if not game.pending:
            return None
        if retrying and meaning != retrying:
            return self._aside("accepted", retrying, None)
        if (index := self._step_for(meaning)) is not None:
            return self._type_step(index)
        ask, own = self.asks[meaning], game.good_steps[meaning]
        usual = game.steps[own[-1]].answer if ask.once and own else ask.answer
        if self.last and self.last.question == meaning:
            return self._aside("refused", meaning, None if self.asides else usual)
        return self._aside("repeated", meaning, usual)

    def _likeliest(self) -> str:
        """The first question that is still due. One that varies is not due once the game has gone past it."""
        game = self.game
        reached = max(game.turns, default=-1)
        due = (n for n in game.pending if n > reached or not self.asks[game.steps[n].question].varies)
        return game.steps[next(due, game.pending[0])].question

    def _step_for(self, question: str) -> int | None:
        """That question's next step in this round; or the next round's first, if the program has gone on to it."""
        game = self.game
        now = [n for n in game.pending if game.steps[n].round == game.round]
        begun = self.last is not None and self.last.round == game.round and not self.asks[self.last.question].once
        for index in (n for n in now if game.steps[n].question == question):
            early = self._closes(index) and not begun and index != now[0]
            return None if early else index
        following = game.pending[len(now) : len(now) + 1]
        if not now or (self.last and begun and self.last.question != question):
            return next((n for n in following if game.steps[n].question == question), None)
        return None

    def _type_step(self, index: int) -> str:
        game, turn = self.game, len(self.game.answers)
        self.last, self.asides = (step := game.steps[index]), 0
        for passed in game.pending[: game.pending.index(index)]:
            skipped = self._closes(index) or game.steps[passed].round < step.round
            game.departures.append(Departure("missing" if skipped else "moved", game.steps[passed].question, turn))
            if skipped:
                game.pending.remove(passed)
        game.pending.remove(index)
        game.turns[index], game.round = turn + 1, step.round + self._closes(index)
        return self._spelt(step.question, step.answer)

    def _aside(self, kind: str, question: str, answer: str | None) -> str | None:
        self.game.departures.append(Departure(kind, question, len(self.game.answers)))
        self.asides += 1
        if answer is None or self.asides > MOST_ASIDES or self._is_going_nowhere():
            return None
        return BadAnswer(self._spelt(question, answer) if question else answer)  # it leaves `random`'s seed alone

    def _is_going_nowhere(self) -> bool:
        return self.is_sample and self.asides > MOST_ALIKE and len({*self.game.screens[-MOST_ALIKE:]}) == 1

    def _closes(self, index: int) -> bool:
        """Is this its round's last question, asked when the round's play is over?"""
        steps = self.game.steps
        is_last = index + 1 == len(steps) or steps[index + 1].round > steps[index].round
        return is_last and self.asks[steps[index].question].last is not None

    def _spelt(self, question: str, answer: str) -> str:
        if question == self.exact:
            return answer
        known = self.game.known
        text = known.words.get((question, answer), answer)
        if question in known.forms:
            text = self.asks[question].forms[known.forms[question]](text)
        return type(answer)(text)

    def _next_round(self, pending: list[int]) -> int:
        """The round that a shuffle is for, when these steps are still to come."""
        steps = self.game.steps
        return next((steps[n].round for n in pending if not self._closes(n)), len(self.cards) - 1)

    def _arranged(self, number: int, size: int) -> list[Any]:
        assert isinstance(self.deal, Stacked)
        return self.deal.arrange(self.cards[number:], size)

    def _stack(self, run: Run, size: int) -> list[Any]:
        number = self._next_round(self.game.pending)
        if run.answers:  # before the first answer it can only be a trial
            self.game.dealt.setdefault(number, []).append(size)
        return self._arranged(number, size)

    def _shoe(self, number: int, answers: int) -> tuple[int, bool]:
        """Each round has its own cards. They start afresh at the first answer too, in case a trial took some."""
        return min(number, len(self.cards) - 1), answers > 0 and self.asks[self.game.steps[0].question].once

    def _feed(self, deal: Fed) -> Iterator[Any]:
        game, shoe, cards = self.game, None, iter(())
        while True:
            if shoe != (now := self._shoe(game.round, good_ones(game.answers))):
                shoe, cards, game.dealt[now[0]] = now, iter(deal.arrange(self.cards[now[0]])), []
            game.dealt[now[0]].append(1)
            if not (card := [*itertools.islice(cards, 1)]):
                return
            yield card[0]
