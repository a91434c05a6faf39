"""Slow but legal work is not paid for again and again. The benchmark has the times; these count and compare."""

import ast
from types import ModuleType

import pytest

from autograder.kit.execute import replays
from autograder.kit.execute.driver import Driver
from autograder.kit.execute.facts import StaticFacts
from autograder.kit.execute.limiter import LoopLimiter
from autograder.kit.execute.pauses import is_pause
from autograder.kit.execute.program import Program
from autograder.kit.records.source import Cell, SourceFile
from autograder.kit.testing.session import Session, Student
from autograder.kit.testing.verbs import call
from tests.grader import failed, mark, told, worker
from tests.habits.test_newer_python import PRINTS, printcard
from tests.poker.programs import program

WORK = "from highcard_poker import work\n"


def loads(code, other=""):
    """What `printcard()` gives on each of three loads, and how often `work()` was called."""
    plan, helper, calls, values = worker("poker").grader("poker").plan, ModuleType("helper"), [], []
    helper.work = lambda: calls.append(1) or 7
    texts = {"printcard": f"{WORK}{code}\ndef printcard():\n    return T", "other": WORK + other}
    files = [SourceFile(f"{name}.py", name, (Cell("code", text),)) for name, text in texts.items()]
    compiled = Program(plan, files, {"printcard": "printcard.py"})
    for _ in range(3):
        driver = Driver(LoopLimiter(compiled), helper)
        with Session(plan.items["printcard"], driver, Student(StaticFacts(), {}, {})).active():
            values.append(call("first = repr(printcard())\nprintcard().clear()\nfirst").value)
    return values, len(calls)


@pytest.mark.parametrize(
    ("code", "other", "calls"),
    [
        ("T = [work()]", "", 1),
        ("T = []\nfor n in range(1):\n    T.append(work())", "", 1),
        ("T = U = []\ndef fill(table):\n    table.append(work())\nfill(U)", "", 1),
        ("def build():\n    global T\n    T = [work()]\nbuild()", "", 1),
        ("class Box:\n    pass\nBox.table = [work()]\nT = Box.table", "", 3),
        ("import other\nother.build()\nT = other.T", "T = []\ndef build():\n    T.append(work())", 3),
        ("def f(seen=[]):\n    seen.append(work())\n    return seen\nT = f()", "", 3),
        ("A = [[]]\nT = A[0]\nA[0].append(work())", "", 3),
    ],
)
def test_a_slow_statement_runs_once_if_what_it_did_can_be_repeated(code, other, calls, monkeypatch):
    monkeypatch.setattr(replays, "SLOW_SECONDS", -1)
    assert loads(code, other) == (["[7]"] * 3, calls)


@pytest.mark.parametrize(
    ("loop", "pause"),
    [
        ("while time.time() < end: pass", True),
        ("while datetime.now() - start < timedelta(seconds=1): continue", True),
        ("while True:\n now = monotonic()\n if now > end: break", True),
        ("while time.time() < end:\n spin()\n time.sleep(0.1)", True),
        ("while time.time() < end: simulate()", False),
        ("while time.time() < end: table[n] = n", False),
        ("while n < 5: print(time.time())", False),
        ("while time.time() < end:\n input()\n time.sleep(1)", False),
    ],
)
def test_which_loops_only_wait(loop, pause):
    assert is_pause(ast.parse(loop).body[0], loop.split("\n")) == pause


def test_a_wait_that_watches_the_clock_is_skipped():
    waits = "def show(hand):\n    import time\n    end = time.time() + 60\n    while time.time() < end:\n        pass"
    assert mark("poker", program(poker=("def show(hand):", waits))).total == 100


def test_endless_recursion_under_a_raised_limit_is_named_with_its_line():
    result = printcard(
        "def printcard", "import sys\nsys.setrecursionlimit(10**8)\ndef printcard", PRINTS, "printcard(card)"
    )
    lines = told(result, "printcard-line")
    assert (lines["It got stuck"], lines["At"].split("\n")[1]) == ("A function kept calling itself.", "printcard(card)")


JITTED = """
import numba
from numba import njit as fast


@fast(cache=True)
def count_to(last):
    total = 0
    for _ in range(last):
        total += 1
    return total


def plain(card):
    while card > 12:
        card -= 13
    return card


rank_of = numba.njit(plain)
"""


def test_numba_compiles_a_showdown_answer():
    pytest.importorskip("numba", reason="needs the fast extra")
    from tests.showdown_assignment.samples import marked
    from tests.showdown_assignment.samples import program as showdown

    uses = "    assert rank_of(count_to(15)) == 2\n    return result, best1, best2"
    result = marked(showdown("counting", "    return result, best1, best2", uses) + JITTED)
    assert (failed(result), result.total) == (set(), 100)
