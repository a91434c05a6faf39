"""Boards for trying things out, and the robot that plays your game."""

import functools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from autograder.helper import Ask, Game, Picture, Play, Round, Sample, ask_for_review, attempt, once_a_program, start
from autograder.helper import check as check
from autograder.helper import expect_functions_described as expect_functions_described
from autograder.helper import expect_section as expect_section
from autograder.helper import hand_in as hand_in

Board = list[list[int]]
DRAWN = "323753577612131124161435356444745257672266"
READY_MADE = ("board_after",)  # no answer may take its result from these
QUICK_WINS = {1: ["1212121", "1122334"], 2: ["71212121", "71122334"]}
WINNER = re.compile(r"(?<!\bnor )player\W{0,3}([12])(?: \(\w+\))?[^\w#]{0,5}wins(?! *[:=] *#)")
A_DRAW = re.compile(r"(?<!no )(?<!not a )(?<!n't a )(?<! or )(?<! or a )\bdrawn?\b(?!\W*(?:true|false))")
ANY_ENDING = re.compile(r"\b(?:wins?|won|winner|victory|congrat\w+|drawn?|tied?|game over)\b")


def board_after(moves: str) -> Board:
    """board_after("443") is the board once player 1 has played column 4, player 2 column 4 and player 1 column 3."""
    piles: dict[str, list[int]] = {column: [] for column in "1234567"}
    for turn, column in enumerate(moves):
        piles[column].append(turn % 2 + 1)
    return [list(row) for row in zip(*((pile + [0] * 6)[5::-1] for pile in piles.values()), strict=True)]


def as_text(value: Any) -> str:
    """A board as six lines; anything else as you would type it."""
    if isinstance(value, list | tuple) and len(value) == 6 and all(isinstance(row, list | tuple) for row in value):
        return "\n".join(" ".join(map(repr, row))[:60] for row in value)
    return f"{value!r:.200}"


def picture(board: Board, ring: Sequence[tuple[int, int]] = ()) -> Picture:
    """A drawing of the board, with a ring round each (row, column) in `ring`. Put it on a cell's last line."""
    svg = '<rect width="336" height="272" rx="8" fill="#fff"/><rect x="52" y="28" width="280" height="240" rx="8" '
    svg += 'fill="#1d4ed8"/>' + "".join(f'<text x="{32 + 40 * n}" y="20">{n}</text>' for n in range(1, 8))
    for row, spaces in enumerate(board):
        svg += f'<text x="26" y="{53 + 40 * row}" font-size="13">row {row}</text>'
        for column, coin in enumerate(spaces, 1):
            svg += _space(row, column, coin, (row, column) in ring)
    return Picture(as_text(board), 336, 272, svg)


@functools.lru_cache(256)  # a lesson draws again each time that a test loads its notebook
def _space(row: int, column: int, coin: int, is_ringed: bool) -> str:
    x, y = 32 + 40 * column, 48 + 40 * row
    fill, ink, digit = {1: ("#c62828", "#fff", 1), 2: ("#fdd835", "#000", 2)}.get(coin, ("#fff", "#777", 0))
    edge = ' stroke="#4ade80" stroke-width="5"' if is_ringed else ""
    circle = f'<circle cx="{x}" cy="{y}" r="16" fill="{fill}"{edge}/>'
    return f'{circle}<text x="{x}" y="{y + 5}" fill="{ink}">{digit}</text>'


def expect_result(text: str, wanted: Any, *typed: str, hint: str = "") -> None:
    """The call takes all of these typed answers, and no more, and then returns this."""
    run = attempt(text, typed)
    if moves := re.search(r'board_after\("(\d+)"\)', text):
        run.setting = [("Board", as_text(board_after(moves[1])))]
    if run.problem:
        run.fail(("Expected", as_text(wanted)), hint=hint)
    if len(run.answers) < len(typed):
        run.fail(("It returned", f"{as_text(run.value)}; expected it to ask again"), hint=hint)
    if not is_right(run.value, wanted):
        run.fail(("It returned", as_text(run.value)), ("Expected", as_text(wanted)), hint=hint, right=wanted)


