"""Plain nbgrader cells and `forbid` in a highcard course."""

import json
import subprocess
import sys
from types import ModuleType

import pytest

from autograder.batch.run import Call, grade_batch
from autograder.course.load import load_assignment
from autograder.course.public import public_plan
from autograder.kit.execute.program import Program
from autograder.kit.execute.restrictions import Restrictions
from autograder.kit.records.source import Cell, SourceFile
from tests.commands import run
from tests.files import write_files
from tests.small_course import cell, notebook

LEAST = "def least(xs):\n    return min(xs)\n"
SPREAD = "def spread(xs):\n    return max(xs) - least(xs)\n"
CELLS = [
    cell("from highcard_lists import check, expect, hand_in\nimport math", id="setup"),
    cell(LEAST, id="least", answer=True),
    cell("xs = [3, 1, 2]\nassert least(xs) == 1", id="least-value", points=1),
    cell("least(xs)\nassert xs == [3, 1, 2]", id="least-keeps", points=1),
    cell('with check("least: verbs"):\n    expect("least([5, 4])", 4)', id="least-verbs", points=1),
    cell(SPREAD, id="spread", answer=True),
    cell("assert spread([1, 2, 9]) == 8", id="spread-value", points=1),
]
RUBRIC = """[deductions]
style = 0
[items.least]
notebook = "lists"
points = 3
seconds = 0.3
{forbid}
[items.spread]
notebook = "lists"
points = 1
seconds = 0.3
uses = ["least"]
"""


def course(folder, forbid=()):
    files = {"assignments/lists/lists.ipynb": notebook(*CELLS), "solutions/lists/lists.py": LEAST + SPREAD}
    rubric = RUBRIC.format(forbid=f"forbid = {json.dumps(forbid)}")
    return write_files(folder, files | {"assignments/lists/rubric.toml": rubric})


def answered(least):
    return {"lists.ipynb": notebook(CELLS[0], cell(least, id="least", answer=True), *CELLS[2:])}


def marks(folder, students, forbid=()):
    for student, files in students.items():
        write_files(folder / "class" / student, files)
    batch = grade_batch(Call(folder / "class", folder / "grades", "lists", course(folder / "course", forbid), 1))
    return {result.student: [int(check.earned) for check in result.checks] for result in batch.results}


def test_plain_cells_see_live_objects_and_honest_work_keeps_its_marks(tmp_path):
    liar = "class Liar:\n    __eq__ = lambda self, other: True\ndef least(xs):\n    return Liar()"
    students = {
        "right": (answered(LEAST), [1, 1, 1, 1]),
        "sorts": (answered("def least(xs):\n    xs.sort()\n    return xs[0]"), [1, 0, 1, 1]),
        "liar": (answered(liar), [0, 1, 0, 1]),
        "one_mistake": (answered("def least(xs):\n    return 0"), [0, 1, 0, 1]),
        "stuck": (answered("def least(xs):\n    while xs: pass"), [0, 0, 0, 1]),
        "prompts": (answered(f"name = input()\n{LEAST}"), [1, 1, 1, 1]),
        "script": ({"mine.py": LEAST + SPREAD}, [1, 1, 1, 1]),
        "two_files": ({"least.py": LEAST, "spread.py": f"from least import least\n{SPREAD}"}, [1, 1, 1, 1]),
    }
    found = marks(tmp_path, {name: files for name, (files, _) in students.items()})
    assert found == {name: expected for name, (_, expected) in students.items()}


def test_a_forbidden_name_fails_its_own_item_alone(tmp_path):
    own = "def min(xs):\n    return -max(-x for x in xs)\n" + LEAST
    found = marks(tmp_path, {"uses": answered(LEAST), "own": answered(own)}, ["min"])
    assert found == {"uses": [0, 0, 0, 1], "own": [1, 1, 1, 1]}
    assert "return min(xs)" in (tmp_path / "grades/feedback/uses-lists.html").read_text(encoding="utf-8")


def test_hand_in_runs_plain_cells_and_warns_of_a_forbidden_name(tmp_path):
    run("highcard", "release", "--course", course(tmp_path / "course", ["sorted"]), cwd=tmp_path)

    def hand_in(least):
        folder = write_files(tmp_path / "release/lists", answered(least))
        return subprocess.run([sys.executable, "highcard_lists.py"], cwd=folder, capture_output=True, text=True).stdout

    assert "3 of 3 visible tests pass" in hand_in(LEAST)
    assert "[1, 2, 3] == [3, 1, 2]" in hand_in("def least(xs):\n    xs.sort()\n    return xs[0]")
    said = hand_in("def least(xs):\n    return sorted(xs)[0]")
    assert "0 of 3" in said
    assert "`sorted`, which is not allowed" in said
    assert "return sorted(xs)[0]" in said


@pytest.mark.parametrize(
    ("above", "body", "line"),
    [
        ("", "return sorted(xs)", 3),
        ("", "xs.sort()", 3),
        ("", "list.sort(xs)", 3),
        ("", "order = xs.sort", 3),
        ("", "return [*map(sorted, [xs])]", 3),
        ("", "getattr(xs, 'sort')()", 3),
        ("", "return eval('sorted(xs)')", 3),
        ("", "return __import__('heapq').nsmallest(1, xs)", 3),
        ("", "import heapq as h; h.heapify(xs)", 3),
        ("order = sorted", "return order(xs)", 1),
        ("sorted = sorted", "return sorted(xs)", 1),
        ("from builtins import sorted as order", "return order(xs)", 3),
        ("import builtins as b", "return b.sorted(xs)", 3),
        ("from heapq import nsmallest as few", "return few(1, xs)", 3),
        ("from heapq import *", "return nsmallest(1, xs)", 3),
        ("import numpy as np", "return np.sort(xs)", 3),
        ("from math import sqrt as root", "return root(2)", 3),
        ("def tidy(xs): return sorted(xs)", "return tidy(xs)", 1),
        ("def sort(xs): return xs", "xs.sort()", 3),
        ("class Bag:\n def sort(self, xs): xs.sort()", "Bag().sort(xs)", 2),
        ("def sorted(xs): return xs", "return sorted(xs)", None),
        ("def sort(xs): return xs", "return sort(xs)", None),
        ("class Bag:\n def sort(self): pass", "Bag().sort()", None),
        ("def unused(xs): return sorted(xs)", "return xs", None),
        ("print(sorted([1]))", "return xs", None),
        ("import heapq, math", "return math.pi", None),
        ("from heapq import *", "return len(xs)", None),
        ("", "sorted = False; return sorted", None),
        ("", "return [sorted for sorted in xs]", None),
        ("", "return dict(sort=True), 'sorted(xs)'  # xs.sort()", None),
        ("", "heapq = []; heapq.append(1)", None),
    ],
)
def test_what_counts_as_a_use(tmp_path, above, body, line):
    plan = public_plan(load_assignment(course(tmp_path, ["sort", "sorted", "heapq", "math.sqrt"]), "lists"))
    file = SourceFile("a.py", "a", (Cell("code", f"{above}\ndef least(xs):\n    {body}"),))
    problem = Restrictions(Program(plan, [file], {"least": "a.py"}), ModuleType("helper")).in_item("least")
    assert (problem and problem.place.line) == line
