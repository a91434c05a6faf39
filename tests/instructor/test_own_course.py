"""Follows the pages on writing an assignment, taking every file and command from them."""

import json
import re
import shlex
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import autograder.helper
from tests.commands import results_in, run
from tests.files import edited, write_files
from tests.small_course import DOUBLE, DOUBLE_CELLS, cell, notebook, small_course

DOCS = Path(__file__).parents[2] / "docs/instructors"
PAGE = (DOCS / "solutions.md").read_text(encoding="utf-8")
PLAIN = """
[items.shout]
points = 6
"""
PLAIN_CELLS = [
    cell(
        "def shout(text):\n    ### BEGIN SOLUTION\n    return text.upper()\n    ### END SOLUTION",
        id="shout",
        answer=True,
    ),
    cell('assert shout("a") == "A"', id="shout-one", points=2),
    cell('sum(shout(word) == word.upper() for word in ["a", "b", "cc", "dd"])', id="shout-many", points=4),
]


def page_cell(title, text):
    named, points = re.search(r"ID ([\w-]+)", title), re.search(r"(\d+) point", title)
    kind = "markdown" if "Markdown" in title else "code"
    return cell(text.rstrip("\n"), kind, named and named[1], points and int(points[1]), "Autograded answer" in title)


def follow(page, here):
    """The course's folder, and all that the commands printed."""
    cells, printed = [], ""
    for language, title, text in re.findall(r'(?ms)^```(\w+)(?: title="(.*?)")?\n(.*?)^```', page):
        if title.startswith("Cell"):
            cells.append(page_cell(title, text))
            write_files(here, {re.search(r"(?:make|Edit) `(.+?)`", page)[1]: notebook(*cells)})
        elif title:
            write_files(here, {title: text})
        elif language == "sh":
            for words in map(shlex.split, text.splitlines()):
                if words[0] == "cd":
                    here /= words[1]
                else:
                    printed += run(*words, cwd=here)
    return here, printed


@pytest.fixture(scope="module")
def followed(tmp_path_factory):
    return follow(PAGE, tmp_path_factory.mktemp("own"))


def test_the_one_notebook_verifies_and_a_typo_in_its_class_costs_once(tmp_path):
    here, printed = follow((DOCS / "own-course.md").read_text(encoding="utf-8"), tmp_path)
    assert re.search(r"[1-9]\d* mutants: .* 0 survive", printed)
    source = (here / "assignments/bank/bank.ipynb").read_text(encoding="utf-8")
    write_files(here, {"class/ada/bank.ipynb": source.replace("__init__", "_init_")})
    run("autograde", "class", cwd=here)
    assert results_in(here / "grades")["ada"]["total"] == 9


def test_the_new_assignment_verifies(followed):
    _, printed = followed
    assert "the reference scores full marks" in printed
    assert re.search(r"[1-9]\d* mutants: .* 0 survive", printed)


def test_the_release_holds_the_rules_and_no_secret(followed):
    release = followed[0] / "release/words"
    assert {path.name for path in release.iterdir()} == {
        "vowels.ipynb",
        "highcard_words.py",
        "test_words.py",
        "README.md",
    }
    text = "".join(path.read_text(encoding="utf-8") for path in release.iterdir())
    assert "2031-10-05 23:59" in text
    assert "EDUCATION" not in text
    assert "aeiou" not in text


def test_the_mark_is_the_one_on_the_page_and_the_reports_name_the_course(followed):
    grades = followed[0] / "grades"
    ada = results_in(grades)["ada"]
    assert f"Ada gets {ada['total']} out of {ada['max']}" in PAGE
    for page in ("index.html", ada["feedback"]):
        assert "CS 101, Autumn" in (grades / page).read_text(encoding="utf-8")


