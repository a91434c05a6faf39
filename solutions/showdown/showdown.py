# Name: Reference solution
# Course: highcard
# Assignment: showdown
# Email: reference@example.org
"""Compare two seven-card poker hands, with or without wild cards, by looking them up in tables.

A strength is six hexadecimal digits: the class, then five ranks in the order in which they break ties.
An entry of a table is a strength and two more digits: the ranks of the two cards to discard.
A pattern is a number in base 5 that says how many cards of each rank there are.

Each card has a key, and the sum of a hand's keys holds three fields. From the lowest bits up:
the pattern of the six low ranks, a counter for each suit, and the pattern of the next six ranks.
The aces need no count, as they are whatever is left of the seven cards.
"""

from array import array
from collections.abc import Sequence
from itertools import combinations, combinations_with_replacement, product

HIGH_CARD, PAIR, TWO_PAIR, TRIPS, STRAIGHT, FLUSH, FULL_HOUSE, QUADS, STRAIGHT_FLUSH, FIVE_OF_A_KIND = range(10)
# By the size of the largest group of one rank, and the number of different ranks.
CLASS_OF_SHAPE = {
    (1, 5): HIGH_CARD,
    (2, 4): PAIR,
    (2, 3): TWO_PAIR,
    (3, 3): TRIPS,
    (3, 2): FULL_HOUSE,
    (4, 2): QUADS,
    (5, 1): FIVE_OF_A_KIND,
}
RANKS, SUITS, DECK = range(13), range(4), range(52)
NO_RANK = len(RANKS)
RANK_OF = bytes(card % 13 for card in range(256))
DIGITS = [5**rank for rank in RANKS]

FIELD_RANKS = 6
FIELD_SIZE = DIGITS[FIELD_RANKS]
FIELD_BITS = FIELD_SIZE.bit_length()
LOW_MASK = (1 << FIELD_BITS) - 1

# A card adds 7 to a counter of 6 bits, so the top bit (32) comes on with the fifth card of a suit.
SUIT_UNITS = [1 << (FIELD_BITS + 6 * suit) for suit in SUITS]
SUIT_KEYS = [7 * unit for unit in SUIT_UNITS]
SUIT_FLAGS = [32 * unit for unit in SUIT_UNITS]
ANY_FLUSH = sum(SUIT_FLAGS)

HIGH_SHIFT = ANY_FLUSH.bit_length()
RANK_KEYS = [digit << shift for shift in (0, HIGH_SHIFT) for digit in DIGITS[:FIELD_RANKS]] + [0]

# For the last two digits of an entry: every card of those two ranks.
DISCARDS = [bytes(card for card in DECK if card % 13 in ranks) for ranks in product(range(16), repeat=2)]

# Each suit's flag and the cards that cannot join it; a flush key for each card; the entry for each sum of those.
Flushes = tuple[list[tuple[int, bytes]], list[int], Sequence[int]]
# The key of each card, and of each two cards; columns, rows and entries; the flush tables.
Tables = tuple[list[int], list[list[int]], list[int], list[int], Sequence[int], Flushes]


def _strength(five: Sequence[int], suited: bool, straights_valid: bool) -> int:
    """Return the strength of five ranks, none of them wild."""
    ranks = sorted(five, key=lambda rank: (five.count(rank), rank), reverse=True)
    kind = CLASS_OF_SHAPE[max(map(five.count, five)), len(set(ranks))]
    if kind == HIGH_CARD and straights_valid:
        straight = ranks[0] - ranks[-1] == 4
        if ranks == [12, 3, 2, 1, 0]:
            ranks.append(ranks.pop(0))  # The ace plays low.
            straight = True
        if straight:
            kind = STRAIGHT_FLUSH if suited else STRAIGHT
        elif suited:
            kind = FLUSH
    strength = kind
    for rank in ranks:
        strength = strength << 4 | rank
    return strength


def _pattern(ranks: Sequence[int]) -> int:
    """Return the pattern of these ranks."""
    return sum([DIGITS[rank] for rank in ranks])


