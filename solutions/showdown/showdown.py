# Name: Reference solution
# Course: highcard
# Assignment: showdown
# Email: reference@example.org
"""Compare two seven-card poker hands, with or without wild cards, by looking them up in tables.

A strength is six hexadecimal digits: the class, then five ranks in the order in which they break ties.
An entry of a table is a strength and two more digits: the ranks of the two cards to discard.

Each card has a key, and the sum of a hand's keys holds four fields. From the lowest bits up:
a counter for each suit; how many cards of each low rank, in base 5; the same for the high ranks; a bit for each card.
"""

from array import array
from collections.abc import Sequence
from functools import cache
from itertools import combinations, combinations_with_replacement, product

(HIGH_CARD, PAIR, TWO_PAIR, TRIPS, STRAIGHT, FLUSH, FULL_HOUSE, QUADS, STRAIGHT_FLUSH, FIVE_OF_A_KIND) = range(10)
CLASS_OF_SHAPE: dict[tuple[int, ...], int] = {
    (1, 1, 1, 1, 1): HIGH_CARD,
    (2, 1, 1, 1): PAIR,
    (2, 2, 1): TWO_PAIR,
    (3, 1, 1): TRIPS,
    (3, 2): FULL_HOUSE,
    (4, 1): QUADS,
    (5,): FIVE_OF_A_KIND,
}
RANKS, SUITS, DECK = range(13), range(4), range(52)
NO_RANK = len(RANKS)
RANK_OF = bytes(card % 13 for card in range(256))
ACE_LOW = [12, 3, 2, 1, 0]

# A card adds 7 to a counter of 6 bits, so the top bit (32) comes on with the fifth card of a suit.
SUIT_STEP, SUIT_BITS = 7, 6
SUIT_KEYS = [SUIT_STEP << SUIT_BITS * suit for suit in SUITS]
SUIT_FLAGS = [1 << SUIT_BITS * (suit + 1) - 1 for suit in SUITS]
ANY_FLUSH = sum(SUIT_FLAGS)

LOW_RANKS = 7
HIGH_RANKS = len(RANKS) - LOW_RANKS
LOW_SHIFT = ANY_FLUSH.bit_length()
HIGH_SHIFT = LOW_SHIFT + (5**LOW_RANKS).bit_length()
CARD_SHIFT = HIGH_SHIFT + (5**HIGH_RANKS).bit_length()
LOW_MASK = (1 << HIGH_SHIFT - LOW_SHIFT) - 1
HIGH_MASK = (1 << CARD_SHIFT - HIGH_SHIFT) - 1
RANK_KEYS = [5**r << LOW_SHIFT for r in range(LOW_RANKS)] + [5**r << HIGH_SHIFT for r in range(HIGH_RANKS)]

# For the last two digits of an entry: every card of those two ranks.
DISCARDS = [bytes(card for card in DECK if card % 13 in ranks) for ranks in product(range(16), repeat=2)]
NOT_A_HAND = "a hand is seven different cards from 0 to 51, not {}"

# keys, columns, rows, entries, suits, flush_keys, flush_entries
Tables = tuple[list[int], "array[int]", "array[int]", "array[int]", list[tuple[int, bytes]], list[int], "array[int]"]


@cache
def _strength(naturals: bytes, suited: bool, straights_valid: bool) -> int:
    """Return the strength of five cards, given the sorted ranks of those that are not wild."""
    if len(naturals) < 5:
        return max(_strength(bytes(sorted([*naturals, rank])), suited, straights_valid) for rank in RANKS)
    ranks = sorted(reversed(naturals), key=naturals.count, reverse=True)
    kind = CLASS_OF_SHAPE[tuple(map(ranks.count, dict.fromkeys(ranks)))]
    if kind == HIGH_CARD and straights_valid:
        if ranks == ACE_LOW:
            ranks.append(ranks.pop(0))
        if ranks[0] - ranks[-1] == 4 or ranks[0] < ranks[-1]:
            kind = STRAIGHT_FLUSH if suited else STRAIGHT
        elif suited:
            kind = FLUSH
    strength = kind
    for rank in ranks:
        strength = strength << 4 | rank
    return strength


def _best_by_rank_key(wild: int | None, straights_valid: bool) -> dict[int, int]:
    """Return the entry for each sum of seven rank keys, as if no hand were a flush."""
    fives = sorted(
        (_strength(bytes(r for r in five if r != wild), False, straights_valid) << 8, sum(RANK_KEYS[r] for r in five))
        for five in combinations_with_replacement(RANKS, 5)
    )
    discards = [(a << 4 | b, RANK_KEYS[a] + RANK_KEYS[b]) for a, b in combinations_with_replacement(RANKS, 2)]
    # Any seven cards are five and two more. The strongest five come last, and overwrite the others.
    return {key + more: strength | digits for strength, key in fives for digits, more in discards}


