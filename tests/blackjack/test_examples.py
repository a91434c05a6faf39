"""The example class, against marks worked out from the rubric."""

from autograder.course.load import BUILT_IN
from tests.blackjack.programs import FLAT
from tests.grader import failed, mark, mark_path

EXAMPLES = BUILT_IN / "examples" / "submissions" / "blackjack"


def test_ada_has_every_automatic_point():
    result = mark_path("blackjack", EXAMPLES / "ada.zip")
    assert (result.status, result.total, failed(result)) == ("pending", 100 - 6 - 6, set())


def test_bo_pays_once_for_each_mistake():
    costs = {
        "dealer_check-17": 1,
        "check_card_val-tie": 2,
        "blackjack-dealer-aces": 2,
        "blackjack-bad-wager": 2,
        "user_manual-bad-input": 1,
        "technical_manual-functions": 1.5,
        "technical_manual-references": 0.5,
    }
    result = mark_path("blackjack", EXAMPLES / "bo.zip")
    assert failed(result) == costs.keys()
    assert (result.status, result.total) == ("pending", 100 - 6 - 6 - sum(costs.values()))


def test_the_handbooks_manuals_earn_no_automatic_points():
    pasted = {
        f"{kind}_manual.md": (BUILT_IN / "docs" / "manuals" / f"blackjack-{kind}.md").read_text(encoding="utf-8")
        for kind in ("user", "technical")
    }
    assert mark("blackjack", {"blackjack.py": FLAT, **pasted}).total == 80
