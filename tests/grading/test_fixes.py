"""One slip costs once: the search, the cap, and how the points given back are shown."""

import dataclasses
import re
import tempfile
from decimal import Decimal
from pathlib import Path

import pytest

from autograder.batch.workers import WorkerState, grade
from autograder.course.policy_text import rules_text
from autograder.course.settings import Rubric, read_settings
from autograder.errors import UsageError
from autograder.gradebook.settle import settle
from autograder.gradescope.report import report
from autograder.grading.fixes.mending import Mending
from autograder.grading.fixes.trials import Trials
from autograder.intake import find_hand_ins, read_hand_in
from autograder.model import Mark
from autograder.reports.feedback import write_feedback
from benchmarks.fair_marks import SETS
from tests.built_in import HEADER, as_files, assignment, reference_files, solved_notebooks
from tests.files import edited, write_files
from tests.grader import failed, hasty_worker, mark, told, worker


def changed(name, **changes):
    files = reference_files(name)
    return files | {f"{file}.py": edited(files[f"{file}.py"], *pairs) for file, pairs in changes.items()}


def lost(result):
    """By item of code."""
    items = result.items.items()
    return {name: item.max - item.earned for name, item in items if item.earned < item.max and "manual" not in name}


def slips(result):
    return [note for note in map(str, result.review) if note.startswith("One slip")]


def test_two_slips_in_different_items_are_each_capped():
    result = mark(
        "poker", changed("poker", calchand=('card["score"] for', 'card["Score"] for'), poker=("(cash)\n", "(csah)\n"))
    )
    assert lost(result) == {"calchand": 7.5, "poker": 10}
    assert "`bet = ask_bet(csah)` -> `bet = ask_bet(cash)`" in slips(result)[1]


def test_syntax_errors_in_one_file_cost_only_their_own_items():
    result = mark(
        "connect4",
        changed("connect4", connect4=('!= "Y":', '!= "Y"', "in coins:\n        for", "in coins\n        for")),
    )
    assert lost(result) == {"c4_winner_winner": 5, "connect4": 6.75}


@pytest.mark.parametrize(
    "slip", [('"__main__":', '"__main__"'), ("in board:\n        print", "in board\n        print")]
)
def test_a_syntax_error_outside_the_required_functions_is_the_games(slip):
    assert lost(mark("connect4", changed("connect4", connect4=slip))) == {"connect4": 6.75}


def test_shared_rows():
    slip = ("[[0] * COLUMN for _ in range(ROW)]", "[[0] * 7] * 6", "[spaces.copy() for spaces in board]", "board")
    result = mark("connect4", changed("connect4", connect4=slip))
    assert lost(result) == {"connect4": 6.75}
    assert "one list shared" in slips(result)[0]


def test_a_slip_in_a_notebook_names_its_cell():
    files = as_files(solved_notebooks("connect4"))
    files["connect4.ipynb"] = edited(files["connect4.ipynb"], "length >= 4", "length > 4")
    result = mark("connect4", files)
    assert lost(result) == {"c4_winner_winner": 5}
    place, line = told(result, "winner-rows")["The slip"].split("\n")
    assert place.startswith("connect4.ipynb, cell ") and line == "if length > 4:"


def test_a_constant_at_the_top_level():
    files = changed(
        "connect4", connect4=("ROW = 6", "ROW = 6\nTO_WIN = 5", "length >= 4", "length == TO_WIN or length > TO_WIN")
    )
    result = mark("connect4", files)
    assert lost(result) == {"c4_winner_winner": 5}
    assert "`TO_WIN = 5` -> `TO_WIN = 4`" in slips(result)[0]


def test_an_edit_that_breaks_another_items_checks_is_no_fix():
    slip = (
        "ROW = 6",
        "ROW = 6\nN = 5",
        "length >= 4",
        "length in range(N, 9)",
        'list("1234567")',
        'list("1234567") or N != 5',
    )
    assert not [note for note in slips(mark("connect4", changed("connect4", connect4=slip))) if "N = 4" in note]


def test_only_the_checks_that_the_edit_mends_are_capped():
    other = ("len(hand) != 5", "not hand[4:]")
    alone = lost(mark("poker", changed("poker", calchand=other), only="calchand"))["calchand"]
    result = mark("poker", changed("poker", calchand=(*other, "hand}) == 1", "hand}) != 1")))
    assert 0 < alone < 7.5 and lost(result) == {"calchand": alone + Decimal("7.5")}


