"""The helper file is no answer, though trials, lessons and checks of an argument may use it."""

import pytest

from tests.built_in import reference_files
from tests.files import edited
from tests.grader import mark, told
from tests.poker.notebooks import earned, notebook
from tests.poker.programs import GAME, INITDECK, program

START = INITDECK[: INITDECK.index("    faces")]
BORROWS = {
    "a call": START + "    return deck(num_decks)",
    "a copy": START + "    all = []\n    for c in deck(num_decks):\n        all.append(dict(c))\n    return all",
    "a constant": "ONE = deck(1)\n" + START + "    return [dict(each) for each in ONE * num_decks]",
    "a function between": "def make(n):\n    return deck(n)\n" + START + "    return make(num_decks)",
    "another name": "from highcard_poker import deck as d\n" + START + "    return d(num_decks)",
    "the module": "import highcard_poker as h\n" + START + "    return list(h.CARDS.values()) * num_decks",
    "the robot": START + "    from highcard_poker import robot\n    return robot.deck(num_decks)",
    "everything": "from highcard_poker import *\n" + START + "    return hand(' '.join(CARDS)) * num_decks",
    "no function of its own": "initdeck = deck",
}


@pytest.mark.parametrize("way", BORROWS)
def test_an_answer_made_of_the_helpers_cards_earns_nothing(way):
    result = mark("poker", notebook("initdeck", BORROWS[way]), only="initdeck")
    assert result.items["initdeck"].earned == 0
    assert "only for trials and tests" in told(result, result.checks[0].id)["Problem"]


def test_through_a_module_of_the_students_own_and_only_that_item_pays():
    tools = "from highcard_poker import deck\ndef make(n):\n    return deck(n)"
    result = mark("poker", program(initdeck=f"from tools import make\n{START}    return make(num_decks)", tools=tools))
    assert result.total == 90


@pytest.mark.parametrize(
    ("answer", "below"),
    [
        (INITDECK, ["assert len(initdeck(1)) == len(deck(1))"]),
        (INITDECK + "\nprint(deck(1)[0] in initdeck(1))", []),
        (
            edited(
                INITDECK,
                "    return deck",
                "    assert pile[0] in deck(1)\n    return pile",
                "deck = [",
                "pile = [",
                "deck.",
                "pile.",
            ),
            [],
        ),
        (edited(INITDECK, "def initdeck", "def deck") + START + "    return deck(num_decks)", []),
        (edited(INITDECK, "    deck = []", "    global deck\n    deck = []"), []),
        (INITDECK, ["def initdeck(n):\n    return deck(n)"]),
    ],
)
def test_what_stays_free(answer, below):
    assert earned("initdeck", notebook("initdeck", answer, below=below)) == 10


def test_a_game_may_not_deal_the_helpers_deck():
    game = edited(GAME, "initdeck(decks)", "robot.deck(decks)")
    result = mark("poker", program(poker=None) | notebook("poker", game), only="initdeck poker")
    assert (result.items["poker"].earned, result.items["initdeck"].earned) == (0, 10)


def test_connect_4_may_not_play_on_the_helpers_boards():
    text = reference_files("connect4")["connect4.py"]
    start = next(line for line in text.split("\n") if line.startswith("    board = "))
    text = "from highcard_connect4 import board_after\n" + edited(text, start, '    board = board_after("")')
    told_so = {
        check.item for check in mark("connect4", {"connect4.py": text}).checks if "board_after`" in str(check.lines)
    }
    assert len(told_so) == 1