@pytest.mark.journey
def test_stock_nbgrader_gives_the_same_points_also_for_plain_cells(followed, tmp_path):
    course = Path(shutil.copytree(followed[0], tmp_path / "course"))
    rubric = (course / "assignments/words/rubric.toml").read_text(encoding="utf-8")
    write_files(course / "assignments/words", {"rubric.toml": rubric + PLAIN, "shout.ipynb": notebook(*PLAIN_CELLS)})
    write_files(course, {"solutions/words/shout.py": "def shout(text):\n    return text.upper()\n"})
    console = re.search(r"(?s)```console\n(.*?)```", PAGE)[1]
    generate, autograde = (shlex.split(line)[1:] for line in console.splitlines())
    run(*generate, cwd=course)
    work = Path(shutil.copytree(course / "release/words", course / "submitted/ada/words"))
    answers = {
        "vowels": (course / "submissions/ada/vowels.py").read_text(encoding="utf-8"),
        "shout": "def shout(text):\n    return text.capitalize()",
    }
    for name, answer in answers.items():
        book = json.loads((work / f"{name}.ipynb").read_bytes())
        next(each for each in book["cells"] if "YOUR CODE HERE" in "".join(each["source"]))["source"] = answer
        write_files(work, {f"{name}.ipynb": json.dumps(book)})
    run(*autograde, cwd=course)
    run("autograde", "submitted", "--course", ".", "--out", "ours", cwd=course)
    with closing(sqlite3.connect(course / "gradebook.db")) as gradebook:
        stock = dict(gradebook.execute("SELECT name, auto_score FROM grade JOIN base_cell c ON c.id = cell_id"))
    ours = {check["id"]: check["earned"] for check in results_in(course / "ours")["ada"]["checks"]}
    assert stock == ours == {"vowels-count": 0, "vowels-refuses": 3, "shout-one": 2, "shout-many": 2}


def test_a_copy_is_graded_with_its_own_hidden_tests(followed, tmp_path):
    course = Path(shutil.copytree(followed[0], tmp_path / "course"))
    hidden = course / "assignments/poker/shuffles.py"
    changed = 'from autograder.helper import fail\n\nfail(("Problem", "From the copy."))\n'
    hidden.write_text(changed, encoding="utf-8")
    shutil.copytree(course / "solutions/poker", tmp_path / "class/ada")
    run("autograde", "class", "--course", course, "--assignment", "poker", cwd=tmp_path)
    lost = [check for check in results_in(tmp_path / "grades")["ada"]["checks"] if check["state"] != "passed"]
    assert lost
    assert all(check["lines"] == [["Problem", "From the copy."]] for check in lost)


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("rubric.toml", "late_per_day", "late_per_dy"),
        ("rubric.toml", "points = 10", "points = -10"),
        ("vowels.ipynb", "### END HIDDEN TESTS", ""),
    ],
)
def test_the_errors_on_the_page_are_real(followed, tmp_path, file, old, new):
    course = Path(shutil.copytree(followed[0] / "assignments/words", tmp_path / "cs101/assignments/words"))
    write_files(course, {file: edited((course / file).read_text(encoding="utf-8"), old, new)})
    said = run("highcard", "release", "--course", "cs101", cwd=tmp_path, status=2)
    assert said.replace("\\", "/").removeprefix(f"{tmp_path.resolve().as_posix()}/") in PAGE


def test_the_reference_page_names_every_verb():
    page = (DOCS / "writing-tests.md").read_text(encoding="utf-8")
    assert [name for name in autograder.helper.__all__ if not re.search(rf"(`@?|with ){name}\b", page)] == []


def test_once_a_check_is_forgotten_when_the_cell_ends(tmp_path):
    helper = """from autograder.helper import call, expect, once_a_check, start


@once_a_check
def prepare():
    call("four = double(2)")


start(__name__)
"""
    test = 'prepare()\nprepare()\nexpect("double(four)", 8)'
    cells = [*DOUBLE_CELLS[:2], cell(test, id="first", points=3), cell(test, id="second", points=2)]
    small_course(tmp_path / "course", double=cells)
    write_files(tmp_path, {"course/assignments/twice/highcard_twice.py": helper, "class/ada/double.py": DOUBLE})
    run("autograde", "class", "--course", "course", "--assignment", "twice", cwd=tmp_path)
    assert [result["items"]["double"]["earned"] for result in results_in(tmp_path / "grades").values()] == [5]
