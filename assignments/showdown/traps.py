"""The kinds of hand that programs are known to misjudge, each with its hint."""

from collections import Counter
from collections.abc import Callable, Sequence

from .deals import FIVE, FLUSH, FULL_HOUSE, QUADS, STRAIGHT, STRAIGHT_FLUSH, TWO_PAIR, Duel, Hand

Trap = Callable[[Hand], bool]
WHEEL = (12, 0, 1, 2, 3)
RUNS = [tuple(range(low, low + 5)) for low in range(9)]
WRAPS = [tuple((low + step) % 13 for step in range(5)) for low in range(9, 12)]


def _fills(hand: Hand, runs: Sequence[Sequence[int]], suited: bool = False) -> bool:
    naturals = hand.naturals
    groups = [[card for card in naturals if card // 13 == suit] for suit in range(4)] if suited else [naturals]
    held = [{card % 13 for card in group} for group in groups]
    return any(len(ranks.intersection(run)) + 7 - len(naturals) >= 5 for ranks in held for run in runs)


def _could_play(hand: Hand, runs: Sequence[Sequence[int]]) -> bool:
    return hand.rules[2] and hand.kind != FIVE and _fills(hand, runs, suited=hand.kind > STRAIGHT)


def _counts(hand: Hand) -> list[int]:
    return sorted(Counter(card % 13 for card in hand.naturals).values(), reverse=True)


def low_ace(hand: Hand) -> bool:
    return _could_play(hand, [WHEEL])


def wraps(hand: Hand) -> bool:
    return _could_play(hand, WRAPS)


def straight_beside_flush(hand: Hand) -> bool:
    if hand.kind == STRAIGHT_FLUSH:  # a higher straight, that is
        return _fills(hand, RUNS[hand.strength[1] - 3 :])
    in_a_suit = max(Counter(card // 13 for card in hand.naturals).values()) + hand.wilds
    return hand.rules[2] and hand.kind < STRAIGHT_FLUSH and in_a_suit >= 5 and _fills(hand, [*RUNS, WHEEL])


def two_triples(hand: Hand) -> bool:
    return hand.kind == FULL_HOUSE and _counts(hand)[1] == 3


def five_alike(hand: Hand) -> bool:
    return hand.kind == FIVE


def three_pairs(hand: Hand) -> bool:
    return hand.kind == TWO_PAIR and _counts(hand)[2] == 2


def paired_straight(hand: Hand) -> bool:
    return hand.kind == STRAIGHT and _counts(hand)[0] > 1


def long_flush(hand: Hand) -> bool:
    return hand.kind == FLUSH and max(Counter(card // 13 for card in hand.naturals).values()) > 5


def wild_flush(hand: Hand) -> bool:
    return hand.kind == FLUSH and hand.wilds > 0


def quads_beside_pair(hand: Hand) -> bool:
    return hand.kind == QUADS and _counts(hand)[1] > 1


HINTS: dict[Trap, str] = {
    five_alike: "A wild card may repeat a card. Five of a kind is the highest class, above a straight flush.",
    straight_beside_flush: "A straight and a flush make a straight flush only when they are the same five cards.",
    low_ace: "In A-2-3-4-5 the ace is low: it is a straight, and its top card is the five.",
    wraps: "A straight cannot wrap round: Q-K-A-2-3 is none.",
    two_triples: "Two sets of three make a full house: the lower set gives the pair.",
    three_pairs: "Of three pairs, the top two play. The kicker is the highest card left, paired or not.",
    quads_beside_pair: "The kicker of four of a kind is the highest card left, paired or not.",
    paired_straight: "A pair among the seven cards does not spoil a straight. Only one card of that pair plays.",
    long_flush: "With six or seven cards of a suit, only the highest five play.",
    wild_flush: "A wild card takes any suit. In a flush it is the highest rank that the flush does not have yet.",
}
# Each of these has tests of its own, and is kept out of the others, so that one mistake costs once.
RESERVED = (low_ace, wraps, straight_beside_flush, two_triples, five_alike)


def holds(duel: Duel, *traps: Trap) -> bool:
    return any(trap(hand) for trap in traps for hand in duel)


def is_fair(duel: Duel, *allowed: Trap) -> bool:
    return not holds(duel, *(trap for trap in RESERVED if trap not in allowed))


def hint_for(misjudged: Sequence[Sequence[Hand]], otherwise: str) -> str:
    """The hint for the trap that is in every one of the failures."""
    common = (hint for trap, hint in HINTS.items() if all(any(map(trap, hands)) for hands in misjudged))
    return next(common, otherwise)
