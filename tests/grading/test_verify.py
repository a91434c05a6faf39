"""`highcard verify` notices an unsound assignment. The full mutation run is a separate command."""

import ast
import json

import pytest

from autograder.verify.mutants import mutants
from tests.commands import run_unchecked
from tests.poker.programs import course_of


def test_mutants_change_operators_constants_and_statements_but_not_wording():
    code = 'def f(n: int):\n    """Doc."""\n    if n < 2:\n        raise ValueError("no")\n    print("hi", n + 1)\n'
    made = list(mutants("f.py", code))
    assert len({mutant.text for mutant in made} | {ast.unparse(ast.parse(code))}) == len(made) + 1
    assert [mutant.name.removeprefix("f.py f: ") for mutant in made] == [
        "drop `if n < 2:`",
        "`if n < 2:` -> `if n <= 2:`",
        "`if n < 2:` -> `if n > 2:`",
        "`n < 2:` -> `n < 3:`",
        "`n < 2:` -> `n < 1:`",
        "drop `raise ValueError('no')`",
        "drop `print('hi', n + 1)`",
        "`print('hi', n + 1)` -> `print('hi', n - 1)`",
        "`n + 1)` -> `n + 2)`",
        "`n + 1)` -> `n + 0)`",
    ]


@pytest.fixture
def course(tmp_path):
    return course_of(tmp_path, "dealcard")


def verify(course, *flags):
    done = run_unchecked("highcard", "verify", "--course", course, "--jobs", 1, *flags)
    return done.returncode, done.stdout + done.stderr


def replace_in(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_a_weak_test_leaves_a_survivor_until_it_is_explained(course):
    assert verify(course)[0] == 0
    replace_in(course / "assignments/poker/dealcard.ipynb", json.dumps('"dealcard([])", ')[1:-1], "")
    replace_in(course / "solutions/poker/dealcard.py", "or not deck", "or len(deck) == 0")
    assert "dealcard.ipynb differ from solutions/" in verify(course)[1]
    status, said = verify(course, "--sync")
    survivors = [line.split(": ", 2)[2] for line in said.splitlines() if "FAIL survivor" in line]
    assert status == 1 and any("== -1" in name for name in survivors)
    (course / "assignments/poker/equivalent.toml").write_text(f'[a]\nreason = "x"\nmutants = {json.dumps(survivors)}\n')
    assert verify(course)[0] == 0


def test_a_wrong_reference_and_points_that_make_no_sense(course):
    replace_in(course / "solutions/poker/dealcard.py", "deck[0]", "deck[-1]")
    status, said = verify(course, "--quick", "--sync")
    assert status == 1 and "the reference loses points" in said
    replace_in(course / "assignments/poker/rubric.toml", "points = 5", "points = -5")
    status, said = verify(course)
    assert status == 2 and "items.dealcard.points" in said
