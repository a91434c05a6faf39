"""The reference against published odds, and its manuals against the reference."""

import ast
import re
from fractions import Fraction
from functools import cache

import pytest

from autograder.course.load import BUILT_IN
from solutions.blackjack import blackjack
from tests.blackjack.programs import REFERENCE

TECHNICAL = BUILT_IN / "docs" / "manuals" / "blackjack-technical.md"


@cache
def bust_chance(*cards):
    total = blackjack.high_total([blackjack.dealer_card(card) for card in cards])
    if blackjack.dealer_check(total):
        return Fraction(total > 21)
    return sum(bust_chance(*sorted([*cards, min(card, 10)])) for card in range(1, 14)) / 13


@pytest.mark.parametrize(("showing", "published"), [((), "0.281593"), ((1,), "0.115286"), ((6,), "0.423150")])
def test_the_dealer_busts_as_often_as_published(showing, published):
    assert round(bust_chance(*showing), 6) == Fraction(published)


def test_the_shoe_holds_the_thirteen_cards():
    assert {blackjack.draw_card() for _ in range(2000)} == set(range(1, 14))


@pytest.mark.parametrize("text", ["nan", "inf", "1e999", "0.001", "-0", "", "$5"])
def test_odd_wagers_are_refused(text):
    assert blackjack.read_wager(text) is None


def test_a_rounding_error_is_not_shown_as_a_loss():
    assert blackjack.dollars(0.3 - 0.1 - 0.2) == "$0.00"


def test_the_technical_manual_has_every_function_and_no_code():
    manual, tree = TECHNICAL.read_text(encoding="utf-8"), ast.parse(REFERENCE)
    functions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    calls = {f"{node.name}({', '.join(argument.arg for argument in node.args.args)})" for node in functions}
    assert set(re.findall(r"(?m)^\| `(\w+\(.*?\))`", manual)) == calls
    variables = set(re.findall(r"(?m)^\| `(\w+)` \|", manual))
    assert variables and variables <= {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    lines = {line.strip() for node in functions for line in ast.get_source_segment(REFERENCE, node).splitlines()}
    assert not [line for line in lines if len(line) > 12 and line in manual]
