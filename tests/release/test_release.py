"""The student's copy, from `highcard release` and from stock nbgrader, and what stock nbgrader makes of the marks."""

import ast
import re
import shutil
import sqlite3
import sys
from contextlib import closing

import pytest

from autograder.course.load import BUILT_IN, assignment_names
from autograder.course.reference import sync_notebooks
from tests.built_in import as_files, assignment, solved_notebooks
from tests.commands import run_unchecked
from tests.files import read_source, write_files
from tests.grader import mark
from tests.poker.programs import ITEMS, program

NAMES = assignment_names(BUILT_IN)


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    out = tmp_path_factory.mktemp("release")
    assert run_unchecked("highcard", "release", "--out", out).returncode == 0
    return out


@pytest.fixture(scope="module")
def stock(tmp_path_factory):
    course = tmp_path_factory.mktemp("course")
    for folder in ("assignments", "solutions"):
        shutil.copytree(BUILT_IN / folder, course / folder)
    shutil.copy(BUILT_IN / "nbgrader_config.py", course)
    done = run_unchecked("nbgrader", "generate_assignment", "*", cwd=course)
    assert done.returncode == 0, done.stderr
    return course


def private_lines(name):
    """The longer lines of each solution and hidden region, but for constants and what a lesson shows too."""
    cells = [cell.text for path in assignment(name).folder.glob("*.ipynb") for cell in read_source(path).cells]
    region = r"(?s)### BEGIN (?:SOLUTION|HIDDEN TESTS)(.*?)### END"
    public = "\n".join(re.sub(region, "", text) for text in cells)
    lines = {line.strip() for text in cells for found in re.findall(region, text) for line in found.split("\n")}
    return {line for line in lines if len(line) > 45 and line not in public and not re.match("[A-Z_]+ = ", line)}


@pytest.mark.parametrize("name", NAMES)
def test_a_release_holds_nothing_private(name, released):
    books = [f"{book.name}.ipynb" for book in assignment(name).notebooks]
    assert {path.name for path in (released / name).iterdir()} == {
        *books,
        *assignment(name).files,
        f"highcard_{name}.py",
        f"test_{name}.py",
        "README.md",
    }
    text = "\n".join(cell.text for path in (released / name).glob("*.*py*") for cell in read_source(path).cells)
    assert len(private_lines(name)) > 5
    assert not [line for line in private_lines(name) if line in text]
    assert not re.search(r"BEGIN (SOLUTION|HIDDEN)|Reference solution|\{\{deductions", text)


@pytest.mark.parametrize("name", NAMES)
def test_the_grader_knows_the_release_exactly(name, released):
    for book in assignment(name).notebooks:
        cells = read_source(released / name / f"{book.name}.ipynb").cells
        assert cells == tuple(cell._replace(answer=False, id="") for cell in book.cells)


@pytest.mark.parametrize("name", NAMES)
def test_the_helper_file_needs_only_the_standard_library(name, released):
    nodes = list(ast.walk(ast.parse((released / name / f"highcard_{name}.py").read_bytes())))
    imported = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    imported |= {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    assert {module.partition(".")[0] for module in imported} <= sys.stdlib_module_names - {"signal", "threading"}


@pytest.mark.parametrize("name", NAMES)
def test_the_notebooks_have_not_drifted_from_the_solutions(name):
    assert sync_notebooks(assignment(name), write=False) == []


def test_a_release_does_not_overwrite_work(released, tmp_path):
    shutil.copytree(released / "poker", tmp_path / "poker")
    (tmp_path / "poker/poker.ipynb").write_text("my work")
    done = run_unchecked("highcard", "release", "poker", "--out", tmp_path)
    assert (done.returncode, (tmp_path / "poker/poker.ipynb").read_text()) == (2, "my work")


@pytest.mark.journey
def test_stock_nbgrader_makes_the_same_release(stock, released):
    def contents(folder):
        return {path.relative_to(folder): path.read_bytes() for path in folder.glob("*/*")}

    assert contents(stock / "release") == contents(released)


@pytest.mark.journey
def test_stock_nbgrader_gives_the_same_test_points(stock):
    right = as_files(solved_notebooks("poker"))
    wrong = right | {"poker.ipynb": right["poker.ipynb"].replace("PAYS[rank] * bet", "rank * bet")}
    for student, files in (("right", right), ("wrong", wrong)):
        write_files(stock / "submitted" / student / "poker", files)
    assert run_unchecked("nbgrader", "autograde", "poker", cwd=stock).returncode == 0
    query = """select cell.name, grade.auto_score from grade join base_cell cell on cell.id = grade.cell_id
        join submitted_notebook book on book.id = grade.notebook_id
        join submitted_assignment work on work.id = book.assignment_id where work.student_id = ?"""
    for student, files, total in (("right", right, 100), ("wrong", wrong, 94)):
        with closing(sqlite3.connect(stock / "gradebook.db")) as gradebook:
            theirs = dict(gradebook.execute(query, [student]))
        assert theirs == {check.id: check.earned for check in mark("poker", files).checks}
        assert sum(theirs.values()) == total


def test_an_editors_files_pass_pytest_and_are_zipped(released, tmp_path):
    folder = shutil.copytree(released / "poker", tmp_path / "poker")
    stuck = ("    print(card", "    while True:\n        pass\n    print(card")
    write_files(folder, program(dealcard=("== 0", "< 52")))
    tested = run_unchecked(
        "python", "-m", "pytest", "-q", "-p", "no:cacheprovider", "-k", "dealcard or initdeck", cwd=folder
    )
    assert "1 failed, 7 passed" in tested.stdout and 'dealcard(hand("KH 2C 9D"))' in tested.stdout
    write_files(folder, program(printcard=stuck, poker=None) | {"initdeck.py": "def initdeck(n):\n    return []\n"})
    said = run_unchecked("python", "-S", "highcard_poker.py", cwd=folder).stdout
    assert "Warning: initdeck.py: A required function has no docstring" in said and "header" not in said
    assert re.search(r"Warning: printcard.py:10: .* costs 10 points", said)
    assert re.findall(r"(\w+).py +saved", said) == sorted(ITEMS)
    assert (folder / "Homework7.zip").exists()
