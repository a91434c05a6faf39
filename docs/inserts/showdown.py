"""The showdown's pictures and exact odds, with the reference as the judge."""

from collections import Counter
from functools import cache
from itertools import combinations, combinations_with_replacement
from math import comb, prod

from assignments.showdown.highcard_showdown import draw, hand
from autograder.handbook.markup import figure, one_in, table
from solutions.showdown import compare_poker_hands, compare_poker_hands_init
from solutions.showdown.oracle import strength

PLAIN = False, 0, True
CLASSES = [
    "High card",
    "Pair",
    "Two pair",
    "Three of a kind",
    "Straight",
    "Flush",
    "Full house",
    "Four of a kind",
    "Straight flush",
]


def cards(caption: str, names: str, wild_card: str = "") -> str:
    return figure(draw(hand(names), int(wild_card) if wild_card else None), caption)


def odds() -> str:
    counts = class_counts()
    total = counts.total()
    rows = [(name, f"{counts[number]:,}", one_in(counts[number], total)) for number, name in enumerate(CLASSES)]
    return table(["Best five", "Hands", "One in"], rows[::-1], numbers=[1, 2]) + f"\n\nThat is {total:,} hands."


def class_counts() -> Counter[int]:
    """How many plain seven-card hands are of each class."""
    private_data = compare_poker_hands_init(*PLAIN)

    @cache
    def class_of(seven: bytes) -> int:
        best = compare_poker_hands(seven, seven, *PLAIN, private_data)[1]
        return strength(best, *PLAIN)[0]

    found = Counter[int]()
    for ranks in combinations_with_replacement(range(13), 7):
        counts = Counter(ranks)
        ways = prod(comb(4, count) for count in counts.values())
        for suited in (chosen for size in (5, 6, 7) for chosen in combinations(counts, size)):
            flushes = 4 * prod(comb(3, count - (rank in suited)) for rank, count in counts.items())
            # Two cards more cannot make a full house or four of a kind out of a flush, so any two will do.
            found[class_of(bytes([*suited, 13, 26][:7]))] += flushes
            ways -= flushes
        if ways:
            found[class_of(bytes(rank + 13 * (place % 4) for place, rank in enumerate(ranks)))] += ways
    return found
