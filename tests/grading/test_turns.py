"""A screen that says whose turn it is must name the right player. Other talk of the players is free."""

import pytest

from autograder.kit.testing.player.turns import wrongly_named

PLAYERS = [1, 2, 1, 2]


@pytest.mark.parametrize(
    ("first", "later", "wrong"),
    [
        ("", "Player {now}: ", None),
        ("", "Column? ", None),
        ("", "Player {now}, beat Player {other}: ", None),
        ("", "Player 1 is red\nPlayer 2 is yellow\nColumn? ", None),
        ("", "Player 1 starts\nboard\nboard\nColumn? ", None),
        ("", "Player {other} waits\nPlayer {now} moves\nColumn? ", None),
        ("Player 1 starts\nColumn? ", "Player {other} has moved\nColumn? ", None),
        ("Player 1 starts\n", "Player {other} has moved\n", None),
        ("", "Player {other}: ", 0),
        ("", "Player 1: ", 1),
        ("", "It is player #{other}'s turn\nboard\nColumn? ", 0),
        ("", "Player 1, your turn\nColumn? ", 1),
    ],
)
def test_finds_the_first_screen_that_names_the_wrong_player(first, later, wrong):
    screens = [later.format(now=player, other=3 - player) for player in PLAYERS]
    assert wrongly_named([first or screens[0], *screens[1:]], PLAYERS) == wrong