def _strengths(suited: bool, straights_valid: bool) -> dict[int, int]:
    """Return the strength of any five cards, by the pattern of those that are not wild."""
    found = {
        _pattern(five): _strength(five, suited, straights_valid) for five in combinations_with_replacement(RANKS, 5)
    }
    for size in reversed(range(5)):
        for pattern in map(_pattern, combinations_with_replacement(RANKS, size)):
            found[pattern] = max([found[pattern + digit] for digit in DIGITS])  # One more wild takes its best rank.
    return found


def _entries_by_pattern(wild: int | None, straights_valid: bool) -> dict[int, int]:
    """Return the entry for each pattern of seven cards, as if no hand were a flush."""
    strengths = _strengths(False, straights_valid)
    fives = {
        _pattern(five): strengths[_pattern([rank for rank in five if rank != wild])] << 8
        for five in combinations_with_replacement(RANKS, 5)
    }
    discards = [(a << 4 | b, DIGITS[a] + DIGITS[b]) for a, b in combinations_with_replacement(RANKS, 2)]
    # Any seven cards are five and two more. The strongest five come last, and overwrite the others.
    # A fifth card of a rank carries into the next digit, giving a pattern of fewer cards that no hand looks up.
    return {
        five + more: fives[five] | ranks for five in sorted(fives, key=fives.__getitem__) for ranks, more in discards
    }


def _pack(by_pattern: dict[int, int]) -> tuple[list[int], list[int], Sequence[int]]:
    """Return columns, rows and entries. A hand's entry is `entries[rows[high field] + columns[low field]]`."""
    sizes = [sum(counts) for counts in product(range(5), repeat=FIELD_RANKS)]
    # With the fewest cards first, a row can end at the first column that would make more than seven cards.
    fields = sorted(range(FIELD_SIZE), key=sizes.__getitem__)
    up_to = [[field for field in fields if sizes[field] <= cards] for cards in range(8)]
    columns, entries = [0] * FIELD_SIZE, array("I")
    rows = columns.copy()
    for place, high in enumerate(up_to[-1]):
        columns[high], rows[high] = place, len(entries)
        room = 7 - sizes[high]  # The aces fill what the low ranks leave of it.
        patterns = [((room - sizes[low]) * FIELD_SIZE + high) * FIELD_SIZE + low for low in up_to[room]]
        entries.extend([by_pattern[pattern] for pattern in patterns])
    return columns, rows, entries


