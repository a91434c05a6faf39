"""What an nbgrader course's own files can say, and the other commands on such a course."""

import importlib.resources
import json
import subprocess
import sys
import zipfile

import pytest

from autograder.batch.run import Call, grade_batch
from autograder.errors import UsageError
from benchmarks.ordinary_course import cell, notebook, write
from tests.commands import results_in, run
from tests.nbgrader_course.courses import answer, earned, grade, plain, with_answer

F = "def f(n):\n    ### BEGIN SOLUTION\n    return n + 1\n    ### END SOLUTION"
STUB = "def f(n):\n    # YOUR CODE HERE\n    raise NotImplementedError()"
CELLS = [answer(F), plain("assert f(1) == 2", "test", 10)]


def test_the_config_names_the_source_the_markers_and_the_students_own_files(tmp_path):
    config = """c.CourseDirectory.source_directory = "masters"
c.ClearHiddenTests.begin_test_delimeter, c.ClearHiddenTests.end_test_delimeter = "SECRET", "PUBLIC"
c.Autograde.exclude_overwriting = {"hw": ["mine.py"]}
c.CourseDirectory.ignore.append("answers.txt")
c.IgnorePattern.enabled, c.IgnorePattern.pattern = True, "harmless"
"""
    cells = [
        plain("import mine, given\nassert (mine.X, given.X) == (2, 1)", "files"),
        plain("import os\nassert not os.path.exists('answers.txt')", "ignored"),
        plain("import warnings; warnings.warn('harmless')", "warns"),
        plain("# SECRET\nassert mine.X == 40 + 2\n# PUBLIC", "hidden"),
    ]
    ours = {"hw.ipynb": notebook(cells), "mine.py": "X = 1", "given.py": "X = 1", "answers.txt": "42"}
    work = {"hw.ipynb": notebook(cells), "mine.py": "X = 2", "given.py": "X = 2"}
    result = grade(tmp_path, [], {"ada": work}, {f"masters/hw/{name}": text for name, text in ours.items()}, config)
    assert earned(result["ada"]) == {"files": 1, "ignored": 1, "warns": 1, "hidden": 0}
    assert "40 + 2" not in str(result["ada"].checks)


def test_assignments_with_the_same_notebook_names_are_told_apart(tmp_path):
    for number in (1, 2):
        cells = [answer(F), plain(f"assert f(0) == {number}", "test")]
        write(tmp_path, {f"source/hw-{number}/problem 1.ipynb": notebook(cells)})
        for student in ("ada", "bo"):
            write(tmp_path, {f"submitted/{student}/hw-{number}/problem 1.ipynb": notebook(cells)})
    for only, expected in ([], [("hw-1", 1)] * 2 + [("hw-2", 0)] * 2), (["--assignment", "hw-2"], [("hw-2", 0)] * 2):
        run("autograde", "submitted", "--course", ".", "--jobs", 1, "--out", f"out{len(only)}", *only, cwd=tmp_path)
        found = json.loads((tmp_path / f"out{len(only)}/results.json").read_bytes())["results"]
        assert [(each["assignment"], each["total"]) for each in found] == expected


def test_autotests_are_expanded_by_nbgrader_or_refused_by_name(tmp_path):
    cells = [answer(F), plain("### AUTOTEST f(1)\n### HASHED AUTOTEST f(5)", "test")]
    students = {"right": cells, "stub": with_answer(cells, STUB), "wrong": with_answer(cells, "f = lambda n: 2")}
    with pytest.raises(UsageError, match="AUTOTEST.*autotests.yml"):
        grade(tmp_path, cells, students)
    templates = (importlib.resources.files("nbgrader") / "tests/apps/files/autotests.yml").read_text(encoding="utf-8")
    found = grade(tmp_path, cells, students, {"autotests.yml": templates})
    assert {name: result.total for name, result in found.items()} == {"right": 1, "stub": 0, "wrong": 0}


def test_a_rubric_may_ask_for_deductions_and_forbid_names(tmp_path):
    rubric = '[deductions]\nloop_percent = 10\n[items.hw]\nforbid = ["sum"]'
    students = {
        "loop": with_answer(CELLS, F + "\ndef unused():\n    while True:\n        pass"),
        "sum": with_answer(CELLS, "def f(n):\n    return sum([n, 1])"),
        "trial": [*with_answer(CELLS, F + "\nprint(f(1) == sum([1, 1]))"), cell("x = sum([1])")],
    }
    found = grade(tmp_path, CELLS, students, {"source/hw/rubric.toml": rubric})
    assert {name: result.total for name, result in found.items()} == {"loop": 9, "sum": 0, "trial": 10}


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"nbgrader_config.py": "c.x = undefined"}, "nbgrader_config.py: NameError"),
        ({"source/hw/rubric.toml": "[items.other]"}, "items.other: the notebooks have no such item; they have hw"),
        ({"source/hw/hw.ipynb": notebook(CELLS).replace('"language": "python"', '"language": "R"')}, "language is R"),
        ({"source/hw/hw.ipynb": notebook([cell("# BEGIN QUESTION\nname: q1", kind="raw"), cell(F)])}, "for Otter"),
        ({"source/hw/hw.ipynb": notebook([cell("import otter\ngrader = otter.Notebook()")])}, "for Otter"),
        ({"source/hw/hw.ipynb": notebook(CELLS * 2)}, "'answer' is also used in"),
    ],
)
def test_what_cannot_be_graded_is_refused_with_its_cause(tmp_path, files, cause):
    with pytest.raises(UsageError, match=cause):
        grade(tmp_path, CELLS, {"ada": CELLS}, files)


