"""Statistics that tell a plainly poor shuffle from a sound one.

The nearest limit is MOST_IN_ONE_PLACE, which a sound shuffle passes but for a chance far below one in a billion.
Each of the others lies more than ten standard deviations from what a sound shuffle gives.
"""

import itertools
from collections import Counter

from autograder.helper import call_many, fail

from .highcard_poker import CARDS

SHUFFLES = 100
MOST_IN_ONE_PLACE = 24
CODES = list(CARDS)
PLACES = {code: place for place, code in enumerate(CODES)}
HINT = "Every card needs a fair chance of every place. random.shuffle does that, and so do plenty of random swaps."


def _orders(decks: int, count: int) -> list[list[int]]:
    """For each shuffle, where each card had been in its deck."""
    texts = call_many("codes_of(shuffledeck(deck({})))", [(decks,)] * count)
    orders = [[PLACES.get(code, -1) for code in str(text).split()] for text in texts]
    whole = sorted([*range(52)] * decks)
    _require(decks, all(sorted(order) == whole for order in orders), "cards were lost or doubled")
    return orders


def _require(decks: int, holds: bool, otherwise: str, hint: str = "") -> None:
    if not holds:
        fail(("You called", f"shuffledeck(deck({decks}))"), ("Problem", f"Over many calls, {otherwise}."), hint=hint)


def check_orders_differ() -> None:
    orders = _orders(1, 30)
    different = len(set(map(tuple, orders)))
    hint = "Use the random module, and leave random.seed out: it makes the same numbers come again."
    _require(1, different == len(orders), f"{len(orders)} shuffles gave only {different} different orders", hint)


def check_well_mixed() -> None:
    orders = _orders(1, SHUFFLES)
    landings = Counter(itertools.chain.from_iterable(map(enumerate, orders)))
    neighbours = Counter(itertools.chain.from_iterable(map(itertools.pairwise, orders)))

    unmoved = sum(landings[place, place] for place in range(52)) / SHUFFLES
    _require(1, unmoved <= 4, f"{unmoved:.0f} cards a shuffle stayed in place; about 1 should", HINT)
    together = sum(count for (a, b), count in neighbours.items() if abs(a - b) == 1) / SHUFFLES
    _require(1, together <= 8, f"{together:.0f} pairs of neighbours a shuffle stayed together; about 2 should", HINT)
    (place, card), count = landings.most_common(1)[0]
    problem = f"{CODES[card]} landed at index {place} in {count} of {SHUFFLES} shuffles; about 2 is fair"
    _require(
        1, count <= MOST_IN_ONE_PLACE, problem, "Check the ends of your ranges: can the first and last cards move?"
    )

    quarters: Counter[tuple[int, int]] = Counter()
    for (place, card), count in landings.items():
        quarters[place // 13, card // 13] += count
    shares = [quarters[to, start] / (13 * SHUFFLES) for to in range(4) for start in range(4)]
    _require(1, min(shares) > 0.08 and max(shares) < 0.43, "cards did not spread over the whole deck", HINT)
    same_suit = sum(count for (a, b), count in neighbours.items() if a // 13 == b // 13) / SHUFFLES
    _require(1, same_suit < 24, "cards of one suit stayed together", HINT)
    rising = sum(order.index(card) < order.index(card + 1) for order in orders[:40] for card in range(51)) / 40
    _require(1, 16 < rising < 35, "long runs of cards kept their order, with others only slotted between them", HINT)

    doubles = _orders(2, 12)
    hint = "Use len(deck), not 52: the list may hold several decks."
    unmoved = sum(place % 52 == card for order in doubles for place, card in enumerate(order)) / len(doubles)
    _require(2, unmoved <= 26, f"{unmoved:.0f} of 104 cards a shuffle stayed in place", hint)
    _require(2, any(len(set(order[:52])) < 52 for order in doubles), "the two decks were never mixed together", hint)
