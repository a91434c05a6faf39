"""An assignment that does not load, beside one that does."""

import csv
import json

import pytest

from benchmarks.ordinary_course import notebook, write
from tests.commands import run
from tests.nbgrader_course.courses import answer, plain
from tests.small_course import DOUBLE, DOUBLE_CELLS, RUBRIC, small_course

BOOKS = {name: notebook([answer("x = 1", f"{name}-x"), plain("assert x", f"{name}-test", 2)]) for name in ("a", "b")}
BROKEN = {"source/b/problem.ipynb": BOOKS["b"].replace('"points": 2', '"points": "some"')}
MENDED = {"source/b/problem.ipynb": BOOKS["b"]}
CAUSE = "points: must be a number"
SHEET = "Last Name,First Name,Username,a [Total Pts: 2 Score] |7,b [Total Pts: 2 Score] |8\nL,Ada,ada,,\n"


@pytest.fixture
def course(tmp_path):
    work = {f"submitted/ada/{name}/problem.ipynb": book for name, book in BOOKS.items()}
    return write(tmp_path, {"source/a/problem.ipynb": BOOKS["a"], "sheet.csv": SHEET} | MENDED | work)


def totals(course):
    found = json.loads((course / "grades/results.json").read_bytes())["results"]
    return {each["assignment"]: each["total"] for each in found}


def test_work_for_a_draft_waits_until_that_is_mended(course):
    said = run("autograde", "submitted", cwd=write(course, BROKEN), status=1)
    assert CAUSE in said and "not imported" in said
    assert totals(course) == {"a": 2}
    assert CAUSE in run("autograde", "submitted", "--assignment", "b", cwd=course, status=2)
    run("highcard", "mark", "--split", "ann", cwd=course)
    run("autograde", "submitted", cwd=write(course, MENDED))
    assert totals(course) == {"a": 2, "b": 2}


def test_a_download_for_a_draft_is_not_taken_for_another_assignments(course):
    write(course, BROKEN | {"canvas/kimada_48213_9917345_problem.ipynb": BOOKS["b"]})
    assert CAUSE in run("autograde", "canvas", cwd=course, status=2)
    assert not (course / "grades/results.json").exists()


def test_results_stay_but_are_not_exported_while_their_assignment_is_broken(course):
    run("autograde", "submitted", cwd=course)
    assert CAUSE in run("highcard", "export", "sheet.csv", "--out", "filled.csv", cwd=write(course, BROKEN))
    assert [*csv.reader((course / "filled.csv").read_text(encoding="utf-8").splitlines())][1][3:] == ["2", ""]
    assert totals(course) == {"a": 2, "b": 2}
    assert CAUSE in run("highcard", "export", "sheet.csv", "--assignment", "b", cwd=course, status=2)


def test_slip_days_are_not_given_back_while_their_assignment_is_broken(course):
    rubric = "due = 2030-01-01T00:00:00Z\n[deductions]\nlate_per_day = 1"
    late = {"submitted/ada/b/timestamp.txt": "2030-01-01 05:00:00 UTC", "source/b/rubric.toml": rubric}
    run("autograde", "submitted", cwd=write(course, late | {"course.toml": "slip_days = 1"}))
    assert CAUSE in run("autograde", cwd=write(course, BROKEN), status=2)


def test_a_draft_in_a_highcard_course(tmp_path):
    triple = notebook(DOUBLE_CELLS[:2]).replace("double", "triple")
    draft = {"assignments/thrice/rubric.toml": RUBRIC + "oops", "assignments/thrice/triple.ipynb": triple}
    work = {"first/ada/double.py": DOUBLE, "second/bo/work.py": DOUBLE.replace("double", "triple")}
    write(small_course(tmp_path), draft | work)
    assert "thrice cannot be read" in run("autograde", "first", cwd=tmp_path)
    assert "not valid TOML" in run("autograde", "second", cwd=tmp_path, status=2)
    assert totals(tmp_path) == {"twice": 5}
