"""Exact odds, with the reference solutions as the judges. Hands that must rank alike are judged once.

Each function imports its own game, as a course may have only some of them.
"""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from itertools import combinations, combinations_with_replacement
from math import comb, prod

from autograder.handbook.markup import table

BUST = 22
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


def _patterns(size: int) -> Iterator[tuple[tuple[int, ...], Counter[int]]]:
    for ranks in combinations_with_replacement(range(13), size):
        yield ranks, Counter(ranks)


def poker_counts(decks: int) -> Counter[int]:
    """How many five-card hands have each rank."""
    from assignments.poker.highcard_poker import CARD_VALUES
    from solutions.poker import calchand

    found = Counter[int]()
    for ranks, counts in _patterns(5):
        flushes = 4 * prod(comb(decks, count) for count in counts.values())
        others = prod(comb(4 * decks, count) for count in counts.values()) - flushes
        for ways, first_suit in ((flushes, "Clubs"), (others, "Hearts")):
            cards = [{"suit": "Clubs", "value": CARD_VALUES[rank], "score": rank + 2} for rank in ranks]
            cards[0]["suit"] = first_suit
            found[calchand(cards)] += ways
    return found


def poker_table(decks: str) -> str:
    from solutions.poker.poker import NAMES, PAYS

    counts = poker_counts(int(decks))
    total = counts.total()
    rows = [(NAMES[rank], f"{PAYS[rank]}x", *_share(counts[rank], total)) for rank in reversed(range(len(NAMES)))]
    paid = sum(PAYS[rank] * count for rank, count in counts.items()) / total
    return (
        table(["Hand", "Pays", "Hands", "One in"], rows, numbers=[1, 2, 3])
        + f"\n\nThat is {total:,} hands. A player who never swaps gets back ${paid:.2f} of each $1, on average."
    )


def dealer_endings(*starts: tuple[int, ...]) -> list[dict[int, Fraction]]:
    """From each of these hands, the chance of each final total, with every bust as 22."""
    from solutions.blackjack.blackjack import dealer_card, dealer_is_done, high_total

    @cache
    def endings(cards: tuple[int, ...]) -> dict[int, Fraction]:
        hand = [dealer_card(card) for card in cards]
        if dealer_is_done(hand):
            return {min(high_total(hand), BUST): Fraction(1)}
        chances: dict[int, Fraction] = {}
        for card in range(1, 14):
            for ending, chance in endings(tuple(sorted((*cards, min(card, 10))))).items():
                chances[ending] = chances.get(ending, Fraction(0)) + chance / 13
        return chances

    return [*map(endings, starts)]


def blackjack_table() -> str:
    from solutions.blackjack import dealer_card

    starts: dict[str, tuple[int, ...]] = {dealer_card(card)[0]: (card,) for card in range(1, 11)} | {"Any card": ()}
    chances = dict(zip(starts, dealer_endings(*starts.values()), strict=True))
    totals = sorted(chances["Any card"])
    rows = [(name, *(f"{float(each.get(total, 0)):.1%}" for total in totals)) for name, each in chances.items()]
    return table(["Shows", *map(str, totals[:-1]), "Bust"], rows, numbers=range(1, len(totals) + 1))


def showdown_counts() -> Counter[int]:
    """How many plain seven-card hands are of each class."""
    from solutions.showdown import compare_poker_hands, compare_poker_hands_init
    from solutions.showdown.oracle import strength

    private_data = compare_poker_hands_init(*PLAIN)

    @cache
    def class_of(cards: bytes) -> int:
        best = compare_poker_hands(cards, cards, *PLAIN, private_data)[1]
        return strength(best, *PLAIN)[0]

    found = Counter[int]()
    for ranks, counts in _patterns(7):
        ways = prod(comb(4, count) for count in counts.values())
        for suited in (chosen for size in (5, 6, 7) for chosen in combinations(counts, size)):
            flushes = 4 * prod(comb(3, count - (rank in suited)) for rank, count in counts.items())
            # Two cards more cannot make a full house or four of a kind out of a flush, so any two will do.
            found[class_of(bytes([*suited, 13, 26][:7]))] += flushes
            ways -= flushes
        if ways:
            found[class_of(bytes(rank + 13 * (place % 4) for place, rank in enumerate(ranks)))] += ways
    return found


def showdown_table() -> str:
    counts = showdown_counts()
    rows = [(name, *_share(counts[number], counts.total())) for number, name in enumerate(CLASSES)]
    return (
        table(["Best five", "Hands", "One in"], rows[::-1], numbers=[1, 2]) + f"\n\nThat is {counts.total():,} hands."
    )


def _share(count: int, total: int) -> tuple[str, str]:
    return f"{count:,}", f"{total / count:,.{int(total < 100 * count)}f}" if count else "never"
