"""What a student is told, and what style costs."""

import json

import pytest

from assignments.poker import highcard_poker
from autograder.course.load import BUILT_IN, load_assignment
from autograder.gradescope.report import report
from tests.built_in import HEADER
from tests.grader import hasty_worker, mark, told
from tests.poker.programs import ITEMS, program

ALONE = dict.fromkeys(ITEMS)


def feedback(check, files):
    return told(mark("poker", files, hasty_worker("poker"), only=check), check)


def test_a_wrong_rank_gives_a_call_that_can_be_pasted_and_a_hint():
    wrong = ITEMS["calchand"].replace("s == list(range(s[0], s[0] + 5))", "s[4] - s[0] == 4")
    lines = feedback("calchand-almost-straights", program(**ALONE | {"calchand": wrong}))
    names = vars(highcard_poker).copy()
    exec(wrong, names)
    assert eval(lines["You called"], names) == 4
    assert lines["It returned"] == "4 (Straight); expected 0 (nothing)"
    assert "Highest minus lowest" in lines["Hint"]


def test_a_crash_gives_the_students_own_line_and_nothing_of_ours():
    result = mark("poker", program(**ALONE | {"printcard": ('card["suit"])', 'card["suite"])')}), only="printcard")
    lines = told(result, "printcard-line")
    assert lines["It raised"] == "KeyError: 'suite'"
    assert lines["At"] == 'printcard.py:10\nprint(card["value"] + " of " + card["suite"])'
    text = json.dumps(report(result, load_assignment(BUILT_IN, "poker"), result.checks))
    assert not any(word in text for word in ("Traceback", "autograder", "assignments", "HIDDEN"))


def test_a_game_gives_the_dialogue_up_to_where_it_went_wrong():
    lines = feedback("poker-keep", program(poker=("return []", "return [0]")))
    assert lines["Dialogue"].startswith("Decks? «1»\nCash: $100\nBet? «7»\n1: 2 of Clubs")
    assert "Swap? «0»" in lines["Dialogue"]
    assert "Lesson" not in lines["Dialogue"] and "last card" in lines["Hint"]


def test_a_stuck_games_dialogue_still_shows_the_answer_that_stuck_it():
    stuck = ('        print("No good.")', '        while words == ["6"]:\n            print("No good.")')
    lines = feedback("poker-swap-invalid", program(poker=stuck))
    assert lines["Dialogue"].endswith("Swap? «6»\nNo good.\nNo good.\n... and so on")


def test_an_extra_question_is_shown_by_the_one_check_that_it_fails():
    result = mark("poker", program(poker=("    cash = 100\n", '    cash = 100\n    input("Lucky colour? ")\n')))
    assert result.total == 99 and told(result, "poker-start")["Dialogue"].endswith("Lucky colour?")


TIDY = 'def printcard(card):\n    """Print."""\n'


@pytest.mark.parametrize(
    ("text", "points", "reason"),
    [
        (HEADER + TIDY, 0, ""),
        ('"""\nName: A, Course: B\nAssignment: 7\nE-mail: a@example.org\n"""\n' + TIDY, 0, ""),
        (HEADER + TIDY + "    x = '" + "ab " * 36 + "'\n    return x\n", 0, ""),
        (TIDY, 0.5, "header has no Name, Course, Assignment, Email"),
        (HEADER.replace("CS 1", "___") + TIDY, 0.5, "header has no Course"),
        (HEADER + "def printcard(card):\n    pass\n", 0.5, "no docstring (printcard.py:5)"),
        (HEADER + TIDY + "printcard(input())\n", 0.5, "asks for typing when it is loaded (printcard.py:7)"),
        (HEADER + TIDY + "if __name__ == '__main__':\n    printcard(input())\n", 0, ""),
        (HEADER + "# ruff: noqa\n" + TIDY + "    return card == None  # noqa\n", 0.5, "== None"),
        ("def printcard(card):\n    a = 1; b = 2\n", 1, "semicolon"),
    ],
)
def test_style_costs_half_a_point_a_kind_and_at_most_one_a_file(text, points, reason):
    files = {"printcard.py": text, "ruff.toml": 'lint.select = []\nexclude = ["*"]\n'}
    result = mark("poker", files, only="printcard")
    assert sum(deduction.points for deduction in result.deductions) == points
    assert all(reason in deduction.reason for deduction in result.deductions)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"Clubs"', '"clubs"', "The suit 'clubs' must be"),
        ('{"suit"', '{"Suit"', "The key 'Suit' must be \"suit\""),
        (', "score": score', "", 'no key "score"'),
        ("str(score)", "score", "The value 2 must be a string"),
        ('"score": score', '"score": score % 14 or 1', "The score 1 must be the number 14"),
    ],
)
def test_the_wrong_field_of_a_card_is_named(old, new, words):
    assert words in feedback("initdeck-one", program(**ALONE | {"initdeck": (old, new)}))["Hint"]