def is_right(value: Any, wanted: Any) -> bool:
    if isinstance(wanted, bool):
        return bool(value) == wanted
    if isinstance(wanted, list):
        return isinstance(value, list | tuple) and [list(r) if isinstance(r, tuple) else r for r in value] == wanted
    return type(value) is type(wanted) and bool(value == wanted)


def expect_asks(call: str, first: str, *typed: str, hint: str = "") -> None:
    """With `first` in its {}, the call takes the typed answers, and returns what it does when given the last at once.

    So a function that asks properly but returns the wrong thing fails only the test of what it returns.
    """
    direct = attempt(call.format(typed[-1])).value
    alike = direct is not None and str(direct) in (typed[-1], f"{typed[-1]}.0", str(int(typed[-1]) - 1))
    expect_result(call.format(first), direct if alike else int(typed[-1]), *typed, hint=hint)


def boards_on(screen: str) -> list[Board]:
    """Every way to read six lines of the screen as a board, whatever frame, row labels or headings it has."""
    rows = []
    for line in screen[-20_000:].splitlines():
        digits = "".join(filter(str.isdecimal, line))
        if len(digits) > 10:  # as NumPy prints its numbers
            digits = re.sub(r"(?:int|float)\d+|\.0|[^0-9]", "", line)
        if len(digits) <= 10 and re.search("[012]{7}", digits):
            rows.append(digits)
    candidates = (
        "".join(row[cut] for row in rows[top : top + 6])
        for top in range(len(rows) - 5)
        for cut in (slice(1, 8), slice(7), slice(-7, None))
    )
    found = [digits for digits in candidates if re.fullmatch("[012]{42}", digits)]
    return [[list(map(int, digits[n : n + 7])) for n in range(0, 42, 7)] for digits in dict.fromkeys(found)]


def after_moves(game: Play) -> list[str]:
    """What was shown after each move that the game took."""
    return [game.after("column", number) for number in range(game.taken("column"))]


def news(game: Play, *usual: str) -> str:
    """What followed the last move, in lower case, without the lines that come every turn or are in `usual`."""

    def lines(screen: str) -> Counter[str]:
        plain = re.sub(r"(player\W{0,3}[12])|\d+", lambda found: found[1] or "#", screen[-20_000:].lower())
        return Counter(" ".join(line.split()) for line in plain.splitlines())

    *earlier, last = ["", *after_moves(game)]
    seen: Counter[str] = Counter()
    for screen in (*earlier[-2:], *usual):
        seen |= lines(screen)
    return "\n".join(lines(last) - seen)


def verdicts(game: Play) -> set[str]:
    """The endings that are announced after the last move."""
    for text in (news(game), news(game, *game.screens[:2])):  # the welcome may be shown again
        found = {f"Player {player} wins" for player in WINNER.findall(text)} | {"draw" for _ in A_DRAW.findall(text)}
        if len(found) < 2:
            break
    return found


def is_over(game: Play) -> bool:
    """Did the game end, or say that it has, with just the last move? What it does next has its own test."""
    return _took_all(game) and (not game.problem or bool(ANY_ENDING.search(news(game))))


def _took_all(game: Play) -> bool:
    """A game that never asks for a column has finished with the robot too."""
    return game.finished and game.taken("column") > 0


def _facts(game: Play) -> Iterator[bool]:
    shown = after_moves(game)
    for count, screen in enumerate(shown, 1):
        yield _taken(board_after(QUICK_WINS[1][0][:count])) in map(_taken, boards_on(screen))
    yield len({*shown}) == 7  # so even a board that we cannot read changes with each move
    yield is_over(game)


GAME = Game(
    questions=[
        Ask("start", "Y", once=True, words={"Y": ["y", "yes", ""]}),
        Ask("column"),
        Ask("another", varies=True, words={"N": ["n", "no"]}),
    ],
    samples=[Sample([Round(column=[*QUICK_WINS[1][0]], another="N")], _facts)],
)


def first_coin() -> int:
    """The digit of the first coin, or 0 if the robot cannot read the board."""
    game = GAME.samples_played()[0]
    first, second, *_ = map(boards_on, [*after_moves(game), "", ""])
    before = boards_on(game.until("column", 0))
    new = ([coin for row in board for coin in row if coin] for board in first if board not in before + second)
    return min(filter(None, new), key=len, default=[0])[-1]


