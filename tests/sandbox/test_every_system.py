"""A student's whole road, and a plain notebook, in ways that Windows can run too. `.ci/windows` does that."""

import subprocess
import sys

import pytest

from autograder.release.bundle import student_files
from benchmarks.ordinary_course import notebook
from tests.built_in import as_files, assignment, solved_notebooks
from tests.files import write_files
from tests.grader import mark_path
from tests.nbgrader_course.courses import answer, earned, grade, plain, with_answer
from tests.sandbox.student_code import MODES


def test_hand_in_packs_work_that_the_grader_passes(tmp_path):
    write_files(tmp_path, student_files(assignment("poker")) | as_files(solved_notebooks("poker")))
    command = [sys.executable, "-S", "-c", "from highcard_poker import hand_in; hand_in()"]  # with no library
    done = subprocess.run(command, cwd=tmp_path, input="", capture_output=True, text=True)
    assert "Made Homework7.zip" in done.stdout and "Not yet" not in done.stdout, done.stderr
    assert {check.state for check in mark_path("poker", tmp_path / "Homework7.zip").checks} == {"passed"}


@pytest.mark.parametrize("mode", MODES)
def test_plain_cells_run_confined(mode, tmp_path, monkeypatch):
    monkeypatch.setenv("HIGHCARD_SANDBOX", mode)
    (private := tmp_path / "marks.txt").write_text("private")
    lines = {
        "library": "import numpy; assert numpy.arange(3).sum() == 3",
        "system": "import getpass, mimetypes; mimetypes.init(); getpass.getuser()",
        "saves": "from pathlib import Path; Path('saved').touch()",
        "wrong": "assert two == 2",
        "removes": f"import os; os.remove({str(private)!r})",
    }
    first = [answer("two = 2"), *(plain(line, id) for id, line in lines.items())]
    second = notebook([plain("open('saved')", "reads")])
    work = {"hw.ipynb": notebook(with_answer(first, "two = 3")), "later.ipynb": second}
    result = grade(tmp_path, first, {"ada": work}, {"source/hw/later.ipynb": second}, config="")["ada"]
    assert earned(result) == {"library": 1, "system": 1, "saves": 1, "wrong": 0, "removes": "open", "reads": 1}
    assert private.exists()
