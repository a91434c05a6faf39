"""What each hidden test deals. Few have many wild cards, so that trying every rank for each wild card has time."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from . import traps
from .deals import (
    FIVE,
    FLUSH,
    FULL_HOUSE,
    HIGH_CARD,
    PAIR,
    QUADS,
    STRAIGHT,
    STRAIGHT_FLUSH,
    TRIPS,
    TWO_PAIR,
    Choose,
    Core,
    Duel,
    against,
    any_of,
    classes,
    deal,
    judged,
    neighbours,
    twins,
)
from .highcard_showdown import ORDINARY, SEVENS, Rules
from .traps import Trap, five_alike, holds, is_fair, low_ace, straight_beside_flush, two_triples, wraps

Wilds = Sequence[tuple[int, int]]  # how many wild cards the two hands get, in turn
NONE: Wilds = [(0, 0)]
ONE: Wilds = [(1, 0), (1, 0), (0, 1), (1, 1)]
TWO: Wilds = [(2, 0), (2, 0), (2, 1), (1, 2)]
MIXED: Wilds = [(1, 0), (1, 1), (2, 0), (1, 0), (1, 1), (1, 0), (1, 0), (2, 1)]
NATURAL = range(FIVE)
WITH_WILD = (PAIR, TRIPS, STRAIGHT, FLUSH, FULL_HOUSE, QUADS, STRAIGHT_FLUSH)
SEQUENCES = (STRAIGHT, FLUSH, STRAIGHT_FLUSH)
LEAD, KICKERS = (1,), (2, 3, 4, 5)
LAST_STEPS = {HIGH_CARD: 5, PAIR: 4, TWO_PAIR: 3, FLUSH: 5}  # from one deck, only wild cards let two triples match
WHEELS = [Core(traps.WHEEL), Core(traps.WHEEL), Core(traps.WHEEL, suited=True)]
WRAPPED = [Core(ranks, suited) for ranks in traps.WRAPS for suited in (False, True)]
BROKEN_RUNS = [Core((*run[:gap], *run[gap + 1 :], (run[0] + 7) % 13), True) for run in traps.RUNS for gap in range(5)]


class Batch(NamedTuple):
    size: int
    choose: Callable[[Rules], Choose]
    wanted: Callable[[Duel], bool]
    wilds: Wilds
    allowed: tuple[Trap, ...] = ()
    needs_straights: bool = False

    def duels(self, rules: Rules, count: int) -> list[Duel]:
        return deal(
            count, rules, self.choose(rules), lambda d: self.wanted(d) and is_fair(d, *self.allowed), self.wilds
        )


class Topic(NamedTuple):
    rules: Rules  # as in the visible part of its test. Topics share them, since each set costs a call of init
    hint: str
    batches: list[Batch]
    rare: Sequence[str] = ()  # duels that dealing would seldom turn up


def _counting(kinds: Sequence[int], rules: Rules) -> list[int]:
    return [kind for kind in kinds if rules[2] or kind not in SEQUENCES]


def by_class(count: int, kinds: Sequence[int], wilds: Wilds = NONE) -> Batch:
    """The winner has one of these classes, and the loser a lower one."""
    return Batch(
        count,
        lambda rules: classes(*_counting(kinds, rules)),
        lambda duel: duel.decider == 0 and max(duel.first.kind, duel.second.kind) in kinds,
        wilds,
        (five_alike,) if FIVE in kinds else (),
        set(kinds) <= set(SEQUENCES),
    )


def by_rank(count: int, kinds: Sequence[int], steps: Sequence[int], wilds: Wilds = NONE) -> Batch:
    """The hands have the same class, and one of these steps of their strength decides."""
    return Batch(
        count,
        lambda rules: neighbours(_counting(kinds, rules), steps),
        lambda duel: duel.decider in steps and duel.first.kind in kinds,
        wilds,
        (five_alike,) if FIVE in kinds else (),
        set(kinds) <= set(SEQUENCES),
    )


def tied(count: int, kinds: Sequence[int], wilds: Wilds = NONE) -> Batch:
    return Batch(
        count,
        lambda rules: twins(*_counting(kinds, rules)),
        lambda duel: duel.decider is None and duel.first.kind in kinds,
        wilds,
        needs_straights=set(kinds) <= set(SEQUENCES),
    )


def ace_high_flushes(count: int, wilds: Wilds) -> Batch:
    """A wild card makes every flush ace-high, so the kickers decide."""
    return by_rank(count, [FLUSH], KICKERS, wilds)._replace(choose=lambda _: neighbours([FLUSH], KICKERS, lead=12))


def trapped(count: int, trap: Trap, choose: Choose, wilds: Wilds = NONE) -> Batch:
    return Batch(count, lambda _: choose, lambda duel: duel.decider in (0, 1) and holds(duel, trap), wilds, (trap,))


def five_high(count: int, wheel: Core, beaten: int) -> Batch:
    """A wild card completes A-2-3-4-5 and nothing higher, against the class just below."""

    def wanted(duel: Duel) -> bool:
        return min(hand.kind for hand in duel) == beaten and max(hand.strength[:2] for hand in duel) == (beaten + 1, 3)

    return Batch(count, lambda _: against([wheel], beaten), wanted, [(1, 0)], (low_ace,))


def turns_on_rule(duel: Duel) -> bool:
    """Would the other hand win, if straights and flushes counted?"""
    counted = Duel(*(judged(hand.cards, (*hand.rules[:2], True)) for hand in duel))
    return duel.decider == 0 and counted.result == -duel.result


def not_counting(count: int, wilds: Wilds = NONE) -> Batch:
    """Straights and flushes against the hands that they would beat, if they counted."""

    def choose(_: Rules) -> Choose:
        cores = [*WHEELS, *(core for kind in SEQUENCES for core in any_of(kind, 20))]
        return against(cores, HIGH_CARD, PAIR, TWO_PAIR, TRIPS, FULL_HOUSE, QUADS)

    return Batch(count, choose, lambda duel: duel.decider in (0, 1), wilds)


LOW_ACES = against(WHEELS, TRIPS, STRAIGHT, STRAIGHT, QUADS, STRAIGHT_FLUSH)
WRAP_ROUNDS = against(WRAPPED, TRIPS, TRIPS, FULL_HOUSE)
NEAR_STRAIGHT_FLUSHES = against(BROKEN_RUNS, FULL_HOUSE, QUADS)
ANY_CARD = "A wild card stands for whichever rank and suit makes the hand strongest, even a card that it already has."

TOPICS = {
    "pairs": Topic(
        ORDINARY,
        "From low to high: high card, pair, two pair, three of a kind. A card's rank is card % 13.",
        [by_class(150, [PAIR, TWO_PAIR, TRIPS])],
    ),
    "straights": Topic(
        ORDINARY,
        "Five different ranks in a row make a straight, which beats three of a kind.",
        [by_class(100, [STRAIGHT])],
    ),
    "flushes": Topic(
        ORDINARY,
        "Five cards of one suit make a flush, which beats a straight. A suit is card // 13.",
        [by_class(80, [FLUSH])],
    ),
    "houses": Topic(
        ORDINARY,
        "A full house beats a flush, and four of a kind beats a full house.",
        [by_class(100, [FULL_HOUSE, QUADS]), trapped(12, two_triples, classes(FULL_HOUSE))],
    ),
    "straight flushes": Topic(
        ORDINARY,
        "A straight within one suit beats four of a kind, whatever the other two cards are.",
        [by_class(70, [STRAIGHT_FLUSH]), trapped(12, straight_beside_flush, NEAR_STRAIGHT_FLUSHES)],
    ),
    "ends": Topic(
        ORDINARY,
        "The ace is high or low, but never both at once.",
        [trapped(50, low_ace, LOW_ACES), trapped(30, wraps, WRAP_ROUNDS)],
        ["AC 2D 3H 4S 5C 6D KH / AD 2H 3S 4C 5D 9H JS", "AC 2C 3C 4C 5C KD KH / 2H 3H 4H 5H 6H 9S JD"],
    ),
    "leading ranks": Topic(
        ORDINARY,
        "Within a class, the rank of the largest group counts first. In a straight or a flush, it is the top card.",
        [by_rank(180, NATURAL[1:], LEAD), by_rank(40, [PAIR, TRIPS], LEAD), by_rank(20, [HIGH_CARD], LEAD)],
    ),
    "kickers": Topic(
        ORDINARY,
        "All five cards count: the groups first, and then the other cards from the highest down.",
        [by_rank(14, [kind], [step]) for kind, last in LAST_STEPS.items() for step in range(2, last + 1)],
        ["AC QD 9H 7S 5C 3D 2H / AD QH 9S 7C 4D 3H 2S", "KC KD 9H 9S 5C 5D 7H / KH KS 9C 9D 6H 4D 3S"],
    ),
    "ties": Topic(
        ORDINARY,
        "Only the best five cards count. Suits never break a tie, and nor do the other two cards.",
        [tied(16, [kind]) for kind in (HIGH_CARD, PAIR, TWO_PAIR, *SEQUENCES)],
        ["6C 7D 8H 9S 10C AD AH / 6D 7H 8S 9C 10D 5H 5S"],
    ),
    "one wild": Topic(
        SEVENS,
        ANY_CARD,
        [by_class(100, WITH_WILD, ONE), by_rank(30, WITH_WILD, LEAD, ONE)],
        ["10C JD QH KS AC 7D 5H / 9C 9D 9H 3S 4C 6D QS", "10S JS QS KS AS 7C 6D / 9C 9D 9H 9S 3C 4D JH"],
    ),
    "two wilds": Topic(
        SEVENS,
        "Each wild card chooses for itself. Two may take the same rank, or different ones.",
        [by_class(28, WITH_WILD[2:], TWO), by_rank(10, [TRIPS, STRAIGHT, QUADS, STRAIGHT_FLUSH], LEAD, [(2, 0)])],
    ),
    "three wilds": Topic(
        SEVENS,
        "Three wild cards make four of a kind at least, and a straight flush with two near cards of one suit.",
        [by_class(3, [STRAIGHT_FLUSH], [(3, 0)]), by_rank(5, [QUADS, STRAIGHT_FLUSH], LEAD, [(3, 0)])],
        ["7C 7D 7H 5C 9C KD 2H / AC AD AH AS 4D 6H JS"],
    ),
    "five of a kind": Topic(
        SEVENS,
        traps.HINTS[five_alike],
        [by_class(12, [FIVE], [(1, 0), (2, 0), (1, 1)]), by_rank(6, [FIVE], LEAD, [(1, 1), (1, 1), (2, 1)])],
        ["7C 7D 7H 3C 3D JH KS / 7S 2C 2D 2H 2S AC QD"],
    ),
    "four wilds": Topic(
        SEVENS,
        "Four wild cards and the highest other card make five of a kind.",
        [],
        ["7C 7D 7H 7S AS KS QS / 10H JH QH KH AH 2C 3D", "10D JD QD KD AD 9S 9C / 2C 7D 4H 7C 7H 6S 7S"],
    ),
    "wild flushes": Topic(
        SEVENS,
        traps.HINTS[traps.wild_flush],
        [
            by_rank(8, [FLUSH], LEAD, [(1, 0)]),
            ace_high_flushes(32, [(1, 0), (1, 0), (1, 1)]),
            ace_high_flushes(4, [(2, 0)]),
            tied(10, [FLUSH], ONE),
        ],
        [
            "7C AH KH 8H 3H 6C 9D / AS KS QS 8S 5S 6D 9C",
            "7C QH 10H 4H 3H 2H KD / AS JS 9S 8S 6S 2D 3C",
            "7C 7D AH 9H 6H 2C QD / AS KS QS 10S 3S 4D 8C",
        ],
    ),
    "wild ends": Topic(
        SEVENS,
        "Wild cards make the highest straight that they can.",
        [
            trapped(16, low_ace, LOW_ACES, MIXED),
            trapped(10, wraps, WRAP_ROUNDS, MIXED),
            trapped(8, straight_beside_flush, NEAR_STRAIGHT_FLUSHES, MIXED),
            five_high(7, WHEELS[0], TRIPS),
            five_high(3, WHEELS[-1], QUADS),
        ],
    ),
    "wild kickers": Topic(
        SEVENS,
        "Once a wild card has its rank, kickers count as usual. A natural hand is no better than a wild one.",
        [
            by_rank(5, [PAIR], KICKERS, [(1, 0)]),
            *(by_rank(7, [kind], [step], [(1, 1)]) for kind, step in [(TRIPS, 2), (TRIPS, 3), (FULL_HOUSE, 2)]),
            by_rank(4, [QUADS], [2], [(2, 2)]),
            tied(20, [kind for kind in WITH_WILD if kind != FLUSH], ONE),  # flushes have their own topic
        ],
        ["7C 10D JH KS AC 6D 4H / 7D 7H JS KD AH 6S 8C"],
    ),
    "no straights": Topic(
        (False, 0, False),
        "Without straights and flushes, only groups of one rank and high cards count. The ace is always high.",
        [not_counting(120), by_class(40, NATURAL[1:])],
    ),
    "wilds and no straights": Topic(
        (True, 5, False),
        "Without straights and flushes, a wild card can only join a group of one rank.",
        [not_counting(32, MIXED), by_class(16, WITH_WILD, ONE), not_counting(20, ONE)._replace(wanted=turns_on_rule)],
    ),
}
