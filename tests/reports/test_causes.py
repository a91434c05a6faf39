"""Feedback starts with the costliest causes, and tells each once."""

from dataclasses import replace
from decimal import Decimal

import pytest

from autograder.gradebook.settle import settle
from autograder.kit.records.source import Place
from autograder.kit.testing.forms import wrong_form
from autograder.model import Fix, Mark
from autograder.reports.causes import causes_of
from autograder.reports.feedback import feedback_text, write_feedback
from autograder.reports.overview import overviews
from tests.built_in import reference_files
from tests.grader import mark, told
from tests.reports.records import DICE, LOOP, LOOP_LINE, STYLE, findings, result, submission

WINNER = """
def c4_winner_winner(board, player):
    for row in range(6):
        for column in range(7):
            if all([board[row][column + step] == player for step in range(4)]):
                return True
    return False
"""


def with_symptoms(*failed, student="ada", deductions=(), fixes=(), marks=None, **symptoms):
    found = findings(*failed, *symptoms, deductions=deductions)
    checks = tuple(replace(check, symptom=symptoms.get(check.id, "")) for check in found.checks)
    return settle(DICE, submission(student), replace(found, checks=checks, fixes=fixes), marks or {}, [])


def connect4(code, only):
    return mark("connect4", {"connect4.py": code}, only=only)


def test_a_loop_that_runs_too_far_is_not_asked_whether_it_goes_far_enough():
    graded = connect4(WINNER, "c4_winner_winner")
    crashes = [check for check in graded.checks if check.symptom == "stops with IndexError"]
    assert len(crashes) > 3 and all("run too far" in dict(check.lines)["Hint"] for check in crashes)
    first = causes_of(graded)[0]
    assert {check.id for check in crashes} <= {check.id for check in first.checks}


@pytest.mark.parametrize(
    ("code", "symptom", "said"),
    [
        ("def c4_row_finder(board):\n    return 5", "the call does not fit the def", "`def` line"),
        ("def c4_row_finder(board, column):\n    print(5)", "returns None", "Printing is not returning"),
        ("def c4_row_finder(board, column):\n    return '5'", "the result has the wrong form", "is text, but"),
        ("def c4_row_finder(board, column):\n    return board[9]", "stops with IndexError", "past the end"),
        ("def c4_row_finder(board, column)\n    return 5", "a syntax error", "expected ':'"),
        ("def c4_rowFinder(board, column):\n    return 5", "a name that is spelt otherwise", "there is c4_rowFinder"),
        ("def c4_row_finder(board, column):\n    raise NotImplementedError()", "not written yet", ""),
        ("def c4_draw_game(board):\n    return True", "not written yet", "not written yet"),
    ],
)
def test_what_keeps_a_call_from_its_logic_is_named_in_place_of_the_checks_hint(code, symptom, said):
    code += "\n\ndef c4_update_board(board, row, column, player):\n    return board\n"
    checks = [check for check in connect4(code, "c4_row_finder").checks if check.item == "c4_row_finder"]
    checks = [check for check in checks if check.state == "failed"]
    assert checks and {check.symptom for check in checks} == {symptom}
    assert all(said in str(check.lines) and "lowest" not in dict(check.lines).get("Hint", "") for check in checks)


def test_a_crash_on_a_bad_argument_keeps_the_hint_about_refusing_it():
    graded = mark(
        "poker", {"printcard.py": "def printcard(c):\n    print(c['value'], 'of', c['suit'])"}, only="printcard"
    )
    (crash,) = [check for check in graded.checks if check.symptom == "stops with KeyError"]
    assert "spelt" not in told(graded, crash.id)["Hint"]


