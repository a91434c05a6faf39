"""The hidden tests of the six functions. Every board comes from a real game, so no function is tried on nonsense."""

import json
from pathlib import Path

from autograder.helper import attempt, call_many, fail

from .highcard_connect4 import DRAWN, as_text, board_after, expect_asks, expect_result, is_right

# Games by kind, shortest first. `python -m tests.connect4.search` finds them.
GAMES: dict[str, list[str]] = json.loads(Path(__file__).with_name("positions.json").read_bytes())
DIRECTIONS = ("rows", "columns", "rising", "falling")
COLUMNS = range(1, 8)
WINS = 'c4_winner_winner(board_after("{}"), {})'
CHECKER = 'c4_input_checker("{}")'
COLUMN_HINT = "Column 1 is index 0 of a row, and column 7 is index 6."
Case = tuple[tuple[str | int, ...], object]  # what goes in the call's holes, and the right result


def expect_all(text: str, cases: list[Case], hint: str = "") -> None:
    """Makes all the calls at once, and reports the first that is wrong."""
    values = call_many(text.replace('"{}"', "{}"), [row for row, _ in cases])
    for (row, wanted), value in zip(cases, values, strict=True):
        if not is_right(value, wanted):
            expect_result(text.format(*row), wanted, hint=hint)
            fail(
                ("You called", text.format(*row)),
                ("It returned", f"{as_text(value)} after other calls, though it is right when called first"),
                hint="Use only the function's arguments. Do not keep anything from one call to the next.",
            )


def mover(moves: str) -> int:
    """Who made the last move."""
    return 2 - len(moves) % 2


def check_full() -> None:
    hint = "Only ask whether a 0 is left. The game looks for a winner first, with another function."
    expect_all('c4_draw_game(board_after("{}"))', [((g,), True) for g in GAMES["drawn"] + GAMES["won last"]], hint)


def check_not_full() -> None:
    cases: list[Case] = [((game[:count],), False) for count in range(42) for game in GAMES["drawn"]]
    expect_all('c4_draw_game(board_after("{}"))', cases, "One free space, in any column, means that it is not full.")
    full = [
        f'c4_draw_game(board_after("{game}"))' for game in GAMES["drawn"] if board_after(game) != board_after(DRAWN)
    ]
    if not any(attempt(text).value for text in full):  # False for all but the notebook's own board earns nothing
        expect_result(full[0], True)


def check_asks_often() -> None:
    """Uses only answers that are refused on their own, since the others have their own tests."""
    bad = [answer for answer in ("9", "left", "0", "2.5") if attempt(CHECKER.format(answer)).waiting] or ["9"]
    hint = "Use one `while` loop, which puts each new answer through every test."
    for first in bad:
        for second in bad:
            expect_asks(CHECKER, first, second, "6", hint=hint)
    expect_asks(CHECKER, bad[0], *(bad * 12)[:12], "2", hint=hint)


def piles(*heights: int) -> list[tuple[str, int, int]]:
    """Moves, a column and its height: each column alone at each height, and then among the others."""
    alone = [(str(column) * height, column, height) for height in heights for column in COLUMNS]
    games = [game[:count] for count in range(4, 42, 3) for game in (DRAWN, GAMES["drawn"][0])]
    among = [(game, column, game.count(str(column))) for game in games for column in COLUMNS]
    return alone + [pile for pile in among if pile[2] in heights]


def check_has_room() -> None:
    hint = f"A column has room as long as its place in row 0 is free. {COLUMN_HINT}"
    cases: list[Case] = [((moves, column), column) for moves, column, _ in piles(*range(6))]
    expect_all('c4_column_valid(board_after("{}"), {})', cases, hint)


def check_full_columns() -> None:
    for column in COLUMNS:
        other, free = str(column % 7 + 1), str((column + 2) % 7 + 1)
        for moves in (str(column) * 6, free + str(column) * 6):  # either player's coin on top
            expect_asks(f'c4_column_valid(board_after("{moves}"), {{}})', str(column), other, hint=COLUMN_HINT)
        call = f'c4_column_valid(board_after("{str(column) * 6}{free}{other * 6}"), {{}})'
        hint = "The next answer may be a full column too, so use a loop."
        expect_asks(call, str(column), other, str(column), other, other, free, hint=hint)


def check_rows(*heights: int, hint: str) -> None:
    cases: list[Case] = [((moves, column), 5 - height) for moves, column, height in piles(*heights)]
    expect_all('c4_row_finder(board_after("{}"), {})', cases, hint)


def check_updates(crowded: bool) -> None:
    """Each of the 42 places for both players, or places among many other coins."""
    drops = [(moves, column) for moves, column, _ in piles(*range(6)) if crowded == bool(set(moves) - {str(column)})]
    if not crowded:
        drops += [(f"{column % 7 + 1}{moves}", column) for moves, column in drops]
    cases: list[Case] = [
        ((moves, 5 - moves.count(str(column)), column, 3 - mover(moves)), board_after(f"{moves}{column}"))
        for moves, column in drops
    ]
    expect_all('c4_update_board(board_after("{}"), {}, {}, {})', cases, f"Change just one place. {COLUMN_HINT}")


def check_not_constant() -> None:
    """Always True, or always False, earns nothing. Nor does it help to know the notebook's own boards."""
    if attempt(WINS.format("", 1)).value:
        expect_result(WINS.format("", 1), False, hint="Four zeros are equal too. Compare each place with `player`.")
    wins = [GAMES[name][number] for number in (0, 4, 9) for name in DIRECTIONS]
    if not any(_sees(game, mover(game)) and not _sees(game[:-1], mover(game)) for game in wins):
        expect_result(WINS.format(wins[0], mover(wins[0])), True)
        expect_result(WINS.format(wins[0][:-1], mover(wins[0])), False)


def _sees(moves: str, player: int) -> bool:
    return bool(attempt(WINS.format(moves, player)).value)


def check_lines(direction: str) -> None:
    """Every line in that direction, for both players."""
    hint = "Try every place where such a line can start. Does each `range` reach the edge of the board?"
    expect_all(WINS, [((game, mover(game)), True) for game in GAMES[direction]], hint)
    if direction == "rows":
        expect_result(WINS.format("112244553", 1), True, hint="Five in a row holds four in a row.")
    check_not_constant()


def check_no_win(games: list[str], hint: str) -> None:
    expect_all(WINS, [((game, player), False) for game in games for player in (1, 2)], hint)
    check_not_constant()


def check_near_misses() -> None:
    short = ["11223", "12121", "1122445", "1122345", "1112131", "413232434", "243212131"]
    check_no_win(short + GAMES["near"], "It takes four of this player's coins, side by side with no gap.")


def check_wrapping() -> None:
    hint = "A line stops at the edge. Python takes index -1 for the far side, and a count must restart on each line."
    check_no_win(["1122773", "1166772", *GAMES["wrapped"], *GAMES["drawn"], DRAWN], hint)


def check_other_player() -> None:
    """The winning coin changes nothing for the loser. Comparing is blind to the function's other mistakes."""
    games = [game for name in DIRECTIONS for game in GAMES[name][:6]]
    rows = [(moves, 3 - mover(game)) for game in games for moves in (game[:-1], game)]
    values = call_many(WINS.replace('"{}"', "{}"), rows)
    for row, before, after in zip(rows[1::2], values[::2], values[1::2], strict=True):
        if after and not before:
            expect_result(WINS.format(*row), False, hint="Only the coins of `player` count, in every direction.")
    check_not_constant()