@once_a_program
def game_of(moves: str) -> Play:
    return GAME.play(Round(column=[*moves]))


def shared_rows_hint(shown: list[Board]) -> str:
    shared = shown and shown[-1] == [shown[-1][0]] * 6 and any(shown[-1][0])
    return "[[0] * 7] * 6 is one list six times over. Make a new list for each row." if shared else ""


def won_alone(game: Play) -> bool:
    """Did a game that never changes the player end in a win? It has to end early, and turns have their own test."""
    shown = after_moves(game)
    if len(shown) < 4 or (game.problem and not ANY_ENDING.search(news(game))):
        return False
    coins = ([coin for row in board for coin in row if coin] for board in boards_on(shown[-1]))
    return any(each in ([1] * len(shown), [2] * len(shown)) for each in coins)


def play_moves(moves: str) -> Play:
    """Starts your game and types these columns. The test fails if the game stops too soon."""
    game = game_of(moves)
    if game.lost:
        game.stop(("Expected", "each column to be played"), hint="Ask only for Y and for columns, and show the board.")
    if not _took_all(game) and not won_alone(game):
        hint = shared_rows_hint(boards_on(game.screens[-1]))
        game.fail(("Expected", "the game to go on: nobody has four in a line, and the board is not full"), hint=hint)
    return game


def as_far_as_written(moves: str) -> str:
    """Just the first move, or none, for a game that has no loop yet. That it must go on has its own tests."""
    game = GAME.samples_played()[0]
    has_no_loop = game.taken("column") < 2 and not (game.crashed or game.waiting)
    return moves[: game.taken("column")] if has_no_loop else moves


def game_to_the_end(moves: str, hint: str = "") -> Play:
    """The last of these moves ends the game."""
    game = play_moves(moves)
    if not is_over(game) and not won_alone(game):
        game.fail(("Expected", "that move to end the game"), hint=hint)
    return game


def won_game(player: int) -> str:
    """A short game in which your program notices that player's win, if there is one."""
    return next((moves for moves in QUICK_WINS[player] if is_over(game_of(moves))), QUICK_WINS[player][0])


def ended_game() -> str:
    """A game that your program sees the end of, if there is one."""
    return next((moves for moves in (won_game(1), won_game(2), DRAWN) if is_over(game_of(moves))), won_game(1))


def expect_ending(moves: str, wanted: str, hint: str = "") -> None:
    """After these moves the game says this, and no other ending."""
    if wanted != "draw" and first_coin() == 2:  # who starts has its own test
        wanted = wanted.translate(str.maketrans("12", "21"))
    game = game_to_the_end(moves, hint)
    said = verdicts(game)
    if said != {wanted}:
        if wanted in said:
            ask_for_review("The game announced two endings at once, which the robot took for a mistake.", game)
        game.fail(("Expected", f"the words {wanted!r}, and no other ending"), hint=hint)


def expect_like_a_win(moves: str) -> None:
    """These moves end as any other win of player 2's does. Whether that is worded rightly has its own test."""
    hint = "Look for a win first, and for a full board only if there is none."
    if ended_game() == DRAWN and play_moves(moves):
        return  # it sees no win at all, and that has its own tests
    usual, game = verdicts(game_to_the_end(won_game(2))), game_to_the_end(moves, hint)
    if verdicts(game) not in (usual, {"Player 2 wins"}):
        game.fail(("Expected", "the words 'Player 2 wins', and no other ending"), hint=hint)


def expect_welcome() -> None:
    game = GAME.play(Round(column="4"))
    text = game.until("start") if game.taken("start") else game.screens[0]
    *above, question = [len(re.findall(r"[^\W\d]+", line)) for line in text.strip().split("\n")]
    all_in_one = question >= 10 and re.search(r"(?i)welcome|four|win", text)
    two_sentences = re.search(r"[.!]\s+\w.*\n", text.strip())
    if sum(above) < (4 if two_sentences else 5) and not all_in_one:
        game.fail(("Expected", "a welcome and the rules, on lines above the first question"), upto=0)


