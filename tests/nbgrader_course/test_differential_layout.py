"""Real nbgrader and `autograde` on a course that is set up in unusual ways, cell by cell."""

import json
import shutil
import subprocess
import sys
import zipfile

import pytest

from benchmarks.ordinary_course import cell, notebook, write
from tests.commands import results_in, run
from tests.nbgrader_course.courses import answer, nbgraders_scores, our_scores, plain, skipped, with_answer

JUPYTERS_CONFIG = "c.CourseDirectory.directory_structure = '{assignment_id}/{nbgrader_step}/{student_id}'"
CONFIG = """import json, term
print("Welcome to", term.NAME)
c.CourseDirectory.course_id = term.NAME
c.CourseDirectory.submitted_directory = "inbox"
c.IncludeHeaderFooter.header = "header.ipynb"
c.IgnorePattern.enabled, c.IgnorePattern.pattern = True, json.load(open("warnings.json"))
c.LateSubmissionPlugin.penalty_method = "zero"
"""
HEADER = [cell("import warnings\nSTEP = 1", "preamble")]
SOURCE = [
    answer("def f(n):\n    ### BEGIN SOLUTION\n    return n + STEP\n    ### END SOLUTION\n### END SOLUTION"),
    skipped(cell("f = None")),
    skipped(cell("STEP = 5", "demonstration")),
    plain("assert f(1) == 2", "value"),
    skipped(plain("assert False", "retired")),
    plain("assert f(int(open('.key').read())) == 42", "hidden-file"),
    plain("warnings.warn('harmless')\nassert f(0) == 1", "warns"),
    plain("import zipfile\nassert zipfile.ZipFile('starter.zip').namelist() == ['hw.ipynb']", "archive"),
    cell("Why does it work?", kind="markdown"),
    cell("It adds.", "why", "markdown", 2, solution=True),
]
RIGHT = "def f(n):\n    return n + STEP"
BROKEN = [answer("### BEGIN SOLUTION\ng = 1"), plain("assert g", "g")]
OTTER = [cell("import otter\ngrader = otter.Notebook()"), cell("h = ..."), cell("grader.check('q1')")]


def students(released):
    right = with_answer(released, RIGHT)
    return {
        "right": [*right[:-1], right[-1] | {"source": "It adds one."}],
        "wrong": with_answer(released, "f = lambda n: 2"),
        "untouched": released,
        "meddler": [right[0] | {"source": "STEP = 9"}, right[1], skipped(cell("del f")), *right[2:]],
        "beginner": [*right, cell("It adds one.", kind="markdown")],
    }


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    """Beside `hw`, it has two drafts that we cannot read."""
    folder = tmp_path_factory.mktemp("course")
    files = {"nbgrader_config.py": CONFIG, "term.py": "NAME = 'autumn'", "warnings.json": '"harmless"'}
    files |= {"header.ipynb": notebook(HEADER), "hw/source/hw.ipynb": notebook(SOURCE), "hw/source/.key": "41"}
    files |= {"hw/source/slides.rar": "Rar!\x1a\x07\x00"}
    files |= {"next/source/next.ipynb": notebook(BROKEN), "lab/source/lab.ipynb": notebook(OTTER)}
    write(folder, files)
    with zipfile.ZipFile(folder / "hw/source/starter.zip", "w") as archive:
        archive.writestr("hw.ipynb", notebook(with_answer(SOURCE, "def f(n):\n    return 0")))
    with pytest.MonkeyPatch.context() as patch:
        jupyter = write(tmp_path_factory.mktemp("jupyter"), {"nbgrader_config.py": JUPYTERS_CONFIG})
        patch.setenv("JUPYTER_CONFIG_DIR", str(jupyter))
        yield folder


@pytest.fixture(scope="module")
def course(sources):
    """As nbgrader leaves it, having graded `hw`."""
    run("nbgrader", "generate_assignment", "hw", cwd=sources)
    released = json.loads((sources / "hw/release/hw.ipynb").read_bytes())["cells"]
    for student, cells in students(released).items():
        write(shutil.copytree(sources / "hw/release", sources / "hw/inbox" / student), {"hw.ipynb": notebook(cells)})
    run("nbgrader", "autograde", "hw", cwd=sources)
    return sources


@pytest.mark.journey
def test_every_cells_score_agrees(course, tmp_path):
    said = run("autograde", course, "--course", course, "--jobs", 1, cwd=tmp_path)
    theirs, found = nbgraders_scores(course), results_in(tmp_path / "grades")
    assert theirs["beginner", "hw", "why"] == 0  # the one difference that we mean
    assert our_scores(found) == theirs | {("beginner", "hw", "why"): None}
    totals = {student: result["total"] for student, result in found.items()}
    assert totals == {"right": 5, "meddler": 5, "beginner": 5, "wrong": 3, "untouched": 2}
    assert [result["problems"] for result in found.values()] == [[]] * 5
    assert "LateSubmissionPlugin.penalty_method" in said
    assert "No total moved" in run("autograde", cwd=tmp_path)


@pytest.mark.journey
def test_gradescope_agrees_without_the_config(course, tmp_path):
    run("highcard", "gradescope", "hw", "--course", course, cwd=tmp_path)
    root = tmp_path / "autograder"
    zipfile.ZipFile(tmp_path / "hw-gradescope.zip").extractall(root / "source")
    shutil.copytree(course / "hw/inbox/meddler", root / "submission")
    subprocess.run([sys.executable, "-m", "autograder.gradescope.run", root, "hw"], cwd=root / "source", check=True)
    tests = json.loads((root / "results/results.json").read_bytes())["tests"]
    theirs = nbgraders_scores(course)
    automatic = [each["metadata"]["nbgrader"]["grade_id"] for each in SOURCE[3:8]]
    assert [test["score"] for test in tests if "score" in test] == [theirs["meddler", "hw", id] for id in automatic]


@pytest.mark.parametrize(("name", "cells", "cause"), [("next", BROKEN, "has no END SOLUTION"), ("lab", OTTER, "Otter")])
def test_work_for_a_draft_gets_its_error(sources, tmp_path, name, cells, cause):
    write(tmp_path, {f"work/ada/{name}.ipynb": notebook(cells)})
    assert cause in run("autograde", "work", "--course", sources, "--jobs", 1, cwd=tmp_path, status=2)
