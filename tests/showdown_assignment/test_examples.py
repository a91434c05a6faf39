"""The example hand-ins: a plain search, a table of five-card strengths, and a program with no low ace."""

import pytest

from autograder.course.load import BUILT_IN
from tests.grader import failed, mark_path

pytestmark = pytest.mark.usefixtures("marks_only")
LOW_ACES = {"classes-ends", "wilds-ends", "best-five-awkward"}


@pytest.mark.parametrize(
    ("student", "total", "lost"), [("ada", 100, set()), ("chen", 100, set()), ("dana", 91, LOW_ACES)]
)
def test_marks(student, total, lost):
    result = mark_path("showdown", BUILT_IN / "examples" / "submissions" / "showdown" / f"{student}.zip")
    assert (result.total, failed(result)) == (total, lost)
