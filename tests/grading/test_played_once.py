"""A game is played once in a process, and no other game is ever taken for it."""

from types import ModuleType

import pytest

from autograder.checks.session import Session, Student
from autograder.helper import Ask, BadAnswer, Fed, Game, Round, Sample, Stacked
from autograder.runtime.driver import Driver
from autograder.runtime.facts import StaticFacts
from autograder.runtime.limiter import LoopLimiter
from autograder.runtime.program import Program
from autograder.runtime.source import Cell, SourceFile
from tests.marking import worker

CODE = """
import random
from highcard_poker import count

def main():
    count()
    while not input("Bet? ").isdigit():
        pass
    cards = [{"n": n} for n in range(9)]
    random.shuffle(cards)
    cards[0]["n"] += 1
    print(random.randint(1, 6), [card["n"] for card in cards])
"""
GAME = Game([Ask("bet", "7")], [Sample([Round([1])], lambda game: [])], [Fed("random.randint")])


@pytest.fixture(params=[False, True], ids=["asked for", "sent ahead"])
def played(request):
    """Gets an item for each game after the samples."""
    plan, helper, played = worker("poker").grader("poker").plan, ModuleType("helper"), []
    helper.count = lambda: played.append(1)
    program = Program(plan, [SourceFile("poker.py", "poker", (Cell("code", CODE),))], {"poker": "poker.py"})
    driver, student = Driver(LoopLimiter(program), helper), Student(StaticFacts(), {}, {})
    with Session(plan.parts["poker"], driver, student, send_ahead=request.param).active():
        GAME.samples_played()
        played.clear()
        yield played


def test_the_same_game_is_played_once(played):
    games = [GAME.play(Round([2])), *GAME.play_each([[Round([n])] for n in (3, 2, 4, 3)])]
    assert [game.after("bet").split()[0] for game in games] == [*"23243"]
    assert len(played) == 3


def test_a_bad_answer_is_not_the_good_one_with_its_text(played):
    assert GAME.play(Round([2], bet=["x", "7"])).taken("bet") == 2
    assert GAME.play(Round([2], bet=[BadAnswer("x"), "7"])).taken("bet") == 1


def test_a_deal_that_looks_the_same_may_deal_other_cards(played):
    values = []
    deal = Fed("random.randint", lambda cards: values)
    for value in "35":
        values[:] = [value]
        assert GAME.play(Round(), deal=deal).after("bet").split()[0] == value


def test_cards_that_look_the_same_may_differ(played):
    class Die:
        def __iter__(self):
            yield self.face

    die = Die()
    for die.face in "35":
        assert GAME.play(Round(die)).after("bet").split()[0] == die.face


def test_a_program_cannot_change_the_cards_that_the_test_stacks(played):
    card = {"n": 4}
    game = GAME.play(Round(), deal=Stacked(["random.shuffle"], lambda cards, size: [card] * size, 9))
    assert "[5, 4, 4," in game.after("bet") and card == {"n": 4}