@pytest.mark.parametrize("body", ["pass", "return 0", "return -1", "raise NotImplementedError()", "return 1 +"])
def test_stubs_and_constant_answers_gain_nothing(body):
    result = mark("poker", {"calchand.py": f"{HEADER}def calchand(hand):\n    {body}\n"}, only="calchand")
    assert not slips(result) and not any(check.given_back for check in result.checks)


def test_a_constant_answer_above_working_code_gains_nothing():
    code = edited(reference_files("poker")["calchand.py"], "    scores = [", "    return 0\n    scores = [")
    assert not slips(mark("poker", {"calchand.py": code}, only="calchand"))


def test_code_built_to_crash_a_parser_is_only_unreadable_code():
    result = mark(
        "poker", {"calchand.py": f"{HEADER}def calchand(hand):\n    return {'-' * 100_000}hand\n"}, only="calchand"
    )
    assert result.items["calchand"].earned == 0


def test_it_is_off_unless_set():
    poker = assignment("poker")
    plain = dataclasses.replace(poker, items=tuple(dataclasses.replace(item, one_slip=None) for item in poker.items))
    at = WorkerState([plain], [])
    try:
        files = {"calchand.py": edited(reference_files("poker")["calchand.py"], "if flush:", "if flush")}
        assert mark("poker", files, at).items["calchand"].earned == 0
    finally:
        at.sandbox.close()
    assert "slip" not in rules_text(plain)
    assert "at most 7.5 in `calchand` and 10 in `poker`" in rules_text(poker)


def test_a_cap_of_nothing_is_refused(tmp_path):
    write_files(tmp_path, {"rubric.toml": "[items.f]\npoints = 1\none_slip = 0"})
    with pytest.raises(UsageError, match="items.f.one_slip: must be a number, 1 or more"):
        read_settings(tmp_path / "rubric.toml", Rubric)


@pytest.fixture(scope="module")
def graded():
    poker = assignment("poker")
    with tempfile.TemporaryDirectory() as folder:
        path = write_files(Path(folder, "ada"), changed("poker", calchand=("hand}) == 1", "hand}) != 1")))
        with find_hand_ins(path, [poker]) as (hand_in,):
            (submission,) = read_hand_in(hand_in, [poker])
    return poker, submission, grade(worker("poker"), submission)


@pytest.mark.parametrize("below", ["if not isinstance(hand", "scores = ["])
def test_deep_recursion_uses_up_the_search_in_a_few_tries(monkeypatch, below):
    tried, check = [], Trials.check
    monkeypatch.setattr(Trials, "check", lambda *given, **named: tried.append(given) or check(*given, **named))
    endless = f"import sys\n    sys.setrecursionlimit(10**7)\n    print(calchand(hand))\n    {below}"
    files = changed("poker", calchand=(below, endless))
    assert lost(mark("poker", files, hasty_worker("poker"), only="calchand"))["calchand"] > 20
    assert 0 < len(tried) < 120


def test_the_search_is_repeatable(graded):
    assert grade(worker("poker"), graded[1]) == graded[2]


def test_every_report_adds_up_and_only_the_instructor_sees_the_edit(graded, tmp_path):
    result = settle(*graded, {}, [])
    assert result.total == sum(check.earned for check in result.checks) == Decimal("92.5")
    assert all(check.earned < check.max for check in result.checks if check.given_back)
    gradescope = report(result, graded[0], result.checks)
    assert sum(test["score"] for test in gradescope["tests"]) == pytest.approx(92.5)
    write_feedback(tmp_path, result, *graded[:2])
    for shown in (str(gradescope), (tmp_path / result.feedback).read_text(encoding="utf-8")):
        assert "calchand.py:24" in shown and "a wrong operator" in shown and "hand}) == 1" not in shown
    assert "hand}) == 1" in slips(result)[0]


def test_a_hand_mark_replaces_the_points_given_back(graded):
    check = next(check for check in graded[2].checks if check.given_back)
    result = settle(*graded, {check.id: Mark(check.max)}, [])
    assert result.total == Decimal("92.5") - check.earned + check.max
    assert next(each for each in result.checks if each.id == check.id).given_back == 0


def test_a_game_that_suits_its_own_faulty_item_keeps_it_while_another_is_replaced():
    files = changed("poker", calchand=(">= LOW", "> LOW"), poker=("card, deck = dealcard", "deck, card = dealcard"))
    files["dealcard.py"] = edited(files["dealcard.py"], "deck[0], deck[1:]", "deck[1:], deck[0]")
    result = mark("poker", files)
    assert lost(result).keys() == {"calchand", "dealcard"} and "calchand-high-pairs" in failed(result)


