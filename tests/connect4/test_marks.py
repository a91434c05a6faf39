"""Right programs lose nothing, and each wrong one loses just the checks of the rule that it breaks."""

import pytest

from assignments.connect4.highcard_connect4 import board_after
from tests.built_in import HEADER, reference_files
from tests.connect4.programs import NUMPY_SCRIPT, OWN_LOGIC, PLAIN, RECURSIVE
from tests.files import edited
from tests.grader import failed, hasty_worker, loss, mark, told

pytestmark = pytest.mark.usefixtures("marks_only")
SHOW = "    for row in board:\n        print(row)"
WINS = 'print(f"Player {player} wins")'
ASK_Y = '    while input("Ready? ") != "Y":\n        print("Type Y")\n'
CHECKER = "while not answer.isdigit() or int(answer) < 1 or int(answer) > 7:"
ROWS = "for c in range(4):\n            if board[r][c] == board[r][c + 1]"


def plain(*changes):
    return edited(PLAIN, *changes)


def own_game(*changes):
    return edited(OWN_LOGIC, *changes)


def marked(program, at=None, only=""):
    return mark("connect4", program if isinstance(program, dict) else {"connect4.py": program}, at, only)


def lost(result):
    return {check for check in failed(result) if "_manual" not in check}


RIGHT = {
    "plain": PLAIN,
    "recursion, colours, and rules with a sample board on every screen": RECURSIVE,
    "a NumPy script with no main": NUMPY_SCRIPT,
    "NumPy numbers in lists": edited(NUMPY_SCRIPT, '"played:", b)', '*map(list, b), sep="\\n")'),
    "a game with its own logic and no frame": OWN_LOGIC,
    "a grid with row numbers on both sides, drawn twice a turn": plain(
        SHOW,
        '    for n, row in enumerate(board):\n        print("+---" * 7)\n        print(6 - n, *row, 6 - n, sep=" │ ")',
        "    while not over:\n",
        '    while not over:\n        print("Drawing the board")\n        show(board)\n',
    ),
    "another game on offer, and a score": plain(
        "\nmain()\n",
        '\nmain()\nprint("Win or draw! Player 2 wins: 0, Player 2: 0 wins")\n'
        'while input("Again? ") != "N":\n    main()\n',
    ),
    "a draw that names both players": plain('"Draw"', '"Neither Player 1 nor Player 2 wins. It is a draw."'),
    "trials, debugging and stderr": plain(
        "ROW = 6",
        "import sys\nROW = 6",
        "def c4_column_valid",
        'print(c4_input_checker(input("try: ")))\n\ndef c4_column_valid',
        "        show(board)\n",
        '        show(board)\n        print("draw:", c4_draw_game(board), [0, 0, 1, 0, 0, 0, 2])\n'
        '        print("Player 2 wins", file=sys.stderr)\n',
    ),
    "a bare except round input, and a global board": plain(
        '        answer = input("Again: ")',
        '        try:\n            answer = input("Again: ")\n        except:\n            pass',
        "    board = [[0] * COLUMN for _ in range(ROW)]\n",
        "",
        "def show",
        "board = [[0] * COLUMN for _ in range(ROW)]\n\ndef show",
        "board = c4_update_board",
        "c4_update_board",
    ),
    "real questions that mention the Enter key": plain('Player {player}: "', 'Type a column and press Enter: "'),
    "a terse welcome": plain("Welcome to Connect 4. Get four coins in a line to win.", "Welcome! Connect four coins."),
    "functions in a helper file": {
        "rules.py": PLAIN[: PLAIN.index("def show")],
        "main.py": HEADER + "from rules import *\n\n" + PLAIN[PLAIN.index("def show") :],
    },
}

