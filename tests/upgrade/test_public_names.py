"""`highcard init` copies the built-in course into every course, so it may use only what later versions will keep."""

import ast
import re

import pytest

import autograder.helper
from autograder.course.files import course_files
from autograder.course.load import BUILT_IN
from autograder.course.missing_names import CourseCode, code_in
from autograder.kit.analysis.magics import parse_cell

FILES = [path for path in course_files(BUILT_IN) if path.suffix in (".py", ".ipynb")]


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.relative_to(BUILT_IN).as_posix())
def test_the_built_in_course_imports_only_the_helpers_public_names(path):
    for node in (node for _, code in code_in(path) for node in ast.walk(parse_cell(code)[0])):
        if isinstance(node, ast.Import):
            assert not [alias.name for alias in node.names if alias.name.startswith("autograder")]
        elif isinstance(node, ast.ImportFrom) and str(node.module).startswith("autograder"):
            assert node.module == "autograder.helper"
            assert {alias.name for alias in node.names} <= set(autograder.helper.__all__)


def test_every_public_name_is_documented():
    pages = "\n".join(path.read_text(encoding="utf-8") for path in BUILT_IN.glob("docs/instructors/*.md"))
    assert [name for name in autograder.helper.__all__ if not re.search(rf"`@?{name}\b", pages)] == []


def test_no_name_is_missing_in_the_built_in_course():
    assert CourseCode(BUILT_IN).missing_in(FILES) == []
