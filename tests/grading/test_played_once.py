"""A check may take over an earlier one's game, but never another game in its place."""

import contextlib
from types import ModuleType

import pytest

from autograder.helper import Ask, BadAnswer, Fed, Game, Round, Sample, Stacked
from autograder.kit.execute.driver import Driver
from autograder.kit.execute.facts import StaticFacts
from autograder.kit.execute.limiter import LoopLimiter
from autograder.kit.execute.program import Program
from autograder.kit.records.source import Cell, SourceFile
from autograder.kit.testing.session import Session, Student, Variant
from tests.grader import worker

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


@pytest.fixture
def played():
    """Gets an item for each game."""
    return []


@pytest.fixture(params=[False, True], ids=["asked for", "sent ahead"])
def check(request, played):
    """Each `with check():` is the next check in one child."""
    plan, helper, learnt, games = worker("poker").grader("poker").plan, ModuleType("helper"), {}, {}
    helper.count = lambda: played.append(1)
    program = Program(plan, [SourceFile("poker.py", "poker", (Cell("code", CODE),))], {"poker": "poker.py"})

    @contextlib.contextmanager
    def check(**variant):
        driver, student = Driver(LoopLimiter(program), helper), Student(StaticFacts(), {}, {})
        shortcuts = {"send_ahead": request.param, "quick": request.param, "learnt": learnt, "played_before": games}
        session = Session(plan.items["poker"], driver, student, Variant(**variant), **shortcuts)
        with session.active():
            GAME.samples_played()
            played.clear()
            yield
        games.update(session.played)

    return check


def shown(game):
    return game.after("bet").split()[0]


def test_only_new_games_are_played(check, played):
    with check():
        GAME.play(Round([2]))
    with check():
        assert [*map(shown, GAME.play_each([Round([n])] for n in (3, 2, 4)))] == [*"324"]
    assert len(played) == 2


def test_a_check_that_asks_twice_gets_two_games(check):
    for _ in range(2):
        with check():
            games = [GAME.play(Round([2])), *GAME.play_each([[Round([2])]] * 2)]
        assert len({*map(id, games)}) == 3


def test_another_way_to_run_the_program_gets_its_own_game(check, played):
    for main_only in (False, True):
        with check(main_only=main_only):
            GAME.play(Round([2]))
        assert len(played) == 1


def test_a_bad_answer_is_not_the_good_one_with_its_text(check):
    for first, taken in (("x", 2), (BadAnswer("x"), 1)):
        with check():
            assert GAME.play(Round([2], bet=[first, "7"])).taken("bet") == taken


def test_a_deal_that_looks_the_same_may_deal_other_cards(check):
    values = []
    deal = Fed("random.randint", lambda cards: values)
    for value in "35":
        values[:] = [value]
        with check():
            assert shown(GAME.play(Round(), deal=deal)) == value


def test_cards_that_look_the_same_may_differ(check):
    class Die:
        def __iter__(self):
            yield self.face

    die = Die()
    for die.face in "35":
        with check():
            assert shown(GAME.play(Round(die))) == die.face


def test_a_program_cannot_change_the_cards_that_the_test_stacks(check):
    card = {"n": 4}
    with check():
        game = GAME.play(Round(), deal=Stacked(["random.shuffle"], lambda cards, size: [card] * size, 9))
    assert "[5, 4, 4," in game.after("bet") and card == {"n": 4}