@pytest.mark.parametrize(
    ("value", "right", "said"),
    [
        (4, 5, None),
        ([1], (2, 3), None),
        (0, True, None),
        ([], [{"a": 1}], None),
        ({"a": 1}, {"a": 2, "b": 1}, None),
        ("False", False, "The result is text, but it should be True or False."),
        (True, 7, "The result is True or False, but it should be a number."),
        ((10, "King"), ("King", 10), "Item 0 of the result is a number, but it should be text."),
        (("King", 10, 1), ("King", 10), "The result should hold 2 things, but it holds 3."),
        ([{"Suit": 1}], [{"suit": 1}], "Item 0 of the result has the key 'Suit', and lacks the key 'suit'."),
    ],
)
def test_only_a_difference_of_form_takes_the_hints_place(value, right, said):
    found = wrong_form(value, right)
    assert (found and found.hint) == said


def test_unwritten_items_are_one_cause_and_are_told_once(tmp_path):
    files = {"initdeck.py": reference_files("poker")["initdeck.py"]}
    graded = mark("poker", files, only="dealcard printcard calchand")
    (cause,) = causes_of(graded)
    assert (cause.title, cause.lost) == ("dealcard, printcard and calchand: not written yet", 40)
    write_feedback(tmp_path, graded, None, submission())
    assert (tmp_path / graded.feedback).read_text(encoding="utf-8").count("No file defines") == 1
    assert feedback_text(graded, "Poker").count("No file defines") == 1


def test_the_costliest_come_first_and_a_charged_loop_goes_with_its_checks():
    graded = with_symptoms("refuses", range="a loop that never ends", deductions=[STYLE, LOOP])
    assert [(cause.title, cause.lost) for cause in causes_of(graded)] == [
        ("roll: a loop that never ends", 40),
        ("roll: loses points on “refuses bad sides”", 20),
        ("Style deduction", Decimal("0.5")),
    ]


def test_a_fix_is_one_cause_at_its_lines_and_the_page_keeps_the_edit_secret(page, tmp_path):
    line = Place("dice.ipynb", 2, 5)
    fix = Fix("roll", True, (line,), "-return 1 < sides\n+return SECRET", ("range", "refuses"), ("a wrong operator",))
    graded = with_symptoms("range", "refuses", fixes=(fix,))
    write_feedback(tmp_path, graded, DICE, submission())
    page.goto((tmp_path / graded.feedback).as_uri())
    assert page.locator("h2").first.inner_text() == "Start here"
    (shown,) = page.locator(".cause").all_inner_texts()
    assert all(text in shown for text in ("a wrong operator", "50 lost, in 2 checks", "return 1 < sides", "roll(6)"))
    assert page.content().count("roll(6)") == 1 and "SECRET" not in page.content()
    page.click(".cause a >> nth=0")
    assert page.inner_text(":target").strip() == "return 1 < sides"


def test_at_most_three_start_the_page_and_one_with_no_line_points_at_the_def(page, tmp_path):
    found = findings("range", "plays", deductions=[LOOP, STYLE])
    found = replace(found, checks=tuple(replace(check, place=None) for check in found.checks))
    work = submission(items={"roll": "dice.ipynb"})
    graded = settle(DICE, work, found, {}, [])
    write_feedback(tmp_path, graded, DICE, work)
    page.goto((tmp_path / graded.feedback).as_uri())
    _, roll, loop = page.locator(".cause").all_inner_texts()
    assert "def roll(sides):" in roll and str(LOOP_LINE) in loop


def test_a_markers_comment_is_never_folded_away():
    marks = {"refuses": Mark(Decimal(5), "Nearly there.")}
    assert "Nearly there." in feedback_text(with_symptoms(range="too slow", refuses="too slow", marks=marks), "Dice")


def test_the_class_page_counts_a_student_once_for_a_cause():
    stuck = [with_symptoms(student=name, range="too slow", refuses="too slow") for name in ("ada", "bo")]
    (overview,) = overviews([*stuck, result("cy", "range"), result("di")], {"dice": DICE})
    assert [(each.symptom, len(each.results)) for each in overview.causes()] == [("too slow", 2), ("", 1)]
