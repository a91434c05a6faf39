"""Both kinds of visible test apply an item's `forbid` to what the kernel holds."""

import pytest

from autograder.course.load import load_assignment
from autograder.release.make import release
from tests.instructor.test_plain_cells import CELLS, LEAST, course


@pytest.fixture
def folder(tmp_path):
    return release(load_assignment(course(tmp_path / "course", ["sorted"]), "lists"), tmp_path)


def test_a_forbidden_name_fails_its_items_tests_until_it_is_gone(cell):
    setup, _, plain, _, verbs, spread, other = (each["source"] for each in CELLS)
    for text in (setup, "order = sorted", "def least(xs):\n    return order(xs)[0]", spread):
        cell(text)
    for test in (plain, verbs):
        assert cell(test).startswith("Not yet") and "`sorted`, which is not allowed" in cell(test)
    assert cell(other) == ""
    cell(LEAST)
    assert cell(plain) == "" and cell("xs") == "[3, 1, 2]" and cell(verbs).startswith("Passed")
