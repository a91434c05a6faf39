"""The leaderboard's two workloads: one without wild cards, and one with."""

import random
from typing import NamedTuple

from .deals import is_wild, strength_of
from .highcard_showdown import INIT_SECONDS, ORDINARY, Rules, init_text, is_five_of

# The wild cards in each deal's two hands, about as often as chance gives them. One hand with four would swamp a
# slow entry's time, so no hand has more than two.
WILDS = [(0, 0), (1, 0), (0, 1), (0, 0), (1, 1), (2, 0), (0, 1), (1, 0), (0, 0), (1, 2)]
# Each answer is copied at once, as a program may use the same buffer for the next.
LAP = """
def lap(compare, deals):
    answers, data = [], private_data
    for hand1, hand2 in deals:
        result, best1, best2 = compare(hand1, hand2, {rules}, data)
        answers += result + 1, *best1, *best2
    try:
        return bytes(answers).hex()
    except TypeError:
        return bytes(map(int, answers)).hex()
def stand_still(hand1, hand2, allowed, wild_card, straights, data):
    return 0, b"01234", b"01234"
"""
Deal = tuple[bytes, bytes]


class Workload(NamedTuple):
    rules: Rules
    setup_seconds: float = INIT_SECONDS
    lap: str = "lap(compare_poker_hands, {})"
    empty_lap: str = "lap(stand_still, {})"

    @property
    def setup(self) -> str:
        return init_text(self.rules) + LAP.format(rules=", ".join(map(str, self.rules)))

    def cases(self, rng: random.Random, count: int) -> list[Deal]:
        wilds = [card for card in range(52) if is_wild(card, self.rules)]
        naturals = [card for card in range(52) if card not in wilds]
        deals = []
        for number in range(count):
            cards = rng.sample(naturals, 14)
            if wilds:
                first, second = WILDS[number % len(WILDS)]
                places = rng.sample(range(7), first) + rng.sample(range(7, 14), second)
                for place, card in zip(places, rng.sample(wilds, first + second), strict=True):
                    cards[place] = card
            deals.append((bytes(cards[:7]), bytes(cards[7:])))
        return deals

    def is_right(self, cases: list[Deal], answers: object, reference: str) -> bool:
        """The reference's answers may go on to further cases."""
        try:
            theirs, ours = bytes.fromhex(str(answers)), bytes.fromhex(reference)
        except ValueError:
            return False
        return len(theirs) == 11 * len(cases) and all(
            self._agree(deal, theirs[11 * n : 11 * n + 11], ours[11 * n : 11 * n + 11]) for n, deal in enumerate(cases)
        )

    def _agree(self, deal: Deal, theirs: bytes, ours: bytes) -> bool:
        fives = zip(deal, (theirs[1:6], theirs[6:]), (ours[1:6], ours[6:]), strict=True)
        return theirs[0] == ours[0] and all(
            sorted(five) == sorted(best)
            or (is_five_of(five, cards) and strength_of(five, self.rules) == strength_of(best, self.rules))
            for cards, five, best in fives
        )


WORKLOADS = [Workload(ORDINARY), Workload((True, 8, True))]
