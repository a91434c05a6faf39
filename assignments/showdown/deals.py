"""Deals hands that are hard to tell apart. Every strength comes from the oracle, not from the table version."""

import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from itertools import combinations, combinations_with_replacement
from typing import NamedTuple

from solutions.showdown import oracle

from .highcard_showdown import ORDINARY, Pair, Rules, names

HIGH_CARD, PAIR, TWO_PAIR, TRIPS, STRAIGHT, FLUSH, FULL_HOUSE, QUADS, STRAIGHT_FLUSH, FIVE = range(10)
CLASS_NAMES = ["high card", "a pair", "two pair", "three of a kind", "a straight", "a flush", "a full house"]
CLASS_NAMES += ["four of a kind", "a straight flush", "five of a kind"]
Ranks = Sequence[int]
_known: dict[tuple[object, ...], oracle.Strength] = {}


class Core(NamedTuple):
    """The five cards that a hand is built round. Its other two cards may well improve on them."""

    ranks: Ranks
    suited: bool = False


class Hand(NamedTuple):
    cards: tuple[int, ...]
    rules: Rules
    strength: oracle.Strength
    best: tuple[int, ...]

    @property
    def kind(self) -> int:
        return self.strength[0]

    @property
    def naturals(self) -> list[int]:
        return [card for card in self.cards if not is_wild(card, self.rules)]

    @property
    def wilds(self) -> int:
        return 7 - len(self.naturals)


class Duel(NamedTuple):
    first: Hand
    second: Hand

    @property
    def pair(self) -> Pair:
        return names(self.first.cards), names(self.second.cards)

    @property
    def result(self) -> int:
        return (self.first.strength < self.second.strength) - (self.first.strength > self.second.strength)

    @property
    def decider(self) -> int | None:
        """0 if the classes differ, 1 if the leading ranks do, and so on. None for a tie."""
        steps = enumerate(zip(self.first.strength, self.second.strength, strict=False))
        return next((step for step, (ours, theirs) in steps if ours != theirs), None)


Choose = Callable[[random.Random], tuple[Core, Core]]


def is_wild(card: int, rules: Rules) -> bool:
    return rules[0] and card % 13 == rules[1]


def strength_of(five: Sequence[int], rules: Rules) -> oracle.Strength:
    """The oracle is asked once for each pattern of natural cards."""
    wild = rules[1] if rules[0] else None
    ranks, suits = 0, 0
    for card in five:
        if card % 13 != wild:
            ranks += 5 ** (card % 13)
            suits |= 1 << card // 13
    pattern = ranks, suits.bit_count() == 1, rules[2]
    if pattern not in _known:
        _known[pattern] = oracle.strength(five, *rules)
    return _known[pattern]


def judged(cards: Sequence[int], rules: Rules) -> Hand:
    return Hand(tuple(cards), rules, *max((strength_of(five, rules), five) for five in combinations(cards, 5)))


@cache
def _cores() -> dict[oracle.Strength, list[tuple[oracle.Strength, Core]]]:
    """Every five-card hand, under each beginning of its strength."""
    found = defaultdict(list)
    for ranks in combinations_with_replacement(range(13), 5):
        can_be_suited = len(set(ranks)) == 5
        for suited in (False, True) if can_be_suited else (False,):
            in_two_suits = [rank + 13 * (place % 2) for place, rank in enumerate(ranks)]
            strength = oracle.strength(list(ranks) if suited else in_two_suits, *ORDINARY)
            for length in range(1, len(strength) + 1):
                found[strength[:length]].append((strength, Core(ranks, suited)))
    return dict(found)


def _pick(rng: random.Random, *beginning: int) -> tuple[oracle.Strength, Core]:
    """Each leading rank is as likely as another, though there are far more ace-high hands than nine-high."""
    while len(beginning) < 2:
        longer = (*beginning, rng.randrange(13))
        beginning = longer if longer in _cores() else beginning
    return rng.choice(_cores()[beginning])


