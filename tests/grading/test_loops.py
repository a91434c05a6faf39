"""Which loops cost points, which are accidents, and what is not a loop at all."""

import dataclasses

import pytest

from autograder.kit.execute.program import Program
from autograder.kit.records.source import Cell, SourceFile
from tests.built_in import as_files, hasty_assignment, solved_notebooks
from tests.grader import failed, hasty_worker, mark, told, worker, worker_for
from tests.poker.notebooks import answer_in, code_cell
from tests.poker.programs import ITEMS, program

pytestmark = pytest.mark.usefixtures("marks_only")
NO_WAY_OUT = [
    "while True:\n    pass",
    "while 1:\n    print('hi')",
    "while 1 == 1:\n    x = 1",
    "while not False:\n    for i in range(3):\n        break",
    "while True:\n    def f():\n        return 1",
    "while True:\n    if False:\n        break",
    "while True:\n    continue\n    break",
    "def check(x):\n    raise ValueError\nwhile True:\n    check(1)",
    "def initdeck(n):\n    raise Exception\nwhile True:\n    initdeck(1)",
    "import itertools\nfor i in itertools.count():\n    print(i)",
    "try:\n    while True:\n        f()\nexcept KeyboardInterrupt:\n    pass",
]
WAY_OUT = [
    "while True:\n    if input():\n        break",
    "def f():\n    while True:\n        for i in range(3):\n            return i",
    "while True:\n    for i in range(3):\n        pass\n    else:\n        break",
    "import sys\ndef a():\n    sys.exit()\ndef b():\n    a()\nwhile True:\n    b()",
    "from sys import exit as bye\nwhile True:\n    bye()",
    "class Done(Exception):\n    pass\ndef f():\n    raise Done\nwhile True:\n    f()",
    "try:\n    while True:\n        next(things)\nexcept StopIteration:\n    pass",
    "def f():\n    raise ValueError\ndef main():\n    while 1: f()\ntry:\n    main()\nexcept ValueError:\n    0",
    "def cards():\n    while True:\n        yield 1",
    "menu = {'q': quit}\nwhile True:\n    menu[input()]()",
]


def constant_loops(code):
    compiled = Program(worker("poker").grader("poker").plan, [SourceFile("a.py", "a", (Cell("code", code),))], {})
    return [loop.way_out for loop in compiled.loops if loop.constant_true]


@pytest.mark.parametrize("code", NO_WAY_OUT + WAY_OUT)
def test_ways_out_are_found_in_the_code(code):
    assert constant_loops(code) == [code in WAY_OUT]


def hasty(setting):
    poker = hasty_assignment("poker")
    return worker_for(dataclasses.replace(poker, deductions=dataclasses.replace(poker.deductions, loops=setting)))


def marked(files, setting="intentional"):
    """By printcard's first check alone, since each check would run to the limit."""
    return mark("poker", files, hasty(setting), only="printcard-line")


def marked_whole(files):
    return mark("poker", files, hasty_worker("poker"))


def printcard(body):
    """Only printcard is handed in. Its body starts on line 7."""
    indented = "".join(f"    {line}\n" for line in body.split("\n"))
    return program(**dict.fromkeys(ITEMS) | {"printcard": f'def printcard(card):\n    """Print."""\n{indented}'})


def loops(result):
    return [(d.where, d.points) for d in result.deductions if d.kind == "loop"]


SPINS = "while True:\n    for i in range(9):\n        pass\n    if card == 0:\n        break"
ACCIDENT = "for i in range(2):\n    while i < 5:\n        i = max(i, 0)"
HARMLESS = "while True:\n    break"


@pytest.mark.parametrize(
    ("setting", "body", "line"),
    [
        ("intentional", SPINS, None),
        ("caught", SPINS, 7),
        ("intentional", "return\nwhile True:\n    pass", 8),
        ("intentional", ACCIDENT, None),
        ("intentional", HARMLESS, None),
        ("caught", ACCIDENT, 8),
        ("caught", HARMLESS, None),
        ("strict", HARMLESS, 7),
        ("strict", ACCIDENT, 8),
        ("strict", SPINS, 7),
    ],
)
def test_each_setting_charges_a_loop_once_at_its_own_line(setting, body, line):
    assert loops(marked(printcard(body), setting)) == ([(f"printcard.py:{line}", 10)] if line else [])


