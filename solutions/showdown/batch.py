"""The showdown over NumPy arrays of hands, compiled by Numba. It reads the tables of `compare_poker_hands_init`."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from solutions.showdown.showdown import (
    ANY_FLUSH,
    CARD_SHIFT,
    HIGH_SHIFT,
    LOW_MASK,
    LOW_SHIFT,
    NOT_A_HAND,
    SUIT_FLAGS,
    Tables,
)

try:
    from numba import njit
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "The batch form needs Numba. Install highcard with its `fast` extra, or run: pip install numba", name="numba"
    ) from error

__all__ = ["compare", "strengths"]

Cards = NDArray[np.uint8]
Strengths = NDArray[np.uint32]
Arrays = tuple[NDArray[Any], ...]


def strengths(hands: ArrayLike, private_data: Tables) -> Strengths:
    """Return the strength of each row of seven cards. Higher is better, and `strength >> 20` is the class, 0 to 9."""
    cards = _checked(hands, "hands")
    found = np.empty(len(cards), np.uint32)
    _fill_strengths(cards.ravel(), _as_arrays(private_data), found)
    return found


def compare(hands1: ArrayLike, hands2: ArrayLike, private_data: Tables) -> tuple[NDArray[np.int8], Cards, Cards]:
    """Do what `compare_poker_hands` does, row by row: return n results, and two n-by-5 arrays of best cards."""
    cards1, cards2 = _checked(hands1, "hands1"), _checked(hands2, "hands2")
    if len(cards1) != len(cards2):
        raise ValueError(f"hands1 has {len(cards1)} hands, but hands2 has {len(cards2)}")
    arrays = _as_arrays(private_data)
    strengths1, best1 = _best_fives(cards1, arrays)
    strengths2, best2 = _best_fives(cards2, arrays)
    return (strengths1 < strengths2).view(np.int8) - (strengths1 > strengths2).view(np.int8), best1, best2


def _checked(hands: ArrayLike, name: str) -> Cards:
    """Return the hands as contiguous bytes. Compiled code checks no index, so nothing bad may get past here."""
    given = np.asarray(hands)
    if given.ndim != 2 or given.shape[1] != 7:
        raise ValueError(f"{name} must have the shape (n, 7), not {given.shape}")
    if given.dtype.kind not in "iu":
        raise TypeError(f"{name} must hold integers, not {given.dtype}")
    # Narrowing alone would turn 256 into the good card 0.
    in_range = given.dtype == np.uint8 or not given.size or (given.min() >= 0 and given.max() <= 51)
    cards = np.ascontiguousarray(given, np.uint8)
    if not in_range or _any_bad(cards.ravel()):
        ordered = np.sort(given)
        bad = (ordered[:, 0] < 0) | (ordered[:, -1] > 51) | (ordered[:, 1:] == ordered[:, :-1]).any(axis=1)
        row = bad.argmax()
        raise ValueError(f"{name}[{row}]: {NOT_A_HAND.format(given[row].tolist())}")
    return cards


def _as_arrays(tables: Tables) -> Arrays:
    """View the four large tables in place, and convert the small ones."""
    if not isinstance(tables, tuple) or len(tables) != 7:
        raise TypeError("private_data must come from solutions.showdown.compare_poker_hands_init")
    keys, columns, rows, entries, suits, flush_keys, flush_entries = tables
    short_keys = np.array([key % (1 << CARD_SHIFT) for key in keys], np.uint64)  # Repeats are found another way.
    keys_by_suit = np.array([flush_keys] * len(suits), np.uint16)
    for suit, (_, other_suits) in enumerate(suits):
        keys_by_suit[suit, np.frombuffer(other_suits, np.uint8)] = 0
    return short_keys, keys_by_suit, *map(np.asarray, (columns, rows, entries, flush_entries))


def _best_fives(cards: Cards, arrays: Arrays) -> tuple[Strengths, Cards]:
    found = np.empty(len(cards), np.uint32)
    best = np.empty(5 * len(cards) + 1, np.uint8)  # The spare byte takes the last hand's last discard.
    _fill_best_fives(cards.ravel(), arrays, found, best)
    return found, best[:-1].reshape(-1, 5)


# Below, `cards` is flat and indexes are unsigned: a fixed stride and no test for negative indexes make it much faster.
unsigned = np.uint64
FLAGS = np.array(SUIT_FLAGS, np.uint64)
NO_SUIT = len(SUIT_FLAGS)


@njit
def _any_bad(cards: Cards) -> bool:
    """Is any card out of range, or twice in its hand? With no early exit, this compiles to vector instructions."""
    bad = False
    for hand in range(len(cards) // 7):
        for place in range(7):
            card = cards[unsigned(7 * hand + place)]
            bad |= card > 51
            for earlier in range(place):
                bad |= card == cards[unsigned(7 * hand + earlier)]
    return bad


@njit(inline="always")
def _look_up(cards: Cards, hand: int, arrays: Arrays) -> tuple[int, int]:
    """Return a hand's entry, and the suit if that entry is from the flush table."""
    keys, keys_by_suit, columns, rows, entries, flush_entries = arrays
    key = unsigned(0)
    for place in range(7):
        key += keys[cards[unsigned(7 * hand + place)]]
    entry = entries[rows[key >> unsigned(HIGH_SHIFT)] + columns[key >> unsigned(LOW_SHIFT) & unsigned(LOW_MASK)]]
    best_suit = NO_SUIT
    if key & unsigned(ANY_FLUSH):
        for suit in range(NO_SUIT):
            if key & FLAGS[suit]:
                flush_key = unsigned(0)
                for place in range(7):
                    flush_key += keys_by_suit[suit, cards[unsigned(7 * hand + place)]]
                if flush_entries[flush_key] > entry:
                    entry, best_suit = flush_entries[flush_key], suit
    return entry, best_suit


@njit
def _fill_strengths(cards: Cards, arrays: Arrays, found: Strengths) -> None:
    for hand in range(len(found)):
        found[hand] = _look_up(cards, hand, arrays)[0] >> 8


@njit
def _fill_best_fives(cards: Cards, arrays: Arrays, found: Strengths, best: Cards) -> None:
    keys_by_suit = arrays[1]
    for hand in range(len(found)):
        entry, suit = _look_up(cards, hand, arrays)
        found[hand] = entry >> 8
        first, second = entry >> 4 & 15, entry & 15
        out = 5 * hand
        for place in range(7):
            card = cards[unsigned(7 * hand + place)]
            rank = card % 13
            playable = suit == NO_SUIT or keys_by_suit[suit, card] != 0
            is_first = playable & (rank == first)
            is_second = playable & (rank == second) & (not is_first)
            first = -1 if is_first else first
            second = -1 if is_second else second
            best[unsigned(out)] = card
            out += playable & (not is_first) & (not is_second)
