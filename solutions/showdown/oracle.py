"""The showdown the slow, plain way: try every five cards, and every rank for each wild card.

The tests judge the fast versions by this one, so it shares no code with them.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import combinations, combinations_with_replacement

# The class (0 is high card, 9 is five of a kind), then the ranks that break ties. Higher is better.
Strength = tuple[int, ...]


@cache
def _natural_strength(ranks: tuple[int, ...], suited: bool, straights_and_flushes_valid: bool) -> Strength:
    """Return the strength of five ranks, none of them wild."""
    counts = Counter(ranks)
    order = sorted(counts, key=lambda rank: (counts[rank], rank), reverse=True)
    shape = [counts[rank] for rank in order]
    may_count = straights_and_flushes_valid and len(order) == 5
    if may_count and order == [12, 3, 2, 1, 0]:
        order = [3, 2, 1, 0, -1]  # The ace plays below the two.
    straight = may_count and order[0] - order[4] == 4
    flush = may_count and suited
    holds = [
        True,
        shape == [2, 1, 1, 1],
        shape == [2, 2, 1],
        shape == [3, 1, 1],
        straight,
        flush,
        shape == [3, 2],
        shape == [4, 1],
        straight and flush,
        shape == [5],
    ]
    return (max(kind for kind, held in enumerate(holds) if held), *order)


def strength(
    five: Sequence[int], wild_card_allowed: bool, wild_card: int, straights_and_flushes_valid: bool
) -> Strength:
    """Return the strength of five cards: a tuple that starts with the class, and is greater for a better hand."""
    if len(five) != 5:
        raise ValueError(f"strength needs five cards, not {len(five)}")
    naturals = [card for card in five if not (wild_card_allowed and card % 13 == wild_card)]
    ranks = [card % 13 for card in naturals]
    suited = len({card // 13 for card in naturals}) == 1
    return max(
        _natural_strength(tuple(sorted([*ranks, *stand_ins])), suited, straights_and_flushes_valid)
        for stand_ins in combinations_with_replacement(range(13), 5 - len(naturals))
    )


def compare_poker_hands_init(wild_card_allowed: bool, wild_card: int, straights_and_flushes_valid: bool) -> None:
    """Check the rules. This version needs no tables."""
    if wild_card_allowed and wild_card not in range(13):
        raise ValueError(f"wild_card must be a rank from 0 to 12, not {wild_card!r}")


def compare_poker_hands(
    hand1: Sequence[int],
    hand2: Sequence[int],
    wild_card_allowed: bool,
    wild_card: int,
    straights_and_flushes_valid: bool,
    private_data: object,
) -> tuple[int, Sequence[int], Sequence[int]]:
    """Return -1 if hand 1 is higher, 1 if hand 2 is, or 0 for a tie, and then the best five cards of each."""
    rules = wild_card_allowed, wild_card, straights_and_flushes_valid
    strength1, best1 = max((strength(five, *rules), five) for five in combinations(hand1, 5))
    strength2, best2 = max((strength(five, *rules), five) for five in combinations(hand2, 5))
    return (strength1 < strength2) - (strength1 > strength2), best1, best2
