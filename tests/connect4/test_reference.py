"""The reference, the positions that the hidden tests use, and the handbook's manuals, against the rules."""

import inspect
import re
from itertools import combinations

import pytest

from assignments.connect4.boards import GAMES
from assignments.connect4.highcard_connect4 import DRAWN, board_after
from solutions import connect4
from tests.connect4 import oracle, record


def board_with(places, player):
    return [[player * ((5 - row, index) in places) for index in range(7)] for row in range(6)]


def test_of_all_sets_of_four_places_just_69_win():
    wins = {
        frozenset(four) for four in combinations(oracle.PLACES, 4) if connect4.c4_winner_winner(board_with(four, 1), 1)
    }
    assert wins == set(oracle.EVERY_LINE) and len(wins) == 69


@pytest.mark.parametrize("direction", oracle.LINES)
def test_every_line_is_won_by_both_players_in_a_real_game(direction):
    won = set()
    for moves in GAMES[direction]:
        player = oracle.last_player(moves)
        assert oracle.is_open(moves[:-1])
        assert record.transcript("Y" + moves).endswith(f"\nPlayer {player} wins!\n")
        won |= {(line, player) for line in oracle.fours(oracle.coins(moves)[player])}
    assert won == {(line, player) for line in oracle.LINES[direction] for player in (1, 2)}
    assert set(GAMES[f"{direction} to play"]) <= set(GAMES[direction])


def test_the_boards_without_a_win_hold_every_near_miss_and_every_wrapped_line():
    assert all(map(oracle.is_open, GAMES["near"] + GAMES["wrapped"] + GAMES["drawn"]))
    assert len(set().union(*map(oracle.near_misses, GAMES["near"]))) == 69 * 4
    assert not any(map(oracle.wraps, GAMES["near"]))
    assert set().union(*map(oracle.wraps, GAMES["wrapped"])) == set(oracle.WRAPPED)


def test_a_drawn_game():
    assert sum(map(sum, board_after(DRAWN))) == 63 and oracle.is_open(DRAWN)
    screen = record.transcript("Y" + DRAWN)
    assert screen.endswith("\nIt is a draw.\n") and "wins" not in screen


def test_a_win_on_move_42_is_a_win():
    (moves,) = GAMES["won last"]
    screen = record.transcript("Y" + moves)
    assert len(moves) == 42 and screen.endswith("\nPlayer 2 wins!\n") and "draw" not in screen


def test_the_reference_leaves_its_argument_alone():
    board = board_after("44")
    assert connect4.c4_update_board(board, 3, 4, 1) == board_after("444")
    assert board == board_after("44")


def test_the_user_manual_shows_todays_game():
    text = record.MANUAL.read_text(encoding="utf-8")
    assert text == record.refreshed(), "run: python -m tests.connect4.record"
    assert record.transcript(record.ANSWERS) in text


def test_the_user_manual_quotes_real_messages():
    screen = record.transcript([*"yY44444449", *"1212121"]) + record.transcript("Y" + DRAWN)
    quoted = re.findall(r"`([A-Z][^`]+[:!.])`", record.MANUAL.read_text(encoding="utf-8"))
    assert {message for message in quoted if message not in screen} == {"Player 2 wins!"}


def test_the_technical_manual_has_every_signature_and_no_code():
    text = record.MANUAL.with_name("connect4-technical.md").read_text(encoding="utf-8")
    for name, function in inspect.getmembers(connect4.connect4, inspect.isfunction):
        assert f"| `{name}({', '.join(inspect.signature(function).parameters)})` |" in text
        body = [line.strip() for line in inspect.getsource(function).splitlines()]
        assert not [line for line in body if len(line) > 20 and line in text]