def beginners_files(game, student):
    return {path.name: path.read_text() for path in (SETS / "1" / game / student).glob("*.py")}


def beginners(game, student, file, *changes, only=""):
    files = beginners_files(game, student)
    return mark(game, files | {file: edited(files[file], *changes)}, only=only)


def mayas_calchand(*changes):
    return beginners("poker", "maya", "calchand.py", *changes, only="calchand")


def test_a_forgotten_sort():
    result = mayas_calchand("    counts.sort()\n", "")
    assert lost(result)["calchand"] == 7.5
    assert result.fixes[0].kinds == ("a list that is not in order",)


def test_two_edits_cost_the_cap_twice():
    result = mayas_calchand("suits = set()", "suits = set", "len(counts)", "len(cuonts)")
    (fix,) = result.fixes
    assert (fix.item, fix.whole, [place.line for place in fix.lines]) == ("calchand", True, [14, 27])
    assert set(fix.checks) == failed(result)
    assert lost(result)["calchand"] <= 15


def test_two_syntax_errors_in_one_function_cost_the_cap_twice():
    assert lost(mayas_calchand("    if flush:", "    if flush", "counts == [5]", "counts = [5]"))["calchand"] == 15


def test_three_slips_are_three_edits():
    result = mayas_calchand("scores.append", "scores.apend", "    counts.sort()\n", "", "score >= 11", "score > 11")
    (fix,) = result.fixes
    assert fix.whole and len(fix.kinds) == len(fix.lines) == 3
    assert lost(result)["calchand"] == 7.5 + 7.5 + 2  # the last mends less than its cap


def test_a_key_that_one_function_misspells_each_time_is_one_edit():
    result = mayas_calchand('scores.append(each["score"])', 'scores.append(max(each["Score"], each["Score"]))')
    assert lost(result)["calchand"] == 7.5


def test_a_crash_is_capped_in_an_unfinished_function():
    unfinished = ("    if counts == [5]:\n        return 10\n", "")
    alone = lost(mayas_calchand(*unfinished))["calchand"]
    result = mayas_calchand(*unfinished, "scores.append", "scores.apend")
    assert lost(result)["calchand"] == alone + Decimal("7.5") and not result.fixes[0].whole


def test_a_crash_behind_a_crash_is_found_and_no_needless_edit_is_charged():
    slips = ("bet = int(typed)", "bet = typed", "hand[position - 1]", "hand[position]")
    result = beginners("poker", "maya", "poker.py", *slips)
    (fix,) = result.fixes
    assert fix.whole and fix.changed("+") == "bet = int(typed)\nhand[position - 1] = new_card"
    assert 10 < lost(result)["poker"] <= 20 and not result.open


@pytest.mark.parametrize(
    "mistake",
    [("d_total = sum(d_values)", "d_total = sum(values[p])"), ("[up_value, down_value]", "[up_value, value]")],
)
def test_the_dealer_uses_a_players_variable(mistake):
    result = beginners("blackjack", "priya", "blackjack.py", *mistake)
    assert lost(result) == {"blackjack": 11.25} and mistake[0] in result.fixes[0].changed("+")


TWO_TURNS = """
    while True:
        column1 = c4_column_valid(board, c4_input_checker(input("Player 1, choose a column: ")))
        row1 = c4_row_finder(board, column1)
        board = c4_update_board(board, row1, column1, 1)
        show_board(board)
        if c4_winner_winner(board, 1):
            print("Player 1 wins!")
            return
        column2 = c4_column_valid(board, c4_input_checker(input("Player 2, choose a column: ")))
        row2 = c4_row_finder(board, column2)
        board = c4_update_board(board, row2, column2, 2)
        show_board(board)
        if c4_winner_winner(board, 2):
            print("Player 2 wins!")
            return
        if c4_draw_game(board):
            break
"""


@pytest.mark.parametrize("mistake", [("row2, column2", "row1, column2"), ("(board, column2)", "(board, column1)")])
def test_one_player_uses_the_others_variable(mistake):
    files = reference_files("connect4")
    loop = re.search(r"(?s)\n    player = 1\n.*= 3 - player\n", files["connect4.py"])[0]
    result = mark("connect4", files | {"connect4.py": edited(files["connect4.py"], loop, edited(TWO_TURNS, *mistake))})
    assert lost(result) == {"connect4": 6.75}
    assert mistake[0] in result.fixes[0].changed("+")


