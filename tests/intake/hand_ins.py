"""A small course, and ways to hand work in for it."""

import json
from decimal import Decimal
from pathlib import Path

from autograder.intake import find_hand_ins, read_hand_in
from autograder.intake.attempts import choose_attempt
from autograder.intake.course import course_index
from autograder.intake.uploads import read_uploads
from autograder.kit.records.source import Cell, Notebook
from autograder.model import Assignment, Check, Item
from tests.files import write_files, zipped

FUNCTIONS = ("initdeck", "shuffledeck", "dealcard", "printcard", "calchand")
TWENTY_ONE = ("player_card", "dealer_check")
FOUR = ("c4_row_finder", "c4_winner_winner")
MANUALS = ("user_manual", "technical_manual")


def cell(text, id=None, kind="code"):
    metadata = {"nbgrader": {"grade_id": id}} if id else {}
    return {"cell_type": kind, "metadata": metadata, "source": text.splitlines(keepends=True)}


def notebook(cells):
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5}, ensure_ascii=False)


def stub(name):
    return f'def {name}(value):\n    """Say what it does."""\n    # YOUR CODE HERE\n    raise NotImplementedError()\n'


def function(name, result=1):
    return f'def {name}(value):\n    """Déjà vu."""\n    total = {result}\n    return total\n'


def game(*functions):
    calls = "".join(f"    {name}(answer)\n" for name in functions)
    return f'def main():\n    answer = input("How many? ")\n{calls}'


def check_text(name):
    return f'with check("{name} works"):\n    assert call("{name}", 1) == 1\n'


def code_cells(assignment, answers):
    """The cells of a notebook of code: `answers` maps each function to its answer cell's text."""
    cells = [cell("Name:\n", "header", "markdown"), cell(f"from highcard_{assignment} import check, call\n")]
    for name, text in answers.items():
        cells += [
            cell(f"## {name} in {assignment}\n\n```python\ndef {name}(value):\n    return ...\n```\n", kind="markdown"),
            cell(text, f"{assignment}-{name}-answer"),
            cell(check_text(name), f"{assignment}-{name}-test"),
        ]
    return cells


def manual_cells(name, text="YOUR ANSWER HERE"):
    return [cell(f"# The {name}", kind="markdown"), cell(text, f"{name}-text", "markdown")]


def _assignment(name, zip_name, items, books):
    def item(title, book, kind, functions):
        checks = [Check(f"{name}-{each}-test", each, title, Decimal(1), "", check_text(each)) for each in functions]
        return Item(title, book, kind, functions, (), Decimal(10), 2.0, tuple(checks))

    def released(title, cells):
        ids = {each["metadata"]["nbgrader"]["grade_id"] for each in cells if each["metadata"]}
        tests = frozenset(id for id in ids if id.endswith("-test"))
        plain = tuple(Cell(each["cell_type"], "".join(each["source"]), n) for n, each in enumerate(cells, 1))
        return Notebook(title, plain, frozenset(ids - tests), tests)

    notebooks = tuple(released(*each) for each in books.items())
    return Assignment(
        name,
        name,
        "Games",
        Path("no-course"),
        Path("no-course", name),
        zip_name,
        tuple(item(*p) for p in items),
        notebooks,
    )


def _project(name, functions):
    items = [(each, name, "function", (each,)) for each in functions] + [("main", name, "game", ("main",))]
    books = {name: code_cells(name, {each: stub(each) for each in (*functions, "main")})}
    books |= {each: manual_cells(each) for each in MANUALS}
    return _assignment(name, f"{name}.zip", items + [(each, each, "text", ()) for each in MANUALS], books)


POKER_RELEASE = {name: code_cells("poker", {name: stub(name)}) for name in FUNCTIONS}
POKER_RELEASE["poker"] = code_cells("poker", {"main": stub("main")})
POKER = _assignment(
    "poker",
    "Homework7.zip",
    [(name, name, "function", (name,)) for name in FUNCTIONS] + [("poker", "poker", "game", ("main",))],
    POKER_RELEASE,
)
BLACKJACK = _project("blackjack", TWENTY_ONE)
CONNECT4 = _project("connect4", FOUR)
SHOWDOWN = _assignment(
    "showdown",
    "showdown.zip",
    [("init", "showdown", "function", ("prepare",)), ("plain", "showdown", "function", ("prepare", "compare"))],
    {"showdown": code_cells("showdown", {"prepare": stub("prepare"), "compare": stub("compare")})},
)
COURSE = (POKER, BLACKJACK, CONNECT4, SHOWDOWN)


def poker_cells(name, result=1):
    return code_cells("poker", {"main": game(*FUNCTIONS)} if name == "poker" else {name: function(name, result)})


def poker_notebooks(result=1):
    return {f"{name}.ipynb": notebook(poker_cells(name, result)) for name in (*FUNCTIONS, "poker")}


def poker_scripts(result=1):
    imports = "".join(f"from {name} import {name}\n" for name in FUNCTIONS)
    return {f"{name}.py": function(name, result) for name in FUNCTIONS} | {"poker.py": imports + game(*FUNCTIONS)}


def poker_release():
    files = {f"{name}.ipynb": notebook(cells) for name, cells in POKER_RELEASE.items()}
    return files | {"highcard_poker.py": function("calchand"), "test_poker.py": "import highcard_poker\n"}


def project_notebooks(name, functions):
    answers = {each: function(each) for each in functions} | {"main": game(*functions)}
    manuals = {f"{each}.ipynb": notebook(manual_cells(each, f"How my {name} works.")) for each in MANUALS}
    return {f"{name}.ipynb": notebook(code_cells(name, answers))} | manuals


def under(folder, files):
    return {f"{folder}/{name}": data for name, data in files.items()}


def read_all(path, assignments=COURSE, skip=None):
    with find_hand_ins(path, assignments, skip) as hand_ins:
        return [each for hand_in in hand_ins for each in read_hand_in(hand_in, assignments)]


def read_chosen(path, number):
    """The one student's attempt at poker with that number."""
    with find_hand_ins(path, COURSE) as (hand_in,):
        uploads = read_uploads(hand_in, course_index(*COURSE), course_index(*COURSE))
    return choose_attempt(hand_in.author, [each for _, found in uploads for each in found], POKER, number).submission


def read_one(folder, files, assignments=COURSE):
    """The Submission that ada.zip gives, when it holds `files` or consists of those bytes."""
    write_files(folder, {"ada.zip": files if isinstance(files, bytes) else zipped(files)})
    [submission] = read_all(folder / "ada.zip", assignments)
    assert submission.student == "ada"
    return submission


def code_of(submission, item):
    [file] = [file for file in submission.files if file.name == submission.items[item]]
    return "\n".join(each.text for each in file.cells if each.kind == "code")


def has_all_of_poker(submission, result=1):
    return (
        submission.assignment == "poker"
        and all(function(name, result).strip() in code_of(submission, name) for name in FUNCTIONS)
        and game(*FUNCTIONS).strip() in code_of(submission, "poker")
    )
