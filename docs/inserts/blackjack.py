"""Blackjack's pictures, recorded game and exact odds, with the reference as the judge."""

from fractions import Fraction
from functools import cache
from unittest import mock

from assignments.blackjack.highcard_blackjack import picture
from autograder.handbook.markup import figure, table
from autograder.handbook.recordings import record
from solutions.blackjack.blackjack import dealer_card, dealer_is_done, high_total

BUST = 22


def cards(caption: str, *numbers: str) -> str:
    return figure(picture(*map(int, numbers)), caption)


def game(shoe: str, *answers: str) -> str:
    """With these cards in the shoe, so that the answers fit under any of the rubric's rules."""
    with mock.patch("solutions.blackjack.blackjack.draw_card", map(int, shoe.split()).__next__):
        return record("blackjack", "0", *answers)


def odds() -> str:
    starts: dict[str, tuple[int, ...]] = {dealer_card(card)[0]: (card,) for card in range(1, 11)} | {"Any card": ()}
    chances = dict(zip(starts, dealer_endings(*starts.values()), strict=True))
    totals = sorted(chances["Any card"])
    rows = [(name, *(f"{float(each.get(total, 0)):.1%}" for total in totals)) for name, each in chances.items()]
    return table(["Shows", *map(str, totals[:-1]), "Bust"], rows, numbers=range(1, len(totals) + 1))


def dealer_endings(*starts: tuple[int, ...]) -> list[dict[int, Fraction]]:
    """From each of these hands, the chance of each final total, with every bust as 22."""

    @cache
    def endings(drawn: tuple[int, ...]) -> dict[int, Fraction]:
        hand = [dealer_card(card) for card in drawn]
        if dealer_is_done(hand):
            return {min(high_total(hand), BUST): Fraction(1)}
        chances: dict[int, Fraction] = {}
        for card in range(1, 14):
            for ending, chance in endings(tuple(sorted((*drawn, min(card, 10))))).items():
                chances[ending] = chances.get(ending, Fraction(0)) + chance / 13
        return chances

    return [*map(endings, starts)]