def classes(*kinds: int) -> Choose:
    """One of these classes against a lower one, most often the next."""

    def choose(rng: random.Random) -> tuple[Core, Core]:
        kind = rng.choice(kinds)
        return _pick(rng, kind)[1], _pick(rng, rng.choice([kind - 1, kind - 1, rng.randrange(kind)]))[1]

    return choose


def neighbours(kinds: Sequence[int], steps: Sequence[int], lead: int | None = None) -> Choose:
    """Two of a class that first differ, and only a little, at one of these steps of their strength."""

    def choose(rng: random.Random) -> tuple[Core, Core]:
        kind = rng.choice(kinds)
        strength, core = _pick(rng, kind) if lead is None else _pick(rng, kind, lead)
        step = rng.choice([step for step in steps if step < len(strength)] or [1])
        near = (*strength[:step], strength[step] + rng.choice([-1, 1, -1, 1, -2, 3]))
        return core, _pick(rng, *near)[1] if near in _cores() else core

    return choose


def twins(*kinds: int) -> Choose:
    return lambda rng: (core := _pick(rng, rng.choice(kinds))[1], core)


def against(cores: Sequence[Core], *kinds: int) -> Choose:
    """One of these cores against a hand of one of these classes."""
    return lambda rng: (rng.choice(cores), _pick(rng, rng.choice(kinds))[1])


def any_of(kind: int, count: int) -> list[Core]:
    rng = random.Random(kind)
    return [_pick(rng, kind)[1] for _ in range(count)]


def _build(rng: random.Random, core: Core, wilds: int, deck: list[int], rules: Rules) -> list[int]:
    """Takes seven cards out of the deck. Raises IndexError if it lacks one that the core needs."""
    suits = [rng.randrange(4)] if core.suited else range(4)
    ranks = sorted(core.ranks, key=lambda rank: (not is_wild(rank, rules), rng.random()))
    if is_wild(ranks[wilds], rules):
        raise IndexError
    cards = []
    for rank in [rules[1]] * wilds + ranks[wilds:]:
        fitting = [rank + 13 * suit for suit in (range(4) if is_wild(rank, rules) else suits)]
        cards.append(rng.choice([card for card in fitting if card in deck]))
        deck.remove(cards[-1])
    quiet, wild = rng.random() < 0.6, rules[1] if rules[0] else None
    for _ in range(2):
        held = {card % 13 for card in cards}
        spare = [card for card in deck if card % 13 != wild]
        fresh = [card for card in spare if card % 13 not in held]
        low = [card for card in fresh if card % 13 < min(core.ranks)]
        # Spare cards that pair or match the core are the ones that trip programs up.
        pairing = [card for card in spare if card % 13 in held]
        matching = [card for card in spare if card // 13 == cards[-1] // 13]
        cards.append(rng.choice((low if quiet else rng.choice([spare, pairing, pairing, matching])) or fresh))
        deck.remove(cards[-1])
    rng.shuffle(cards)
    return cards


def deal(
    count: int, rules: Rules, choose: Choose, wanted: Callable[[Duel], bool], wilds: Sequence[tuple[int, int]]
) -> list[Duel]:
    """The same wanted duels on every run, each from one deck. `wilds` has the numbers of wild cards, taken in turn.

    There are fewer where the rules leave no room for them: with aces wild, no natural flush ties with a wild one.
    """
    rng, duels = random.Random(f"{count} {rules}"), list[Duel]()
    for _ in range(300 * count):
        deck, numbers = list(range(52)), wilds[len(duels) % len(wilds)]
        try:
            built = [_build(rng, core, number, deck, rules) for core, number in zip(choose(rng), numbers, strict=True)]
        except IndexError:
            continue
        duel = Duel(*(judged(cards, rules) for cards in built))
        if wanted(duel):
            duels.append(duel if rng.random() < 0.5 else Duel(duel.second, duel.first))
        if len(duels) == count:
            break
    return duels