def test_verify_finds_a_weak_test(tmp_path):
    write(tmp_path, {"source/hw/hw.ipynb": notebook([answer(F), plain("assert f(5) > 5", "test")])})
    said = run("highcard", "verify", "--course", ".", "--jobs", 1, cwd=tmp_path, status=1)
    assert "the untouched release scores 0" in said
    assert "survivor at line 3: hw.ipynb answer f: `n + 1` -> `n + 2`" in said


def test_export_and_the_gradescope_zip(tmp_path):
    cells = [cell("import pandas", "setup"), *CELLS, cell("Be neat.", "neat", "markdown", 2, task=True)]
    write(tmp_path, {"source/Week 1/a.ipynb": notebook(cells), "submitted/ada/Week 1/a.ipynb": notebook(cells)})
    run("autograde", "submitted", "--course", ".", cwd=tmp_path)
    assert [(each["total"], each["open"]) for each in results_in(tmp_path / "grades").values()] == [(10, 2)]
    write(tmp_path, {"grades/adjustments.csv": "student,assignment,action,value,reason\nada,Week 1,points,1,Neat\n"})
    write(tmp_path, {"sheet.csv": "Last Name,First Name,Username,Week 1 [Total Pts: 12 Score] |7\nL,Ada,ada,\n"})
    run("highcard", "export", "sheet.csv", "--out", "filled.csv", cwd=tmp_path)
    assert results_in(tmp_path / "grades")["ada"]["total"] == 11

    run("highcard", "gradescope", "Week 1", "--course", ".", "--out", "week.zip", cwd=tmp_path)
    root = write(tmp_path / "autograder", {"submission/a.ipynb": notebook(cells)})
    zipfile.ZipFile(tmp_path / "week.zip").extractall(root / "source")
    assert "pandas==" in (root / "source/requirements.txt").read_text(encoding="utf-8")
    assert "'Week 1'" in (root / "source/run_autograder").read_text(encoding="utf-8")
    subprocess.run([sys.executable, "-m", "autograder.gradescope.run", root, "Week 1"], cwd=root / "source", check=True)
    assert json.loads((root / "results/results.json").read_bytes())["score"] == 10


def test_nbgraders_own_example_gets_the_scores_of_its_guide(tmp_path):
    guide = importlib.resources.files("nbgrader") / "docs/source/user_guide"
    run("autograde", guide / "submitted", "--course", guide, "--jobs", 1, cwd=tmp_path)
    assert {name: each["total"] for name, each in results_in(tmp_path / "grades").items()} == {
        "bitdiddle": 1.5,
        "hacker": 3,
    }


def test_an_assignment_with_no_points(tmp_path):
    result = grade(tmp_path, [answer(F)], {"ada": [answer(F)]})["ada"]
    assert (result.status, result.total, result.max) == ("graded", 0, 0)


@pytest.mark.parametrize(
    ("structure", "path"),
    [
        ("{nbgrader_step}/{assignment_id}/{student_id}", "inbox"),
        ("{student_id}/{nbgrader_step}/{assignment_id}", "."),
        ("{nbgrader_step}/{student_id}/week-{assignment_id}", "inbox"),
        ("{nbgrader_step}/{student_id}/{assignment_id}", "inbox"),
    ],
)
def test_the_directory_structure_says_whose_work_is_for_what(tmp_path, structure, path):
    config = f"c.CourseDirectory.directory_structure = {structure!r}\nc.CourseDirectory.submitted_directory = 'inbox'"
    write(tmp_path, {"nbgrader_config.py": config})
    for name in ("1", "2"):
        cells = [answer("x = 1"), plain(f"assert x == {name}", "test")]
        for step, student in (("source", "."), ("inbox", "ada"), ("autograded", "bo")):
            folder = tmp_path / structure.format(nbgrader_step=step, student_id=student, assignment_id=name)
            write(folder, {"a.ipynb": notebook(cells), "timestamp.txt": "2030-01-01 00:00:00 UTC"})
    found = grade_batch(Call(tmp_path / path, tmp_path / "grades", course=tmp_path, jobs=1)).results
    assert [(each.student, each.assignment, each.total, each.time.year) for each in found] == [
        ("ada", "1", 1, 2030),
        ("ada", "2", 0, 2030),
    ]


def test_autotests_that_cannot_be_expanded_leave_their_points_open(tmp_path):
    cells = [answer("1 / 0"), plain("### AUTOTEST f(1)", "test")]
    result = grade(tmp_path, cells, {"ada": CELLS}, {"autotests.yml": "python3: {}"})["ada"]
    assert earned(result) == {"test": "open"}
    assert "could not expand its AUTOTEST lines" in " ".join(map(str, result.review))


def test_the_courses_own_files_are_not_the_students_problem(tmp_path):
    for student in ("blank", "zipper"):  # for the first, it is an earlier release of the course's own hw.zip
        (folder := tmp_path / "submitted" / student / "hw").mkdir(parents=True)
        with zipfile.ZipFile(folder / "hw.zip", "w") as archive:
            archive.writestr("hw.ipynb", notebook(CELLS))
            archive.writestr("slides.rar", "Rar!")
    given = {"source/hw/hw.zip": "since mended", "source/hw/slides.rar": "Rar!", "source/hw/hw.pdf": "%PDF"}
    blank = {"hw.ipynb": notebook(with_answer(CELLS, STUB)), "slides.rar": "Rar! old", "hw.pdf": "%PDF"}
    found = grade(tmp_path, CELLS, {"blank": blank}, given)
    assert {name: (each.total, each.problems) for name, each in found.items()} == {"blank": (0, ()), "zipper": (10, ())}
