"""Poker's pictures and exact odds, with the reference as the judge. Hands that must rank alike are judged once."""

from collections import Counter
from itertools import combinations_with_replacement
from math import comb, prod

from assignments.poker.highcard_poker import CARD_VALUES, draw, hand
from autograder.handbook.markup import one_in, table
from solutions.poker import calchand
from solutions.poker.poker import NAMES, PAYS


def hands(*examples: str) -> str:
    """The reference names each hand, so a picture cannot stand in the wrong row."""
    rows = []
    for cards in map(hand, examples):
        rank = calchand(cards)
        rows.append((rank, NAMES[rank], f"{PAYS[rank]}x", draw(cards)._repr_svg_()))
    return table(["Rank", "Hand", "Pays", "Example"], rows, numbers=[0, 2])


def odds(decks: str) -> str:
    counts = rank_counts(int(decks))
    total = counts.total()
    rows = [
        (NAMES[rank], f"{PAYS[rank]}x", f"{counts[rank]:,}", one_in(counts[rank], total))
        for rank in reversed(range(len(NAMES)))
    ]
    paid = sum(PAYS[rank] * count for rank, count in counts.items()) / total
    return (
        table(["Hand", "Pays", "Hands", "One in"], rows, numbers=[1, 2, 3])
        + f"\n\nThat is {total:,} hands. A player who never swaps gets back ${paid:.2f} of each $1, on average."
    )


def rank_counts(decks: int) -> Counter[int]:
    """How many five-card hands have each rank."""
    found = Counter[int]()
    for ranks in combinations_with_replacement(range(13), 5):
        counts = Counter(ranks)
        flushes = 4 * prod(comb(decks, count) for count in counts.values())
        others = prod(comb(4 * decks, count) for count in counts.values()) - flushes
        for ways, first_suit in ((flushes, "Clubs"), (others, "Hearts")):
            cards = [{"suit": "Clubs", "value": CARD_VALUES[rank], "score": rank + 2} for rank in ranks]
            cards[0]["suit"] = first_suit
            found[calchand(cards)] += ways
    return found
