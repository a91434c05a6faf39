"""A working game on functions with another interface goes to a person. A plain mistake in a function does not."""

from dataclasses import replace

import pytest

from tests.blackjack.programs import FLAT
from tests.built_in import assignment
from tests.connect4.programs import PLAIN
from tests.files import edited
from tests.grader import failed, mark, worker_for
from tests.poker.programs import program

pytestmark = pytest.mark.usefixtures("marks_only")
ALL_CARDS = " or not all(is_card(c) for c in deck)"
TUPLES = program(
    initdeck=(
        '{"suit": suit, "value": faces.get(score, str(score)), "score": score}',
        "(faces.get(score, score), suit, score)",
    ),
    shuffledeck=(ALL_CARDS, ""),
    dealcard=(ALL_CARDS, ""),
    printcard=("not is_card(card)", "type(card) is not tuple", 'card["value"]', "str(card[0])", '["suit"]', "[1]"),
    calchand=(ALL_CARDS.replace("deck", "hand"), "", '["score"]', "[2]", '["suit"]', "[1]"),
)
FROM_0 = {"connect4.py": edited(PLAIN, "return int(answer)", "return int(answer) - 1", "[column - 1]", "[column]")}
LETTERS = edited(FLAT, "return move\n", "return move[0]\n", '== "stick"', '== "s"', '== "double"', '== "d"')
OTHERS = {
    "cards as tuples": ("poker", TUPLES, "initdeck-one printcard-line calchand-flushes", "poker-swap poker-big-wins"),
    "columns from 0": ("connect4", FROM_0, "row-lowest update-coin", "game-board game-rows"),
    "moves as letters": ("blackjack", {"blackjack.py": LETTERS}, "hit_stick_double-moves", "blackjack-hit"),
}


@pytest.mark.parametrize("name", OTHERS)
def test_the_functions_stay_open_and_the_game_keeps_its_points(name):
    game, files, functions, games = OTHERS[name]
    result = mark(game, files, only=f"{functions} {games}")
    states = dict.fromkeys(functions.split(), "open") | dict.fromkeys(games.split(), "passed")
    assert {check.id: check.state for check in result.checks} == states
    assert all("A person will mark it" in check.note for check in result.checks if check.state == "open")


def test_they_fail_where_nobody_will_look():
    nobody = worker_for(replace(assignment("connect4"), unreached="zero"))
    result = mark("connect4", FROM_0, nobody, only="row-lowest update-coin game-board")
    assert failed(result) == {"row-lowest", "update-coin"}


@pytest.mark.parametrize(
    "changes",
    [("    return board\n", "", "board = c4_update", "c4_update"), ("= player\n    return", "= 0\n    return")],
    ids=["the game gets by without its return", "the game works only with ours"],
)
def test_a_plain_mistake_is_no_other_interface(changes):
    result = mark("connect4", {"connect4.py": edited(PLAIN, *changes)}, only="c4_update_board game-board game-rows")
    assert failed(result) == {"update-coin", "update-rest"}


def test_cards_with_a_key_of_their_own_are_stacked_by_ours():
    files = program(
        initdeck=('"score": score}', '"score": score, "id": len(deck)}'),
        poker=("hand.append(card)", 'hand.append(card)\n            card["id"]'),
    )
    assert {check.state for check in mark("poker", files, only="poker-swap poker-big-wins").checks} == {"passed"}
