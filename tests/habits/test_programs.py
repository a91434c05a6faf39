"""Thirty right programs with everyday notebook habits. A model wrote them with no sight of the loader."""

import pytest

from tests.built_in import assignment, released
from tests.grader import mark
from tests.habits.programs.build import files_of, read_toml


@pytest.mark.parametrize("case", read_toml("cases.toml")["case"], ids=lambda case: case["name"])
def test_every_test_point_is_kept(case):
    result = mark(case["game"], files_of(case, released(assignment(case["game"]))))
    code = {item.name for item in assignment(case["game"]).items if item.kind != "text"}
    assert not [(check.id, check.lines) for check in result.checks if check.item in code and check.state != "passed"]
