"""The hidden games: wins at every edge, draws, and refusals late in a game."""

import re

from autograder.helper import BadAnswer, Round, ask_for_review, passes

from .boards import DIRECTIONS, GAMES, mover
from .highcard_connect4 import (
    DRAWN,
    GAME,
    expect_ending,
    expect_last_board,
    expect_refused,
    expect_stop,
    game_of,
    game_to_the_end,
    is_over,
    play_moves,
    verdicts,
    won_alone,
    won_game,
)

AFTER_FULL = "2323232"
TURN_HINT = "A refused answer drops no coin, and is not a move: the same player is asked again."


def check_wins(*directions: str) -> None:
    for moves in (moves for name in directions for moves in GAMES[f"{name} to play"]):
        game_to_the_end(moves, "After each move, ask c4_winner_winner about the player who has just moved.")


def ends_on_time(moves: str) -> bool:
    """A game that does not has its own test, and is left out of those that look at how a game ends."""
    return is_over(game_of(moves))


def check_winners_named(hint: str) -> None:
    for name in DIRECTIONS:
        for player in (1, 2):
            moves = next(moves for moves in GAMES[name] if mover(moves) == player)
            if ends_on_time(moves):
                expect_ending(moves, f"Player {player} wins", hint)


def check_last_boards() -> None:
    for moves in (won_game(2), DRAWN):
        if ends_on_time(moves):
            expect_last_board(play_moves(moves))


def check_stops() -> None:
    for moves in (won_game(2), DRAWN):
        if ends_on_time(moves):
            expect_stop(moves)


def check_goes_on(*games: str) -> None:
    for moves in games:
        game = play_moves(moves)
        if won_alone(game):
            continue
        if not game.waiting:
            game.fail(("Expected", "the game to go on: nobody has four in a line"))
        if verdicts(game):
            ask_for_review("The game named an ending that was not due, and then asked on. It got the points.", game)


def check_not_counted(answer: str) -> None:
    """A refusal leaves the game all its 42 moves."""
    game = GAME.play(Round(column=[*DRAWN[:41], BadAnswer(answer), DRAWN[41]]))
    if not is_over(game) and ends_on_time(DRAWN):
        game.fail(("Expected", f"«{answer}» to be refused, and the game to end on its 42nd coin"), hint=TURN_HINT)


def check_same_player_named() -> None:
    """A question that names a player after a refusal names the one who was refused."""
    game = GAME.play(Round(column=[BadAnswer("8"), "4", BadAnswer("8"), "5"]))
    for number in (0, 1) if game.finished else ():
        turn = game.turn("column", number) - 1
        named = re.findall(r"(?i)player ?(\d)", game.screens[turn].strip().rpartition("\n")[2])
        if named == [str(2 - number)] and passes(expect_refused, "1212121", number, "8"):  # a lost turn has its test
            game.fail(("Expected", f"Player {number + 1} to be asked again"), hint=TURN_HINT, upto=turn)


def check_bad_columns() -> None:
    expect_refused("1212121", 1, "0", "-1", "2.5", "", "12", hint=TURN_HINT)
    check_not_counted("8")


def check_full_columns() -> None:
    expect_refused("4777777" + AFTER_FULL, 7, "7", hint=TURN_HINT)
    check_not_counted("1")
    if passes(expect_refused, "1212121", 0, "left", "0"):
        expect_refused("111111" + AFTER_FULL, 6, "1", "left", "0", hint="Check the answer after a full column too.")