def _rank_tables(wild: int | None, straights_valid: bool) -> tuple["array[int]", "array[int]", "array[int]"]:
    """Pack the entries with no gaps: a hand's is `entries[rows[its high ranks] + columns[its low ranks]]`."""
    best = _best_by_rank_key(wild, straights_valid)
    columns, rows, entries = array("H"), array("H"), array("I")
    lows_by_size: dict[int, list[int]] = {}
    for low, counts in enumerate(product(range(5), repeat=LOW_RANKS)):
        same_size = lows_by_size.setdefault(sum(counts), [])
        columns.append(len(same_size))
        same_size.append(low)
    for high, counts in enumerate(product(range(5), repeat=HIGH_RANKS)):
        rows.append(len(entries))
        entries.extend(best[high << HIGH_SHIFT | low << LOW_SHIFT] for low in lows_by_size.get(7 - sum(counts), []))
    return columns, rows, entries


def _flush_tables(wild: int | None) -> tuple[list[int], "array[int]"]:
    """Return keys and entries for five to seven cards of one suit: a bit for each rank, and a count of wilds above."""
    bits = [1 << (NO_RANK if rank == wild else rank) for rank in RANKS]
    naturals = [rank for rank in RANKS if rank != wild]
    discards = [(a << 4 | b, bits[a] + bits[b]) for a, b in combinations(naturals, 2)]
    discards += [(a << 4 | NO_RANK, bits[a]) for a in naturals] + [(NO_RANK << 4 | NO_RANK, 0)]
    fives = sorted(
        (_strength(bytes(kept), True, True) << 8, sum(bits[r] for r in kept) + (wilds << NO_RANK))
        for wilds in range(1 if wild is None else 5)
        for kept in combinations(naturals, 5 - wilds)
    )
    best = {key + more: strength | digits for strength, key in fives for digits, more in discards if not key & more}
    return [bits[card % 13] for card in DECK], array("I", (best.get(key, 0) for key in range(max(best) + 1)))


def compare_poker_hands_init(wild_card_allowed: bool, wild_card: int, straights_and_flushes_valid: bool) -> Tables:
    """Build the tables for one set of rules, to be passed to `compare_poker_hands` as `private_data`."""
    if wild_card_allowed and wild_card not in RANKS:
        raise ValueError(f"wild_card must be a rank from 0 to 12, not {wild_card!r}")
    wild = wild_card if wild_card_allowed else None
    keys = [RANK_KEYS[card % 13] + (1 << CARD_SHIFT + card) for card in DECK]
    if straights_and_flushes_valid:
        for card in DECK:
            keys[card] += sum(SUIT_KEYS) if card % 13 == wild else SUIT_KEYS[card // 13]
    suits = [(SUIT_FLAGS[suit], bytes(c for c in DECK if c // 13 != suit and c % 13 != wild)) for suit in SUITS]
    tables = keys, *_rank_tables(wild, straights_and_flushes_valid), suits, *_flush_tables(wild)
    _strength.cache_clear()  # The cache alone is over the memory limit.
    return tables


def _best_five(hand: Sequence[int], tables: Tables) -> tuple[int, bytes]:
    """Return the strength of a hand, and the five cards that give it."""
    keys, columns, rows, entries, suits, flush_keys, flush_entries = tables
    if not isinstance(hand, bytes):
        hand = bytes(iter(hand))  # Without iter, a NumPy array would give its raw memory.
    try:
        a, b, c, d, e, f, g = hand
        key = keys[a] + keys[b] + keys[c] + keys[d] + keys[e] + keys[f] + keys[g]
    except (IndexError, ValueError):
        raise ValueError(NOT_A_HAND.format(list(hand))) from None
    if (key >> CARD_SHIFT).bit_count() != 7:
        raise ValueError(NOT_A_HAND.format(list(hand)))

    entry = entries[rows[key >> HIGH_SHIFT & HIGH_MASK] + columns[key >> LOW_SHIFT & LOW_MASK]]
    cards = hand
    if flags := key & ANY_FLUSH:
        for flag, other_suits in suits:  # With three wilds, two suits can each make five cards.
            if flags & flag:
                suited = hand.translate(None, other_suits)
                flush_key = 0
                for card in suited:
                    flush_key += flush_keys[card]
                if flush_entries[flush_key] > entry:
                    entry, cards = flush_entries[flush_key], suited

    best = cards.translate(None, DISCARDS[entry & 255])
    if len(best) != 5:  # One card of a rank stays and another goes, as with a pair inside a straight.
        ranks = hand.translate(RANK_OF)
        best = hand.translate(None, bytes((hand[ranks.find(entry >> 4 & 15)], hand[ranks.rfind(entry & 15)])))
    return entry >> 8, best


def compare_poker_hands(
    hand1: Sequence[int],
    hand2: Sequence[int],
    wild_card_allowed: bool,
    wild_card: int,
    straights_and_flushes_valid: bool,
    private_data: Tables,
) -> tuple[int, bytes, bytes]:
    """Return -1 if hand 1 is higher, 1 if hand 2 is, or 0 for a tie, and then the best five cards of each.

    The rules are those that `private_data` was built for, so the three arguments that repeat them are not read.
    """
    strength1, best1 = _best_five(hand1, private_data)
    strength2, best2 = _best_five(hand2, private_data)
    if strength1 == strength2:
        return 0, best1, best2
    return (-1 if strength1 > strength2 else 1), best1, best2
