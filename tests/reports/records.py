"""A small invented assignment and class, built by hand."""

from dataclasses import replace
from decimal import Decimal
from pathlib import Path

from autograder.gradebook.adjustment_rows import Adjustment
from autograder.gradebook.settle import settle
from autograder.kit.records.source import Cell, Notebook, Place, SourceFile
from autograder.model import Assignment, Check, CheckResult, Deduction, Findings, Item, Submission

LESSON = Cell("markdown", "# Dice\nThe lesson that everyone was given.", 1)
CODE = 'def roll(sides):\n    """Roll one die."""\n    while True:  # for ever\n        pass\n    return 1 < sides'
MANUAL = Cell("markdown", "## Goal\nRoll higher than the computer.", 3)
LOOP_LINE = Place("dice.ipynb", 2, 3)
LOOP = Deduction("loop", Decimal(10), str(LOOP_LINE), "This loop has no way out.", (LOOP_LINE,))
STYLE = Deduction("style", Decimal("0.5"), "dice.ipynb", "The header is not filled in.")
LINES = (("You called", "roll(6)"), ("It returned", "7; expected 1 to 6"), ("Hint", "Does randint include its end?"))


def item(name, *checks, manual=False):
    checks = tuple(Check(key, title, name, Decimal(points), "", "", manual) for key, title, points in checks)
    return Item(name, "dice", "function", (name,), (), sum(check.points for check in checks), 2.0, checks)


DICE = Assignment(
    name="dice",
    title="Dice",
    course_name="Programming 101",
    course=Path("course"),
    folder=Path("course/assignments/dice"),
    zip_name="Homework1.zip",
    items=(
        item("roll", ("range", "stays in range", 30), ("refuses", "refuses bad sides", 20)),
        item("game", ("plays", "plays a round", 50)),
    ),
    notebooks=(Notebook("dice", (LESSON,), frozenset(), frozenset()),),
)
PROJECT = replace(
    DICE, name="project", title="Project", items=(*DICE.items, item("manual", ("clear", "is clear", 6), manual=True))
)


def submission(student="ada", **changes):
    file = SourceFile("dice.ipynb", "dice", (LESSON, Cell("code", CODE, 2), MANUAL))
    return replace(Submission(student, "dice", (file,)), **changes)


def findings(*failed, assignment=DICE, deductions=(), review=(), lines=LINES):
    def outcome(check):
        result = CheckResult(check.id, check.title, check.item, "passed", check.points, check.points)
        if check.manual:
            return replace(result, state="open", earned=Decimal(0))
        if check.id in failed:
            return replace(result, state="failed", earned=Decimal(0), lines=lines, place=LOOP_LINE)
        return result

    return Findings(tuple(map(outcome, assignment.checks)), tuple(deductions), tuple(review))


def row(action, value, reason="Agreed in office hours."):
    return Adjustment(2, "ada", "", action, value, reason)


def result(student="ada", *failed, assignment=DICE, deductions=(), marks=None, rows=(), **changes):
    found = findings(*failed, assignment=assignment, deductions=deductions)
    return settle(assignment, submission(student, **changes), found, marks or {}, rows)
