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


def test_the_first_of_two_syntax_errors_in_a_function():
    text = "def f(a):\n    if a\n        return 1\n    for b in a\n        print(b)\n"
    assert [*syntax_fixes(text)] == [(2, "    if a:")]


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
        ("for bet in cash:\n        bet.pop()\n        return bet", "pop()\n    return bet"),
        ("cash += bet", "cash += [bet]"),
        ("return cash + bet / 2", "return (cash + bet) / 2"),
        ("return cash.sort()", "cash.sort()\n    return cash"),
        ("bet = cash.sort()", "bet = sorted(cash)"),
        ("return print(cash)", "return cash"),
        ("return cash.count[bet]", "return cash.count(bet)"),
        ("return cash == ()", "return len(cash) == 0"),
        ("return cash[0]", "if len(cash) == 0:\n        return 0\n    return cash[0]"),
        ("return cash[0] and cash", "return cash and cash[0]"),
        ("for n in len(cash): bet += n", "for n in range(len(cash)):\n        bet += n"),
        ("for n in cash:\n        bet = 0\n        bet += n", "bet = 0\n    for n in cash:\n        bet += n"),
        ("if cash:\n        return 1", "return 1\n    return False"),
        ("return f'${cash}'", "print(f'${cash}')"),
        ("return cash == [4, 1]", "return cash == [1, 4]"),
        ("return csah * csah", "return cash * cash"),
        ("return cash['Suit'] + bet['Suit']", "return cash['suit'] + bet['suit']"),
        ("while not bet:\n        bet = input()", "bet = input()\n    bet = int(bet)"),
        ("cash.append(pay(bet))\n    return 1, 2", "first, bet = pay(bet)\n    cash.append(first)"),
    ],
)
def test_kinds(wrong, right):
    file = SourceFile("a.py", "a", (Cell("code", f"def pay(cash, bet):\n    {wrong}\n"),))
    candidates, place = Candidates(Program(public_plan(assignment("poker")), [file], {})), Place("a.py", 0, 1)
    every = [Candidate(place, number, edit.kind) for number, edit in enumerate(candidates.edits(place))]
    assert any(f"{right}\n" in candidates.rewrite(candidate).text for candidate in every)
    assert all(candidates.program_with(candidate).statements["a.py"] for candidate in every)


def rewrites(code):
    file = SourceFile("a.py", "a", (Cell("code", code),))
    candidates, place = Candidates(Program(public_plan(assignment("poker")), [file], {})), Place("a.py", 0, 1)
    edits = enumerate(candidates.edits(place))
    return [candidates.rewrite(Candidate(place, number, edit.kind)).text for number, edit in edits]


UNTIDY = '''def pay(cash, bet):
  """Two
  lines."""
  # why
  for n in (cash+
            bet):
\t\t\tif n>1: break  # enough

\t\t\telse:
\t\t\t\t\tif n<0:
\t\t\t\t\t\treturn n
  return cash  # all of it
'''.replace("\t", "  ")


def test_an_edit_leaves_the_students_other_lines_as_they_are():
    texts = rewrites(UNTIDY)
    assert UNTIDY.replace("return cash  # all of it", "return bet") in texts
    assert UNTIDY.replace("if n>1: break  # enough", "if n >= 1:\n          break") in texts


def test_a_variable_with_a_methods_name_is_not_taken_for_one():
    assert not [text for text in rewrites("def pay(values, n):\n    return values[n]\n") if "values(n)" in text]


def test_sorting_is_no_fix_where_it_is_the_exercise():
    code = "def pay(cash):\n    out = list(cash)\n    out[0], out[1] = out[1], out[0]\n    return out\n"
    assert not [text for text in rewrites(code) if "sorted" in text]