def test_a_missing_return_is_shown_at_the_def():
    result = mayas_calchand("    return 0\n", "")
    assert result.fixes[0].lines[0].line == 9 and result.fixes[0].changed("+") == "return 0"


def test_an_edit_that_only_keeps_faulty_code_from_running_earns_nothing():
    # Skipping the loop would mend every rank but the pairs. No small edit mends the loop itself.
    faulty = "    if len(scores) == 5:\n        best = hand.best().of(scores.rank())\n    counts = []\n"
    result = mayas_calchand("    counts = []\n", faulty, "score >= 11", "score % 9 == 5")
    assert not any(check.given_back for check in result.checks) and not result.fixes


def test_turning_a_loops_condition_round_earns_nothing():
    faulty = "    n = 0\n    while n < 5:\n        n += hand.best().of(scores.rank())\n    counts = []\n"
    result = mayas_calchand("    counts = []\n", faulty, "score >= 11", "score % 9 == 5")
    assert lost(result)["calchand"] > 20 and not result.fixes


def test_a_fix_that_passes_just_what_a_constant_would_earns_nothing():
    code = "def calchand(hand):\n    rank = 0\n    if hand == 7:\n        rank = 1\n    return rnak\n"
    result = mark("poker", {"calchand.py": HEADER + code}, only="calchand")
    assert result.items["calchand"].earned == 0 and not result.fixes


def test_an_item_without_the_setting_gets_its_fix_and_no_points():
    result = mark("poker", changed("poker", dealcard=("deck[1:]", "deck[2:]")))
    (fix,) = result.fixes
    assert (fix.item, fix.whole) == ("dealcard", True) and "deck[1:]" in fix.changed("+")
    assert not any(check.given_back for check in result.checks) and not slips(result)


def test_right_work_is_not_searched(monkeypatch):
    monkeypatch.delattr(Mending, "find")
    assert mark("poker", reference_files("poker")).total == 100


def respelt(game, old, new):
    return {name: re.sub(old, new, text) for name, text in reference_files(game).items()}


@pytest.mark.parametrize(
    ("game", "old", "new"),
    [
        ("poker", r"(?<=[\"'])suit(?=[\"'])", "Suit"),
        ("poker", r"(?<=[\"'])value(?=[\"'])", "rank"),
        ("poker", r"(?<![.\w])initdeck(?=\(|\n)", "init_deck"),
        ("poker", r"(?<![.\w])calchand(?=\(|\n)", "calcHand"),
        ("connect4", "c4_", ""),
        ("connect4", "c4_winner_winner", "has_won"),
    ],
)
def test_one_spelling_throughout_costs_a_tenth_of_what_it_blocks(game, old, new):
    result = mark(game, respelt(game, old, new))
    (fix,) = result.fixes
    blocked = sum(check.max for check in result.checks if check.id in fix.checks)
    assert blocked >= 10 and fix.whole and len(fix.lines) <= 3
    assert sum(lost(result).values()) == blocked / 10


def test_keys_that_have_changed_places_are_told_by_the_checks():
    files = beginners_files("poker", "maya")
    for old, new in (("value", "rank"), ("score", "value")):
        files = {name: re.sub(rf"(?<=[\"']){old}(?=[\"'])", new, text) for name, text in files.items()}
    result = mark("poker", files)
    assert len(result.fixes) == 1 and 94 < result.total < 95


def test_a_helper_does_not_stand_in_for_a_function_that_is_not_written():
    files = beginners_files("poker", "maya")
    del files["calchand.py"]
    result = mark("poker", files, only="calchand")
    assert result.items["calchand"].earned == 0 and not result.fixes


def test_a_slip_behind_a_spelling_is_still_found():
    files = respelt("connect4", "c4_winner_winner", "c4_winnerWinner")
    result = mark("connect4", files | {"connect4.py": edited(files["connect4.py"], "length >= 4", "length > 4")})
    assert [fix.kinds[0][:6] for fix in result.fixes] == ["a name", "a wron"]
    assert 5 < sum(lost(result).values()) < 10


def test_a_function_that_is_not_called_gets_the_variable_that_its_like_get():
    result = beginners("connect4", "kwame", "connect4.py", "elif c4_draw_game(grid):", "elif c4_draw_game:")
    assert lost(result) == {"connect4": 6.75} and result.fixes[0].changed("+") == "elif c4_draw_game(grid):"
