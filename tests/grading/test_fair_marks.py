"""The benchmark of fair marks reads its sets and measures what it says, and no mark in them gets less fair."""

from decimal import Decimal

import pytest

from benchmarks.fair_marks import SETS, cases_in, describe, mark, summary
from tests.built_in import assignment
from tests.grader import worker


@pytest.mark.parametrize("folder", sorted(SETS.glob("*/*/")), ids=lambda path: f"{path.parent.name}-{path.name}")
def test_every_edit_applies(folder):
    assert len([*cases_in(folder)]) >= 25


def test_a_loss_is_compared_with_its_range():
    case = next(case for case in cases_in(SETS / "1/connect4") if case.name == "asks-for-names")
    outcome = mark(worker("connect4"), assignment("connect4"), case)
    assert (outcome.loss, outcome.off) == (2, 0)
    assert summary([outcome]).endswith("pass")
    too_lenient = outcome._replace(case=case._replace(least=Decimal(13), most=Decimal(15)))
    assert "0 of 1 within 3 points (0%), 1 more than 10 off" in summary([too_lenient])


# How many points each program is outside its range. Every other is inside it. Lower a number when a mark gets fairer.
OFF = {
    "1/poker/names-comma-missing": 2,
    "1/poker/rank-not-worked-out-again": 2,
    "1/poker/straight-by-span-only": 4,
    "1/poker/three-and-two-in-counts": 2,
    "1/poker/bet-read-before-loop-and-dealt-unnamed": 6,
    "1/blackjack/wagers-after-the-deal": 1,
    "1/blackjack/move-read-once-and-capital-n": 8,
    "1/connect4/two-ifs-for-switch": 2,
    "1/connect4/switch-before-win-test": 1,
    "1/connect4/draw-test-not-called": Decimal("1.75"),
    "1/connect4/checker-spins-and-always-player-one-wins": 6,
    "2/poker/tens-win-and-capital-answers-refused": 1,
    "2/poker/unsorted-scores-and-stale-rank": 1.5,
    "2/poker/straight-by-spread-only": 2.5,
    "2/poker/winner-keeps-the-stake": 1,
    "2/blackjack/winnings-overwritten": 1,
    "2/blackjack/five-bugs-in-one-long-main": 1,
    "2/blackjack/bust-message-adds-int-to-text": 1,
    "2/blackjack/loss-sign-and-no-checks": 1,
    "2/connect4/start-takes-small-y": 1,
    "2/connect4/shared-rows-and-three-more": 2,
    "3/poker/five-bugs-across-files": 1.5,
    "3/poker/straight-by-spread-alone": 2.5,
    "3/poker/ace-low-straight-and-flush-first": 1,
    "3/blackjack/finish-message-crashes-on-bust": 1,
    "3/blackjack/no-checks-and-three-rule-bugs": 1,
    "3/blackjack/first-rounds-bets-reused": 1,
    "3/connect4/row-finder-misses-top": 1,
    "3/connect4/lowercase-y-and-tie": 1,
    "3/connect4/three-bugs-never-sees-a-win": 1,
}
# Open points count as fair, so no other program may have them.
LEFT_OPEN = {
    "1/connect4/start-flipped-to-lower",
    "1/blackjack/stand-and-push",
    "2/poker/deal-gives-card-only-print-gives-text",
    "2/poker/calchand-returns-names",
    "2/blackjack/functions-take-other-arguments",
    "2/blackjack/check-turned-round-and-move-as-letter",
    "2/blackjack/stand-for-stick-throughout",
    "2/connect4/global-board-no-parameter",
    "2/connect4/checkers-answer-true-or-false",
    "3/poker/dealcard-and-printcard-own-interface",
    "3/poker/calchand-returns-names",
    "3/blackjack/amount-first-and-keep-drawing",
    "3/blackjack/card-functions-trade-arguments",
    "3/connect4/zero-based-columns",
    "3/connect4/own-interfaces-game-works",
}
CASES = {
    f"{folder.parent.name}/{folder.name}/{case.name}": (folder.name, case)
    for folder in sorted(SETS.glob("*/*/"))
    for case in cases_in(folder)
}


@pytest.mark.journey
@pytest.mark.parametrize("name", CASES)
def test_no_mark_gets_further_from_its_fair_range(name):
    game, case = CASES[name]
    outcome = mark(worker(game), assignment(game), case)
    assert outcome.off <= OFF.get(name, 0), describe(outcome, details=True)
    assert name in LEFT_OPEN or not outcome.is_open, describe(outcome, details=True)
