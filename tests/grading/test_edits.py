"""Each kind of mistake has the edit that undoes it among the candidates."""

import pytest

from autograder.course.public import public_plan
from autograder.kit.execute.program import Program
from autograder.kit.records.source import Cell, Place, SourceFile
from autograder.sandbox.edits.candidates import Candidate, Candidates
from autograder.sandbox.edits.syntax import syntax_fixes
from tests.built_in import assignment


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("if a == 1  # why", "if a == 1:  # why"),
        ("if a = 1:", "if a == 1:"),
        ("if a => 1:", "if a >= 1:"),
        ("if a && b:", "if a  and  b:"),
        ("If a:", "if a:"),
        ("whlie a:", "while a:"),
        ("if len(a > 1:", "if len(a) > 1:"),
        ("if len(a)) > 1:", "if len(a) > 1:"),
        ("if a[0) > 1:", "if a[0] > 1:"),
        ('if a == "y:', 'if a == "y":'),
        ("if a == “y”:", 'if a == "y":'),
        ('if f("y" a):', 'if f("y", a):'),
        ("     if a:", "if a:"),
    ],
)
def test_syntax(wrong, right):
    assert (3, f"    {right}") in syntax_fixes(f"def f(a):\n    b = 1\n    {wrong}\n        return 1\n    return 2\n")


def test_a_line_that_slipped_out_of_its_function():
    assert (3, "    return b") in syntax_fixes("def f(a):\n    b = 1\nreturn b\n")
    assert (3, "    c = 2") in syntax_fixes("def f(a):\n    b = 1\nc = 2\n    return b\n")


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("return cash > bet", "return cash >= bet"),
        ("cash =+ bet", "cash += bet"),
        ("cash == bet", "cash = bet"),
        ("return bet == 'y' or 'Y'", "return bet in ('y', 'Y')"),
        ("return range(3)", "return range(4)"),
        ("return cash[bet]", "return cash[bet - 1]"),
        ("return bet == 'Hit'", "return bet == 'hit'"),
        ("return bet.lower", "return bet.lower()"),
        ("return pay(bet, cash)", "return pay(cash, bet)"),
        ("return cash[bet][0]", "return cash[0][bet]"),
        ("return csah", "return cash"),
        ("cash.apend(bet)", "cash.append(bet)"),
        ("pay(cash, bet)", "cash = pay(cash, bet)"),
        ("pay(cash, bet)", "return pay(cash, bet)"),
        ("return pay(cash)", "return pay(cash, bet)"),
        ("return random.choice(bet)", "import random"),
        ("print('$' + cash + ' of ' + bet)", "print('$' + str(cash) + ' of ' + str(bet))"),
        ("print('${cash}')", "print(f'${cash}')"),
        ("bet = input()", "bet = int(input())"),
        ("cash = [[0] * 7] * 6", "cash = [list([0] * 7) for _ in range(6)]"),
        ("for bet in cash:\n        bet.pop()\n        return bet", "return bet"),
    ],
)
def test_kinds(wrong, right):
    file = SourceFile("a.py", "a", (Cell("code", f"def pay(cash, bet):\n    {wrong}\n"),))
    candidates, place = Candidates(Program(public_plan(assignment("poker")), [file], {})), Place("a.py", 0, 1)
    every = [Candidate(place, edit.kind, 1, number) for number, edit in enumerate(candidates.edits(place))]
    assert right in [candidates.describe(candidate)[2] for candidate in every]
    assert all(candidates.program_with(candidate).statements["a.py"] for candidate in every)
