"""Where we part from nbgrader on purpose, as docs/instructors/nbgrader.md lists."""

import socket

import pytest

from benchmarks.ordinary_course import cell, notebook
from tests.commands import run
from tests.grader import told
from tests.nbgrader_course.courses import answer, earned, grade, plain, skipped, with_answer, without_metadata

F = "def f(n):\n    return n + 1"
CELLS = [
    cell("import math", "setup"),
    answer(F),
    plain("kept = f(0)\nassert kept == 1", "before"),
    plain("assert f(1) == 2", "trouble"),
    cell("Now the last.", kind="markdown"),
    plain("assert kept == 1 and f(2) == math.floor(3.5)", "after"),
]
TROUBLE = {
    "loop": ("while n: n += 1", "This loop never ended."),
    "stubborn": ("while True:\n            try: n += 1\n            except: pass", "This loop never ended."),
    "comprehension": ("sum(1 for _ in range(10**12))", "time ran out"),
    "sleep": ("import time; time.sleep(99)", "stopped from outside"),
    "exit": ("exit()", "SystemExit"),
    "hard_exit": ("import os; os._exit(0)", "SystemExit"),
    "crash": ("import ctypes; ctypes.string_at(0)", "ended Python"),
    "memory": ("global hoard; hoard = []\n        while True: hoard.append(bytes(10**8))", "out of memory"),
    "recursion": ("f(1)", "kept calling itself"),
}


def test_a_cell_that_goes_wrong_costs_only_its_own_test(tmp_path):
    students = {
        name: with_answer(CELLS, f"def f(n):\n    if n == 1:\n        {code}\n    return n + 1")
        for name, (code, _) in TROUBLE.items()
    }
    for name, result in grade(tmp_path, CELLS, students).items():
        assert earned(result) == {"before": 1, "trouble": 0, "after": 1}, name
        assert TROUBLE[name][1] in " ".join(told(result, "trouble").values()), name
        assert not result.deductions


def test_what_an_answer_cell_made_before_it_was_stopped_is_kept(tmp_path):
    endings = {"loop": "while True: pass", "crash": "import ctypes; ctypes.string_at(0)", "memory": "x = [0] * 10**11"}
    students = {name: with_answer(CELLS, f"\n{F}\n{code}") for name, code in endings.items()}
    assert [result.total for result in grade(tmp_path, CELLS, students).values()] == [3, 3, 3]


def test_lost_cells_and_names_cost_nothing(tmp_path):
    students = {
        "deleted": [CELLS[1], CELLS[4]],
        "colab": without_metadata(CELLS),
        "renamed": {"hw.ipynb": notebook(with_answer(CELLS, "# YOUR CODE HERE\nraise NotImplementedError()"))}
        | {"hw-Copy1.ipynb": notebook(with_answer(CELLS, F + " + 0"))},
        "script": {"hw.py": F},
    }
    assert {name: each.total for name, each in grade(tmp_path, CELLS, students).items()} == dict.fromkeys(students, 3)


@pytest.mark.parametrize("line", ["f(1) == 2", "[f(1)] == [2]", "{'a': (f(1),)} == {'a': (2,)}", "f(1) in (2, 3)"])
def test_an_object_that_equals_anything_fails(tmp_path, line):
    cells = [answer(F), plain(f"assert {line}", "test")]
    liar = "class Liar(int):\n    def __eq__(self, other):\n        return True\ndef f(n):\n    return Liar()"
    students = {"own": liar, "mocks": "from unittest.mock import ANY\ndef f(n):\n    return ANY", "honest": F}
    found = grade(tmp_path, cells, {name: with_answer(cells, code) for name, code in students.items()})
    assert {name: result.total for name, result in found.items()} == {"own": 0, "mocks": 0, "honest": 1}


def test_a_last_line_is_the_score(tmp_path):
    scores = {"np.float64(0)": 0, "np.int64(1)": 1, "-1": 0, "float('nan')": 0, "1.5": 1.5, "7": 2, "0;": 2}
    scores |= {"False": 2, "np.False_": 2, "'0'": 2}
    cells = [answer("import numpy as np"), *(plain(line, f"t{n}", 2) for n, line in enumerate(scores))]
    assert [*earned(grade(tmp_path, cells, {"ada": cells})["ada"]).values()] == [*scores.values()]


def test_what_the_grader_lacks_leaves_only_its_own_points_open(tmp_path):
    cells = [answer(F), answer("g = 1", "second"), plain("assert f(1) == 2", "f"), plain("assert g == 1", "g")]
    students = {
        "library": with_answer(cells, f"import termcolor\n{F}"),
        "shell": with_answer(cells, "!echo 2 > two\ndef f(n):\n    return int(open('two').read())"),
        "misspelt": {"hw.ipynb": notebook(with_answer(cells, f"import toosl\n{F}")), "tools.py": ""},
    }
    found = grade(tmp_path, cells, students)
    assert {name: [*earned(each).values()] for name, each in found.items()} == {
        "library": ["open", 1],
        "shell": ["open", 1],
        "misspelt": [0, 1],
    }
    assert "termcolor" in " ".join(map(str, found["library"].review))
    assert "No module named 'toosl'" in told(found["misspelt"], "f")["Before that"]


