"""Checks see variables, scripts, changes in place and classes: in the grader, in a kernel and in `hand_in()`."""

import subprocess
import sys

import pytest

from autograder.course.load import load_assignment
from autograder.release.make import release as make_release
from tests import small_course
from tests.files import write_files
from tests.grader import hand_in_says, mark, told, worker_for
from tests.student.first_course import ACCOUNT, ANSWERS, CHECKS, ITEMS, LESSON, SETUP, answered, check_text, course

TYPO = ACCOUNT.replace("__init__", "_init_")


@pytest.fixture(scope="module")
def bank(tmp_path_factory):
    return load_assignment(course(tmp_path_factory.mktemp("course")), "bank")


@pytest.fixture(scope="module")
def release(bank, tmp_path_factory):
    return make_release(bank, tmp_path_factory.mktemp("release"))


def graded(bank, text):
    return mark("bank", {"bank.ipynb": text}, worker_for(bank))


def lost(bank, text):
    return {check.item for check in graded(bank, text).checks if check.state != "passed"}


def with_trials(cells):
    trials = ["sum = 0\ntotal = 99\nprint = 3", 'input("Trial? ")', ANSWERS["add"]]
    return [*cells[:2], *map(small_course.cell, trials), *cells[2:], small_course.cell("price = left = 0")]


def without_metadata(cells):
    return [each | {"metadata": {}} for each in cells]


def in_new_cells(cells):
    """Each answer is written below its untouched answer cell."""
    changed = []
    for each in cells:
        item = each["metadata"].get("nbgrader", {}).get("grade_id", "").removesuffix("-answer")
        changed += [each, small_course.cell(ANSWERS[item])] if item in ANSWERS else [each]
    return changed


@pytest.mark.parametrize("change", [list, with_trials, without_metadata])
def test_right_work_loses_nothing(bank, release, change):
    assert lost(bank, answered(release, change)) == set()


def test_answers_in_cells_of_the_students_own_count(bank, release):
    assert lost(bank, answered(release, in_new_cells, **dict.fromkeys(ANSWERS))) == set()


def test_scripts_may_each_have_a_main_and_may_exit(bank, release):
    add = "def main():\n    global total\n    total = int(input()) + int(input())\n    print(total)\nmain()\nexit()"
    greet = 'def main():\n    print(input(), price)\nif __name__ == "__main__":\n    main()'
    assert lost(bank, answered(release, add=add, greet=greet)) == set()


def test_the_untouched_release_earns_nothing(bank, release):
    assert lost(bank, (release / "bank.ipynb").read_text()) == set(CHECKS)


@pytest.mark.parametrize(
    ("item", "answer", "said"),
    [
        ("price", "price = 7", "7; expected 12"),
        ("price", "prize = 12", "NameError"),
        ("price", "price = 3 *", "Python cannot read"),
        ("price", None, "price is not written yet"),
        ("swap", "left = right\nright = left", "('b', 'b')"),
        ("add", "total = input() + input()", "'23'; expected 5"),
        ("grow", "def grow(numbers):\n    return numbers + [len(numbers)]", "[7]; expected [7, 1]"),
        ("account", TYPO, "two underscores"),
    ],
)
def test_one_mistake_costs_once(bank, release, item, answer, said):
    result = graded(bank, answered(release, **{item: answer}))
    assert [check.item for check in result.checks if check.state != "passed"] == [item]
    assert said in "\n".join(told(result, f"{item}-test").values())


def test_a_typo_in_one_method_does_not_excuse_another(bank, release):
    assert lost(bank, answered(release, account=TYPO.replace("+=", "-="))) == {"account", "deposit"}


@pytest.mark.parametrize("answer", [TYPO, None, "class Account\n    pass"])
def test_a_whole_class_stands_in_but_not_for_an_item_that_asks_for_it(release, tmp_path, answer):
    items = ITEMS | {"account": 'functions = ["Account"]', "deposit": 'functions = ["Account"]\nuses = ["account"]'}
    whole = load_assignment(course(tmp_path, items), "bank")
    assert lost(whole, answered(release, account=answer)) == {"account", "deposit"}


def test_hand_in_agrees(bank, release, tmp_path):
    said = hand_in_says(
        bank, write_files(tmp_path, {"bank.ipynb": answered(release, with_trials, swap="left = right")})
    )
    assert said.count("1 of 1 visible") == len(CHECKS) - 1 and "Not yet: swap" in said


@pytest.mark.parametrize("has_ids", [True, False])
def test_a_kernel_tests_what_was_run_although_it_is_not_saved(cell, has_ids):
    def run(text, id):
        return cell(text, id if has_ids else None)

    def test(item):
        return run(check_text(item), f"{item}-test")

    cell(SETUP), cell(LESSON)
    assert "price is not written yet" in test("price")
    run("price = 5", "price-answer")
    assert "5; expected 12" in test("price")
    for item in CHECKS:
        if item in ANSWERS:
            run(ANSWERS[item], f"{item}-answer")
        assert test(item).startswith("Passed"), item
    assert all(test(item).startswith("Passed") for item in CHECKS)
    assert cell("left, sample") == "('b', [5])"
    assert "not saved in bank.ipynb" in cell("hand_in()")


@pytest.mark.journey
def test_stock_nbgrader_agrees(folder):
    write_files(folder, {"bank.ipynb": answered(folder, swap="left = right")})
    done = subprocess.run([sys.executable, "-m", "nbgrader", "validate", "bank.ipynb"], cwd=folder, capture_output=True)
    assert done.stdout.count(b"Not yet") == 1 and b"Not yet: swap" in done.stdout, done.stdout.decode()


@pytest.mark.parametrize("answer", [None, "class Account\n    pass"])
def test_the_references_methods_stand_in_even_where_there_is_no_class(bank, release, answer):
    assert lost(bank, answered(release, account=answer)) == {"account", "deposit"}
