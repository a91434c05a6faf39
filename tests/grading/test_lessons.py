"""Which of a notebook's lessons a game can do without."""

import ast

import pytest

from autograder.course.public import public_plan
from autograder.kit.execute.lessons import without_idle_lessons
from autograder.kit.execute.program import Program
from autograder.kit.records.plan import Plan
from autograder.kit.records.source import Cell, SourceFile
from tests.built_in import assignment

SETUP = "import os\nfrom highcard_poker import deck, draw"


def lessons_kept(lessons, answer):
    plan = Plan(public_plan(assignment("poker")).data)
    plan.given = dict.fromkeys([SETUP, *lessons], "code")
    cells = tuple(Cell("code", text, number) for number, text in enumerate([SETUP, *lessons, answer], 1))
    program = Program(plan, [SourceFile("poker.ipynb", "poker", cells)], {"poker": "poker.ipynb"}, ticks=False)
    kept = [ast.unparse(each.node) for each in without_idle_lessons(program)["poker.ipynb"]]
    return [lesson for lesson in lessons if lesson in kept]


@pytest.mark.parametrize(
    ("lessons", "answer", "kept"),
    [
        (["few = deck(1)", "draw(few)"], "def main():\n    draw(deck(2))", 0),
        (["few = deck(1)", "draw(few)", "other = 2"], "def main():\n    return few", 2),
        (["size = 3", "few = deck(size)", "few.pop()", "other = 2"], "def main():\n    return few", 3),
        (["name = 'scores'", "os.mkdir(name)", "other = 2"], "def main():\n    pass", 2),
        (["open('scores', 'w').close()", "other = 2"], "def main():\n    pass", 1),
        (["prepare()", "other = 2"], "def prepare():\n    pass", 1),
        (["from math import *", "other = floor(2)"], "def main():\n    pass", 2),
    ],
)
def test_a_lesson_stays_if_the_answer_or_anything_outside_could_notice_it(lessons, answer, kept):
    assert lessons_kept(lessons, answer) == lessons[:kept]
