"""A child that has been renewed takes the place of a new one, so no check may be able to tell them apart."""

import sys

import pytest

from autograder.batch.workers import WorkerState
from autograder.sandbox.box import Host
from tests.files import edited, write_files
from tests.grader import failed, mark
from tests.grading.test_shortcuts import PROGRAMS, own_course
from tests.small_course import cell

RUBRIC = """[deductions]
style = 0
[items.first]
functions = ["first"]
points = 1
[items.second]
functions = ["second"]
points = 1
"""
HELPER = """import sys
from autograder.helper import check, expect, start
ROWS = [1]
def is_new(name):
    with open(name, "a") as file:
        return file.write("x") == file.tell()
start(__name__)
"""
SLOW_START = "import time\nend = time.process_time() + 0.1\nwhile time.process_time() < end:\n    pass\n"
CELLS = [
    cell("from highcard_two import check, expect", id="setup"),
    cell("", id="first", answer=True),
    cell('with check("first: runs"):\n    expect("first()", 1)', id="first-runs", points=1),
    cell("", id="second", answer=True),
    cell('with check("second: runs"):\n    expect("second()", True)', id="second-runs", points=1),
]
SOLUTION = "def first():\n    return 1\ndef second():\n    return True\n"
LEFT_BEHIND = {  # an import; what the first item does; and what the second finds true only in a new process
    "a library's attribute": ("import math", "math.pi = 3", "math.pi > 3"),
    "a new attribute": ("import random", "random.mine = 1", "not hasattr(random, 'mine')"),
    "a class's attribute": ("from collections import Counter", "Counter.total = 0", "Counter.total"),
    "the path": ("import sys", "sys.path.append('mine')", "'mine' not in sys.path"),
    "the environment": ("from os import environ", "environ['MINE'] = '1'", "'MINE' not in environ"),
    "the depth of recursion": ("from sys import *", "setrecursionlimit(5000)", "getrecursionlimit() < 5000"),
    "a library's own setting": ("import decimal", "decimal.getcontext().prec = 3", "decimal.getcontext().prec > 3"),
    "a built-in": ("import builtins", "builtins.sum = 0", "builtins.sum"),
    "an import by name": ("math = __import__('math')", "math.e = 2", "math.e > 2"),
    "an import in text": ("exec('import math')", "math.e = 2", "math.e > 2"),
    "the helper's data": ("from highcard_two import ROWS", "ROWS.clear()", "ROWS"),
    "the helper's library": ("from highcard_two import *", "sys.path.append('mine')", "'mine' not in sys.path"),
    "a file": ("from highcard_two import is_new", "is_new('mine')", "is_new('mine')"),
}


def worker_with(helper, folder):
    write_files(folder, {"assignments/two/highcard_two.py": helper})
    rubric = RUBRIC.replace("points = 1", 'points = 1\nnotebook = "two"')
    worker = WorkerState([own_course(folder, "two", CELLS, rubric, SOLUTION)], [])
    yield worker
    worker.sandbox.close()


@pytest.fixture(scope="module")
def worker(tmp_path_factory):
    yield from worker_with(HELPER, tmp_path_factory.mktemp("course"))


@pytest.fixture
def slow_worker(tmp_path):
    yield from worker_with(SLOW_START + HELPER, tmp_path)


@pytest.mark.parametrize("name", LEFT_BEHIND)
def test_what_one_item_leaves_behind_costs_the_next_nothing(name, worker):
    imports, leaves, finds = LEFT_BEHIND[name]
    code = f"{imports}\ndef first():\n    {leaves}\n    return 1\ndef second():\n    return bool({finds})\n"
    assert not failed(mark("two", {"two.py": code}, worker))


@pytest.fixture
def children(monkeypatch):
    started, child = [], Host.child
    monkeypatch.setattr(Host, "child", lambda host, order=0: started.append(1) or child(host, order))
    return started


def test_to_clear_the_screen_and_to_exit_leave_nothing_behind(worker, children):
    code = f"import os, sys\nos.system('cls' if os.name == 'nt' else 'clear')\n{SOLUTION}sys.exit()\n"
    assert not failed(mark("two", {"two.py": code}, worker))
    assert len(children) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells a child how much memory it has used")
def test_a_child_that_has_used_much_memory_is_replaced(worker, children):
    code = edited(SOLUTION, "return 1", "return len('x' * 100_000_000) > 0")
    assert not failed(mark("two", {"two.py": code}, worker))
    assert len(children) == 2


def test_a_child_is_replaced_if_its_helper_file_is_slow_to_load(slow_worker, children):
    assert not failed(mark("two", {"two.py": SOLUTION}, slow_worker))
    assert len(children) == 2


def test_an_ordinary_program_needs_one_child_for_all_its_items_and_failures(children):
    assert failed(mark("poker", PROGRAMS["one swap of 34 is wrong"])) == {"poker-swap"}
    assert len(children) <= 2  # the other is the reference's
