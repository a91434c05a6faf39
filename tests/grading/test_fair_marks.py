"""The benchmark of fair marks reads its sets, and measures what it says."""

from decimal import Decimal

import pytest

from benchmarks.fair_marks import SETS, cases_in, mark, summary
from tests.marking import assignment, worker


@pytest.mark.parametrize("folder", sorted(SETS.glob("*/*/")), ids=lambda path: f"{path.parent.name}-{path.name}")
def test_every_edit_applies(folder):
    assert len([*cases_in(folder)]) >= 40


def test_a_loss_is_compared_with_its_range():
    case = next(case for case in cases_in(SETS / "1/connect4") if case.name == "asks-for-names")
    outcome = mark(worker("connect4"), assignment("connect4"), case)
    assert (outcome.loss, outcome.off) == (2, 0)
    assert summary([outcome]).endswith("pass")
    too_lenient = outcome._replace(case=case._replace(least=Decimal(13), most=Decimal(15)))
    assert "0 of 1 within 3 points (0%), 1 more than 10 off" in summary([too_lenient])