def _flush_tables(wild: int | None) -> Flushes:
    """Return the tables for five to seven cards of a suit. Their key has a bit for each rank, then counts the wilds."""
    naturals = [rank for rank in RANKS if rank != wild]
    bits = {rank: 1 << place for place, rank in enumerate(naturals)}
    one_wild = 1 << len(naturals)
    strengths = _strengths(True, True)
    fives = {
        sum(bits[rank] for rank in kept) + wilds * one_wild: strengths[_pattern(kept)] << 8
        for wilds in range(1 if wild is None else 5)
        for kept in combinations(naturals, 5 - wilds)
    }
    bits[NO_RANK] = 0  # Five or six cards of a suit leave fewer than two to discard.
    discards = [(a << 4 | b, bits[a] + bits[b]) for a, b in [*combinations(bits, 2), (NO_RANK, NO_RANK)]]
    best = {
        five + more: fives[five] | ranks
        for five in sorted(fives, key=fives.__getitem__)
        for ranks, more in discards
        if not five & more
    }
    suits = [(SUIT_FLAGS[suit], bytes(c for c in DECK if c // 13 != suit and c % 13 != wild)) for suit in SUITS]
    keys = [bits.get(card % 13, one_wild) for card in DECK]
    return suits, keys, array("I", [best.get(key, 0) for key in range(max(best) + 1)])


def compare_poker_hands_init(wild_card_allowed: bool, wild_card: int, straights_and_flushes_valid: bool) -> Tables:
    """Build the tables for one set of rules, to be passed to `compare_poker_hands` as `private_data`."""
    if wild_card_allowed and wild_card not in RANKS:
        raise ValueError(f"wild_card must be a rank from 0 to 12, not {wild_card!r}")
    wild = wild_card if wild_card_allowed else None
    keys = [RANK_KEYS[card % 13] for card in DECK]
    if straights_and_flushes_valid:
        for card in DECK:
            keys[card] += sum(SUIT_KEYS) if card % 13 == wild else SUIT_KEYS[card // 13]
    sums: dict[int, int] = {}  # Equal sums share one object, which saves memory and cache misses.
    pairs = [[sums.setdefault(first + second, first + second) for second in keys] for first in keys]
    return keys, pairs, *_pack(_entries_by_pattern(wild, straights_and_flushes_valid)), _flush_tables(wild)


def _try_flushes(hand: bytes, key: int, entry: int, flushes: Flushes) -> tuple[int, bytes]:
    """Return the better of this entry and the hand's flushes, and the cards that it leaves."""
    suits, flush_keys, flush_entries = flushes
    cards = hand
    for flag, other_suits in suits:  # With three wilds, two suits can each make five cards.
        if key & flag:
            suited = hand.translate(None, other_suits)
            flush_key = 0
            for card in suited:
                flush_key += flush_keys[card]
            if flush_entries[flush_key] > entry:
                entry, cards = flush_entries[flush_key], suited
    return entry, cards.translate(None, DISCARDS[entry & 255])


def _discard_two(hand: bytes, entry: int) -> bytes:
    """Drop just one card for each discarded rank: a pair inside a straight, say, has to leave one behind."""
    ranks = hand.translate(RANK_OF)
    return hand.translate(None, bytes((hand[ranks.find(entry >> 4 & 15)], hand[ranks.rfind(entry & 15)])))


def compare_poker_hands(
    hand1: bytes,
    hand2: bytes,
    wild_card_allowed: bool,
    wild_card: int,
    straights_and_flushes_valid: bool,
    private_data: Tables,
) -> tuple[int, bytes, bytes]:
    """Return -1 if hand 1 is higher, 1 if hand 2 is, or 0 for a tie, and then the best five cards of each.

    The rules are those that `private_data` was built for, so the three arguments that repeat them are not read.
    Any other sequence of ints works as a hand too, more slowly. Repeated cards are not looked for.
    """
    keys, pairs, columns, rows, entries, flushes = private_data
    # Each step is written out for both hands, because a function call for each would cost a tenth more time.
    try:
        a, b, c, d, e, f, g = hand1
        key1 = pairs[a][b] + pairs[c][d] + pairs[e][f] + keys[g]
        entry1 = entries[rows[key1 >> HIGH_SHIFT] + columns[key1 & LOW_MASK]]
        if key1 & ANY_FLUSH:
            entry1, best1 = _try_flushes(hand1, key1, entry1, flushes)
        else:
            best1 = hand1.translate(None, DISCARDS[entry1 & 255])
        if len(best1) != 5:
            best1 = _discard_two(hand1, entry1)

        a, b, c, d, e, f, g = hand2
        key2 = pairs[a][b] + pairs[c][d] + pairs[e][f] + keys[g]
        entry2 = entries[rows[key2 >> HIGH_SHIFT] + columns[key2 & LOW_MASK]]
        if key2 & ANY_FLUSH:
            entry2, best2 = _try_flushes(hand2, key2, entry2, flushes)
        else:
            best2 = hand2.translate(None, DISCARDS[entry2 & 255])
        if len(best2) != 5:
            best2 = _discard_two(hand2, entry2)
    except AttributeError:  # Only bytes can translate. Without iter, a NumPy array would give its raw memory.
        rules = wild_card_allowed, wild_card, straights_and_flushes_valid
        return compare_poker_hands(bytes(iter(hand1)), bytes(iter(hand2)), *rules, private_data)
    except (IndexError, ValueError):
        raise ValueError(f"each hand must be seven cards from 0 to 51, not {list(hand1)} and {list(hand2)}") from None

    if (entry1 ^ entry2) <= 255:  # Only the discards differ.
        return 0, best1, best2
    return (-1 if entry1 > entry2 else 1), best1, best2