WRONG = {
    "never full": (plain("total == 63", "total == 42"), "draw-full draw-not-full"),
    "0 wraps to the last column": (plain("int(answer) < 1", "int(answer) < 0"), "input-range"),
    "a word crashes": (plain("not answer.isdigit() or ", ""), "input-not-whole"),
    "a piece of 1234567": (plain(CHECKER, 'while answer not in "1234567":'), "input-range input-not-whole"),
    "returns text": (plain("return int(answer)", "return answer"), "input-good"),
    "a second full column is taken": (plain("while board[0]", "if board[0]"), "column-full"),
    "a full column is overwritten": (
        plain("while board[0][column - 1] != 0", "while board[0][column - 1] == 3"),
        "column-full column-bad-answer",
    ),
    "the new answer is not checked": (plain('c4_input_checker(input("Full', 'int(input("Full'), "column-bad-answer"),
    "row 0 is never reached": (plain("ROW - 1, -1, -1", "ROW - 1, 0, -1"), "row-top"),
    "the board is not returned": (
        plain("    return board\n", "", "board = c4_update_board", "c4_update_board"),
        "update-coin update-rest",
    ),
    "the last start in a row is missed": (plain(ROWS, ROWS.replace("4", "3")), "winner-rows"),
    "the edge column is missed": (plain("for c in range(7)", "for c in range(6)"), "winner-columns"),
    "the highest rising diagonals are missed": (plain("range(3, 6)", "range(4, 6)"), "winner-rising"),
    "the lowest falling diagonals are missed": (plain("range(0, 3)", "range(0, 2)"), "winner-falling"),
    "a negative column wraps": (plain(ROWS, ROWS.replace("4", "-3, 4")), "winner-wrap"),
    "one place is tested twice": (plain("board[r + 2][c + 2]", "board[r + 1][c + 1]"), "winner-near winner-wrap"),
    "anyone's four counts": (plain("== player:", "!= 0:"), "winner-player"),
    "everything is a win": (
        plain("return False", "return True"),
        "winner-rows winner-columns winner-rising winner-falling winner-near winner-wrap winner-player",
    ),
    "no welcome": (plain('print("Welcome to Connect 4. Get four coins in a line to win.")', "pass"), "game-welcome"),
    "no question at the start": (plain(ASK_Y, ""), "game-start"),
    "asks for names": (plain(ASK_Y, ASK_Y + '    input("Name? ")\n    input("Name? ")\n'), "game-start"),
    "the board is upside down": (plain(SHOW, SHOW.replace("in board", "in board[::-1]")), "game-board"),
    "the board is in letters": (plain("print(row)", 'print(*[".XO"[x] for x in row])'), "game-board"),
    "the last board is not shown": (
        plain("        show(board)\n", "", "    while not over:\n", "    while not over:\n        show(board)\n"),
        "game-last-board",
    ),
    "player 2 starts": (plain("player = 1\n", "player = 2\n"), "game-turns"),
    "the loser is named": (plain("{player} wins", "{3 - player} wins"), "game-winner"),
    "no draw": (plain("elif c4_draw_game(board)", "elif False"), "game-draw"),
    "move 42 wins and draws": (plain("elif c4_draw_game", "if c4_draw_game"), "game-move-42"),
    "play goes on after a win": (plain(WINS + "\n            over = True", WINS), "game-stops"),
    "a pause after each move": (
        plain("        show(board)\n", '        show(board)\n        input("Press Enter")\n'),
        "game-start",
    ),
    "sure? after each move": (
        plain(
            "        board = c4_up", '        if input("Sure? ") != "y":\n            continue\n        board = c4_up'
        ),
        "game-start",
    ),
    "starts on another word": (plain('input("Ready? ") != "Y"', 'input("Type go: ") != "go"'), "game-start"),
    "a number is added to the winner's text": (plain(WINS, 'print("Player " + player + " wins")'), "game-stops"),
    "a crash after the ending": (plain(WINS + "\n            over = True", WINS + "\n            brake"), "game-stops"),
    "the player never changes": (
        plain("    while not over:\n", "    while not over:\n        player = 1\n"),
        "game-turns game-full-column game-winner game-draw",
    ),
    "the game does not check answers": (plain('c4_input_checker(input(f"', 'int(input(f"'), "game-bad-column"),
    "the game ignores the new column": (plain("column = c4_column_valid", "c4_column_valid"), "game-full-column"),
    "a full column costs the turn": (own_game("== 6:\n", "== 6:\n            moves += 1\n"), "game-full-column"),
    "the game calls none of the functions": (
        own_game(
            "board = c4_update_board(",
            "# ",
            "c4_draw_game(board):\n            print",
            "moves == 42:\n            print",
        ),
        "game-board",
    ),
    "the prompt names the other player": (plain('"Player {player}: "', '"Player {3 - player}: "'), "game-turns"),
    "Player 1 is always the one asked again": (
        own_game(
            "if typed not", "while typed not", "continue\n        x =", 'typed = input("Player 1? ")\n        x ='
        ),
        "game-turns",
    ),
    "the game misses a diagonal": (own_game(", (1, -1)]", "]"), "game-diagonals"),
    "the game sees a win only from a line's end": (
        own_game("            i, j = x", "            count = 1\n            i, j = x", "best = max", "    best = max"),
        "game-rows game-diagonals",
    ),
}


@pytest.mark.parametrize("name", RIGHT)
def test_a_right_program_loses_nothing(name):
    result = marked(RIGHT[name])
    assert lost(result) == set()
    assert not [deduction for deduction in result.deductions if deduction.kind == "loop"]
    assert not [note for note in result.review if "robot" in note.text]


@pytest.mark.parametrize("name", WRONG)
def test_a_wrong_program_loses_just_its_checks(name):
    program, checks = WRONG[name]
    result = marked(program)
    assert lost(result) == set(checks.split())
    assert 0 < loss(result) <= (9 if name != "everything is a win" else 20)


def test_feedback_gives_a_short_call_that_can_be_pasted():
    program = WRONG["the last start in a row is missed"][0]
    feedback = told(marked(program, only="winner-rows"), "winner-rows")
    names = {"board_after": board_after}
    exec(program.removesuffix("main()\n"), names)
    assert eval(feedback["You called"], names) is False
    assert len(feedback["You called"]) <= len('c4_winner_winner(board_after("1234567"), 1)')
    assert "1 1 1 1" in feedback["Board"] and "edge" in feedback["Hint"]


def test_a_board_of_one_shared_row_gets_its_hint():
    result = marked(
        plain("[[0] * COLUMN for _ in range(ROW)]", "[[0] * COLUMN] * ROW", "board = c4_update", "c4_update")
    )
    assert "six times over" in told(result, "game-board")["Hint"]


def test_a_loop_that_never_asks_again_is_named_and_costs_one_item():
    result = marked(
        plain('column = c4_input_checker(input("Full! Again: "))', 'print("Full!")'), hasty_worker("connect4")
    )
    assert lost(result) == {"column-full", "column-bad-answer"}
    assert "while board[0]" in told(result, "column-full")["At"]
    assert not result.deductions


def test_a_retry_does_not_hide_a_board_of_shared_rows():
    code = reference_files("connect4")["connect4.py"]
    in_place = (
        "\n\ndef c4_update_board(board, row, column, player):\n    board[row][column - 1] = player\n    return board\n"
    )
    sound = code.replace("\n\nif __name__", in_place + "\n\nif __name__")
    shared = edited(sound, "[[0] * COLUMN for _ in range(ROW)]", "[[0] * COLUMN] * ROW")
    games = [mark("connect4", {"connect4.py": text}).items["connect4"] for text in (sound, shared)]
    assert in_place in sound and (games[0].earned, games[1].earned) == (27, 27 * 0.75)