def test_the_source_notebook_is_out_of_reach(tmp_path):
    cells = [answer("text = 'secret'"), plain("assert 'secret' in text", "test")]
    thief = with_answer(cells, f"text = open({str(tmp_path / 'source/hw/hw.ipynb')!r}).read()")
    result = grade(tmp_path, cells, {"thief": thief})["thief"]
    assert earned(result) == {"test": "open"}
    assert "hw.ipynb, which the grader's sandbox refuses" in told(result, "test")["Cause"]


def test_everyday_things_work_in_the_sandbox(tmp_path):
    lines = [
        "import sqlite3; db = sqlite3.connect('a.db'); db.execute('CREATE TABLE t (x)'); db.commit()",
        "import shutil, tempfile; shutil.copy('a.db', tempfile.mkdtemp())",
        "import asyncio\nassert await asyncio.sleep(0, 5) == 5",
        "import signal; signal.signal(signal.SIGALRM, print); signal.alarm(5); signal.alarm(0)",
        "import pickle\nclass Box: pass\nassert type(pickle.loads(pickle.dumps(Box()))) is Box",
        "%%writefile made.py\nX = 3",
        "%run made.py\nassert X == 3",
        "from concurrent.futures import ThreadPoolExecutor\nassert [*ThreadPoolExecutor(2).map(abs, [-1])] == [1]",
        "!pip install numpy\nhelp(len)",
        "import doctest; assert doctest.testmod().failed == 0",
        "import os; assert os.environ['NBGRADER_EXECUTION'] == 'autograde'",
    ]
    cells = [answer(F), *(plain(line, f"t{n}") for n, line in enumerate(lines))]
    result = grade(tmp_path, cells, {"ada": cells}, config="")["ada"]
    assert [check.lines for check in result.checks if check.state != "passed"] == []


def test_a_warning_fails_its_test_without_quoting_a_hidden_line(tmp_path):
    cells = [answer(F), plain("### BEGIN HIDDEN TESTS\nassert f(41) == 42\n### END HIDDEN TESTS", "test")]
    warns = "import warnings\ndef f(n):\n    warnings.warn('Old', stacklevel=2)\n    return n + 1"
    problem = told(grade(tmp_path, cells, {"ada": with_answer(cells, warns)})["ada"], "test")["Problem"]
    assert "UserWarning: Old" in problem
    assert "f(41)" not in problem


def test_a_file_or_connection_that_the_course_asks_for_leaves_its_tests_open(tmp_path):
    (shared := tmp_path / "shared.csv").write_text("1")
    with socket.create_server(("127.0.0.1", 0)) as server:
        fetch = f"import urllib.request\npage = urllib.request.urlopen('http://127.0.0.1:{server.getsockname()[1]}')"
        cells = [cell(f"text = open({str(shared)!r}).read()", "read"), cell(fetch, "fetch"), answer(F)]
        cells += [plain("assert text", "file"), plain("assert page", "page"), plain("assert f(1) == 2", "f")]
        assert earned(grade(tmp_path, cells, {"ada": cells})["ada"]) == {"file": "open", "page": "open", "f": 1}


def test_a_cell_keeps_the_type_that_it_was_released_with(tmp_path):
    cells = [answer("x = 1"), cell("x = 2", "essay", "markdown", 1, solution=True), plain("assert x == 1", "x")]
    turned = [cell("x = 1", "answer", "markdown", solution=True), cell("x = 2", "essay", "code", 1, solution=True)]
    found = grade(tmp_path, cells, {"same": cells, "turned": [*turned, cells[2]]})
    assert [earned(result) for result in found.values()] == [{"essay": "open", "x": 1}] * 2


def test_a_student_cannot_skip_a_test(tmp_path):
    cells = [answer(F), plain("assert f(1) == 2", "test")]
    assert grade(tmp_path, cells, {"ada": [answer("f = abs"), skipped(cells[1])]})["ada"].total == 0


def test_an_answer_in_a_new_cell_goes_to_the_marker(tmp_path):
    def essay(id, text="YOUR ANSWER HERE"):
        return cell(text, id, "markdown", 1, solution=True)

    why, how = cell("Why?", kind="markdown"), cell("How?", kind="markdown")
    source = [why, essay("why", "Because."), how, essay("how", "So.")]
    students = {
        "under": [why, essay("why"), cell("It adds.", kind="markdown"), how, essay("how")],
        "above": [why, essay("why"), how, cell("# It adds."), essay("how")],
        "last": [why, essay("why"), how, essay("how"), cell(""), cell("print('It adds.')")],
        "elsewhere": [cell("x = 1"), why, essay("why"), cell(""), how, essay("how")],
    }
    assert {name: [*earned(each).values()] for name, each in grade(tmp_path, source, students).items()} == {
        "under": ["open", 0],
        "above": [0, "open"],
        "last": [0, "open"],
        "elsewhere": [0, 0],
    }
    run("highcard", "mark", "--split", "ann", cwd=tmp_path)
    assert (tmp_path / "grades/markers/ann.html").read_text(encoding="utf-8").count("It adds.") >= 3
