"""Follows docs/instructors/new-game.md, and then grades other programs in that course."""

import shutil

import pytest

from autograder.batch.run import Call, grade_batch
from tests.commands import results_in
from tests.files import edited, write_files
from tests.grader import failed, told
from tests.instructor.test_own_course import DOCS, follow

NAME = 'input("Vad heter du? ")'
RIDDLE = 'while input("Lösenord? ").encode().hex()[:8] not in ["73657361"]:\n        pass'


@pytest.fixture(scope="module")
def followed(tmp_path_factory):
    folder = write_files(tmp_path_factory.mktemp("game"), {"course.toml": ""})
    return follow((DOCS / "new-game.md").read_text(encoding="utf-8"), folder)


@pytest.fixture
def call(followed, tmp_path):
    course = shutil.copytree(followed[0], tmp_path / "course")
    return Call(course / "submissions", tmp_path / "grades", course=course, jobs=1)


def change(path, *changes):
    path.write_text(edited(path.read_text(encoding="utf-8"), *changes), encoding="utf-8")


def graded(call, *changes):
    change(call.path / "bo/guess.py", *changes)
    (result,) = grade_batch(call).results
    return result


def test_the_page_gives_the_mark_that_it_says(followed):
    folder, printed = followed
    assert "the reference scores full marks" in printed and "the untouched release scores 0" in printed
    bo = results_in(folder / "grades")["bo"]
    assert bo["total"] == 8
    assert [check["id"] for check in bo["checks"] if check["state"] != "passed"] == ["guess-dialogue"]


def test_the_fed_number_is_the_secret(call):
    result = graded(call, NAME, "pass", "randint(1, 100)", "randint(1, 100) // 2 * 3")
    assert result.total + result.open < 10


def test_a_print_whose_error_the_program_catches_is_no_crash(call):
    result = graded(call, NAME, 'try:\n        print(int("x"))\n        return\n    except ValueError:\n        pass')
    assert result.total == 10


def test_one_site_may_ask_every_question(call):
    loop = """    secret, guessing = randint(1, 100), True
    while (answer := input("Guess: " if guessing else "Again? ")) != "n":
        if not guessing:
            secret, guessing = randint(1, 100), True
        elif answer.isdigit():
            guessing = int(answer) != secret
            print("Higher" if int(answer) < secret else "Lower" * guessing)
"""
    text = (call.path / "bo/guess.py").read_text(encoding="utf-8")
    assert graded(call, text[text.index(f"    {NAME}") :], loop).total == 10


def test_what_cannot_be_reached_waits_for_a_mark(call):
    result = graded(call, NAME, RIDDLE)
    assert (result.status, result.total, result.open) == ("pending", 0, 10)
    assert "Lösenord? «41»" in told(result, "guess-hints")["Dialogue"]
    write_files(call.out, {"marks/ann.csv": "assignment,student,check,score\nguess,bo,guess-hints,5"})
    result = graded(call)
    assert (result.total, result.open) == (5, 4)


def test_a_course_with_nobody_to_look_fails_it(call):
    write_files(call.course, {"assignments/guess/rubric.toml": 'unreached = "zero"'})
    result = graded(call, NAME, RIDDLE)
    assert (result.status, result.total, len(failed(result))) == ("graded", 0, 3)


@pytest.mark.parametrize("body", ["return", "raise NotImplementedError", f"{NAME}\n    raise NotImplementedError"])
def test_an_unwritten_game_is_never_left_open(call, body):
    text = (call.path / "bo/guess.py").read_text(encoding="utf-8")
    result = graded(call, text[text.index(NAME) :], f"{body}\n")
    assert (result.status, result.total) == ("graded", 0)


@pytest.mark.parametrize("name", ["random.randin", "time.time", "randint"])
def test_a_name_that_cannot_be_fed_is_refused(call, name):
    change(call.course / "assignments/guess/guess.ipynb", 'Fed(\\"random.randint', f'Fed(\\"{name}')
    result = graded(call)
    assert {check.state for check in result.checks} == {"error"}
    assert any(name in note.text and "cannot be fed" in note.text for note in result.review)