@pytest.mark.parametrize(
    ("body", "line"),
    [
        (ACCIDENT, 8),
        (SPINS, 7),
        ("import random\ni = 0\nwhile i != 52:\n    i = random.randrange(52)", 9),
        ("n = 0\nwhile n != 1:\n    try:\n        while n == 0:\n            pass\n    except:\n        continue", 10),
        ("pile = [1]\nfor x in pile:\n    pile.append(x)", 8),
        ("pile = []\nwhile card:\n    pile += [0] * 100_000", 8),
        ("while card:\n    print('again ' * 100)", 7),
    ],
)
def test_an_accident_is_named_and_listed_for_review(body, line):
    result = marked(printcard(body))
    assert told(result, "printcard-line")["At"].startswith(f"printcard.py:{line}\n")
    assert told(result, "printcard-line")["It got stuck"] == "This loop never ended."
    assert len([note for note in result.review if f"printcard.py:{line}" in note.text]) == 1
    assert not loops(result)


@pytest.mark.parametrize(
    ("body", "label", "words"),
    [
        ("printcard(card)", "It got stuck", "calling itself"),
        ("input('which? ')", "It waited", "asked for typing"),
        (
            "while True:\n    try:\n        return int(input())\n    except:\n        pass",
            "It waited",
            "asked for typing",
        ),
        ("for i in range(10**10):\n    pass", "Too slow", "0.3 seconds"),
        ("i = 0\nwhile i < 10**10:\n    i += 1", "Too slow", "0.3 seconds"),
        ("i = 0\nwhile True:\n    i += 1\n    if i == 10**10:\n        break", "Too slow", "0.3 seconds"),
        ("f = lambda n: n < 2 or f(n - 1) + f(n - 2)\nf(99)", "Too slow", "0.3 seconds"),
        ("import threading\nthreading.Event().wait()", "It waited", "stood still"),
        ("bytearray(10**10)", "It stopped", "out of memory"),
    ],
)
def test_what_is_not_a_loop_has_its_own_message_and_no_deduction(body, label, words):
    result = marked(printcard(body), "caught")
    assert words in told(result, "printcard-line")[label]
    assert not loops(result)


def test_a_loop_in_a_notebook_is_placed_by_cell_and_charged_once_though_the_game_meets_it():
    notebooks = solved_notebooks("poker")
    cells = notebooks["dealcard.ipynb"]["cells"]
    number, cell = next((n, cell) for n, cell in enumerate(cells, 1) if cell["id"] == "dealcard-answer")
    cell["source"] = 'def dealcard(deck):\n    """Deal."""\n    while True:\n        pass'
    result = marked_whole(as_files(notebooks))
    assert loops(result) == [(f"dealcard.ipynb, cell {number}, line 3", 10)]
    assert result.total == 100 - 5 - 10


@pytest.mark.parametrize("setting", ["intentional", "strict"])
def test_a_trial_cell_is_free_but_a_helper_that_the_answer_calls_is_not(setting):
    notebook = solved_notebooks("poker")["printcard.ipynb"]
    answer_in(notebook)["source"] += "\n    if not card:\n        wait()"
    trials = ["while True:\n    pass", "n = 1\nwhile n:\n    pass", "def unused():\n    while True:\n        pass"]
    notebook["cells"] += map(code_cell, [*trials, "def wait():\n    while True:\n        pass"])
    result = mark("poker", as_files({"printcard.ipynb": notebook}), hasty(setting), only="printcard")
    assert loops(result) == [(f"printcard.ipynb, cell {len(notebook['cells'])}, line 2", 10)]
    assert not [note for note in result.review if "loop never ended" in note.text]


def test_a_loop_that_fills_the_memory_is_named():
    body = "pile = []\nwhile card:\n    pile.append([{'n': n} for n in range(50)])"
    result = mark("poker", printcard(body), only="printcard-line")
    assert told(result, "printcard-line")["At"] == "printcard.py:8\nwhile card:"


def test_a_loop_below_a_function_costs_the_deduction_but_no_test():
    result = marked_whole(program(printcard=ITEMS["printcard"] + "\nwhile True:\n    pass\n"))
    assert (failed(result), result.total) == (set(), 90)