def expect_boards(moves: str) -> None:
    """After each move, the screen has a board with coins in the right places, whosever they are."""
    game = play_moves(moves := as_far_as_written(moves) or moves)
    for count, screen in enumerate(after_moves(game), 1):
        wanted, shown = board_after(moves[:count]), boards_on(screen)
        if _taken(wanted) not in map(_taken, shown):
            hint = "Show row 0 first. Each coin goes to the lowest free row of its column."
            if not shown:
                hint = "After every move, print six lines with the seven digits of a row on each."
                if screen.count("\n") >= 6:
                    ask_for_review("The robot could not read the board, and gave no points for showing it.", game)
            hint, turn = shared_rows_hint(shown) or hint, game.turn("column", count - 1)
            game.fail(("Expected", f"this board:\n{as_text(wanted)}"), hint=hint, upto=turn)


def _taken(board: Board) -> list[list[bool]]:
    return [[coin > 0 for coin in row] for row in board]


def expect_turns(moves: str) -> None:
    """The coins are 1, 2, 1, 2 and so on."""
    hint = "Player 1 starts, and the player changes once after each coin."
    if not first_coin():  # with no board to read, the ending has to tell
        if verdicts(game := game_to_the_end(won_game(1), hint)) == {"Player 2 wins"}:
            game.fail(("Expected", "Player 1 to have made the first move, and so the last"), hint=hint)
        return
    game = play_moves(moves)
    for count, screen in enumerate(after_moves(game), 1):
        shown = [Counter(coin for row in board for coin in row) for board in boards_on(screen)]
        ones = [coins[1] for coins in shown if coins[1] + coins[2] == count]
        if ones and (count + 1) // 2 not in ones:
            wanted = f"this board:\n{as_text(board_after(moves[:count]))}"
            game.fail(("Expected", wanted), hint=hint, upto=game.turn("column", count - 1))


def expect_players_named(moves: str) -> None:
    hint = "Name the player whose turn it is now: Player 1 first, and then each in turn."
    play_moves(moves).expect_players_named("column", [1 + count % 2 for count in range(len(moves))], hint)


def expect_last_board(game: Play) -> None:
    """The last move is followed by a new board, if the one before it had any."""
    before, last = ["", "", *after_moves(game)][-2:]
    if boards_on(before):
        shown = any(board not in boards_on(before) for board in boards_on(last))
    else:  # in a form that the robot cannot read, the board still takes room
        shown = len(last) > max(42, len(before) / 2)
    if not shown:
        game.fail(
            ("Expected", "the board with the last coin in it"), hint="Show the board before you test for the end."
        )


def expect_stop(moves: str) -> None:
    play_moves(moves)
    if (game := GAME.play(Round(column=[*moves], another="N"))).problem:
        game.fail(("Expected", "the program to stop once the game is over"), hint="`return` leaves main at once.")


def expect_refused(moves: str, played: int, *bad: str, hint: str = "") -> None:
    """These answers change nothing, when typed after that many moves. With -1, they come before the Y."""
    if first_coin():  # or else only the ending can show a difference
        moves = moves[: played + 2]
    if {*bad}.isdisjoint("1234567") or played < 0:  # these are bad on any move
        moves = as_far_as_written(moves)
        played = min(played, max(len(moves) - 1, 0))
    if moves or played >= 0:
        play_moves(moves)
    question, number = ("start", 0) if played < 0 else ("column", played)
    rounds = [Round(column=[*moves])]
    GAME.expect_refused(question, *bad, rounds=rounds, number=number, facts=lambda s: boards_on(s)[-1:], hint=hint)


def expect_start(*bad: str) -> None:
    """Y starts the game, and these do not."""
    hint = "Keep asking while the answer is anything but a capital Y."
    if as_far_as_written(DRAWN) == DRAWN or GAME.samples_played()[0].departures:
        GAME.expect_questions("Ask only for Y, and then for columns.")
    GAME.expect_words("start", hint)
    expect_refused(QUICK_WINS[1][0], -1, *bad, "4", hint=hint)


def expect_functions_used() -> None:
    names = "draw_game", "input_checker", "column_valid", "row_finder", "update_board", "winner_winner"
    hint = "Call your functions from the game. Do not copy their code."
    GAME.expect_functions_used(*(f"c4_{name}" for name in names), least=3, hint=hint)


start(__name__)
