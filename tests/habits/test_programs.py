"""Thirty right programs with everyday notebook habits. A model wrote them with no sight of the loader."""

from functools import cache

import pytest

from autograder.release.make import release
from tests.habits.programs.build import files_of, read_toml
from tests.marking import assignment, mark


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    return cache(lambda game: release(assignment(game), tmp_path_factory.mktemp(game)))


@pytest.mark.parametrize("case", read_toml("cases.toml")["case"], ids=lambda case: case["name"])
def test_every_test_point_is_kept(case, released):
    result = mark(case["game"], files_of(case, released(case["game"])))
    code = {part.name for part in assignment(case["game"]).parts if part.kind != "text"}
    assert not [(check.id, check.lines) for check in result.checks if check.part in code and check.state != "passed"]
