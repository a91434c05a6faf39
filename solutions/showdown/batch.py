"""The showdown over NumPy arrays of hands, compiled by Numba. It reads the tables of `compare_poker_hands_init`."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

try:
    from numba import njit
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "The batch form needs Numba. Install highcard with its `fast` extra, or run: pip install numba", name="numba"
    ) from error

from solutions.showdown.showdown import ANY_FLUSH, DECK, HIGH_SHIFT, LOW_MASK, NO_RANK, SUIT_FLAGS, Tables
from solutions.showdown.vector import ANY_BAD, byte_tables, lowest_bit, scan_four

__all__ = ["Evaluator"]

Cards = NDArray[np.uint8]
Strengths = NDArray[np.uint32]


class _Arrays(NamedTuple):
    keys: NDArray[np.uint64]
    columns: NDArray[np.uint16]
    rows: NDArray[np.uint16]
    entries: NDArray[np.uint32]
    suit_cards: NDArray[np.uint64]  # For each suit, a bit for each card that can be in its flush.
    flush_keys: NDArray[np.uint16]  # By suit and card; 0 for a card that cannot.
    flush_entries: NDArray[np.uint32]
    byte_tables: NDArray[np.uint8]


class Evaluator:
    """Judges arrays of hands, seven cards to a row, under the rules that `private_data` was built for."""

    def __init__(self, private_data: Tables) -> None:
        try:
            keys, _, columns, rows, entries, (suits, flush_keys, flush_entries) = private_data
        except (TypeError, ValueError):
            raise TypeError("private_data must come from solutions.showdown.compare_poker_hands_init") from None
        in_suit = np.array([[card not in others for card in DECK] for _, others in suits])
        self._arrays = _Arrays(
            np.array(keys, np.uint64),
            np.array(columns, np.uint16),
            np.array(rows, np.uint16),
            np.asarray(entries),
            (in_suit << np.arange(52, dtype=np.uint64)).sum(axis=1),
            (in_suit * flush_keys).astype(np.uint16),
            np.asarray(flush_entries),
            byte_tables(keys),
        )

    def strengths(self, hands: ArrayLike) -> Strengths:
        """Return the strength of each hand. Higher is better, and `strength >> 20` is the class, 0 to 9."""
        cards = _as_cards(hands, "hands")
        found = np.empty(len(cards), np.uint32)
        done = _fill_blocks(cards.ravel(), self._arrays, found)
        if _any_bad(cards[done:].ravel()):
            raise _bad_hand(cards, "hands")
        _fill_strengths(cards[done:].ravel(), self._arrays, found[done:])
        return found

    def compare(self, hands1: ArrayLike, hands2: ArrayLike) -> tuple[NDArray[np.int8], Cards, Cards]:
        """Do what `compare_poker_hands` does, row by row: return n results, and two n-by-5 arrays of best cards."""
        cards1, cards2 = _as_cards(hands1, "hands1"), _as_cards(hands2, "hands2")
        if len(cards1) != len(cards2):
            raise ValueError(f"hands1 has {len(cards1)} hands, but hands2 has {len(cards2)}")
        strengths1, best1 = self._best_fives(cards1, "hands1")
        strengths2, best2 = self._best_fives(cards2, "hands2")
        return (strengths1 < strengths2).view(np.int8) - (strengths1 > strengths2).view(np.int8), best1, best2

    def _best_fives(self, cards: Cards, name: str) -> tuple[Strengths, Cards]:
        if _any_bad(cards.ravel()):
            raise _bad_hand(cards, name)
        found, best = np.empty(len(cards), np.uint32), np.empty((len(cards), 5), np.uint8)
        _fill_best_fives(cards.ravel(), self._arrays, found, best.ravel())
        return found, best


def _as_cards(hands: ArrayLike, name: str) -> Cards:
    """Return the hands as contiguous bytes. Their values are still to be checked."""
    given = np.asarray(hands)
    if given.ndim != 2 or given.shape[1] != 7:
        raise ValueError(f"{name} must have the shape (n, 7), not {given.shape}")
    if given.dtype.kind not in "iu":
        raise TypeError(f"{name} must hold integers, not {given.dtype}")
    if given.dtype != np.uint8 and given.size and (given.min() < 0 or given.max() > 51):
        raise _bad_hand(given, name)  # Narrowing would turn 256 into the good card 0.
    return np.ascontiguousarray(given, np.uint8)


def _bad_hand(hands: NDArray[Any], name: str) -> ValueError:
    """Describe the first hand with a card that is out of range or repeated."""
    ordered = np.sort(hands)
    outside = (ordered[:, 0] < 0) | (ordered[:, -1] > 51)
    row = (outside | (ordered[:, 1:] == ordered[:, :-1]).any(axis=1)).argmax()
    fault = "has a card outside 0 to 51" if outside[row] else "repeats a card"
    return ValueError(f"{name}[{row}] {fault}: {hands[row].tolist()}")


# Compiled code checks no index, so a hand is looked up only after `_any_bad` or `scan_four` has passed it.
# `cards` is flat and indexes are unsigned: a fixed stride and no test for negative indexes make it much faster.
unsigned = np.uint64
BLOCK = 64  # One bit for each hand of a block fits in a word.
FLAGS = np.array(SUIT_FLAGS, np.uint64)
RANK_CARDS = np.array([sum(1 << card for card in DECK if card % 13 == rank) for rank in range(NO_RANK + 1)], np.uint64)


@njit()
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
def _look_up(cards: Cards, hand: int, arrays: _Arrays) -> tuple[int, np.uint64]:
    """Return a hand's entry, and a bit for each card of the deck that the entry may use."""
    key = unsigned(0)
    for place in range(7):
        key += arrays.keys[cards[unsigned(7 * hand + place)]]
    entry = arrays.entries[arrays.rows[key >> unsigned(HIGH_SHIFT)] + arrays.columns[key & unsigned(LOW_MASK)]]
    usable = ~unsigned(0)
    if key & unsigned(ANY_FLUSH):
        suits = unsigned(0)
        for suit in range(4):  # Gathering the flags first saves a badly predicted branch for each.
            suits |= unsigned((key & FLAGS[suit]) != 0) << unsigned(suit)
        while suits:
            suit = lowest_bit(suits)
            suits &= suits - unsigned(1)
            flush_key = unsigned(0)
            for place in range(7):
                flush_key += arrays.flush_keys[suit, cards[unsigned(7 * hand + place)]]
            if arrays.flush_entries[flush_key] > entry:
                entry, usable = arrays.flush_entries[flush_key], arrays.suit_cards[suit]
    return entry, usable


@njit()
def _fill_strengths(cards: Cards, arrays: _Arrays, found: Strengths) -> None:
    for hand in range(len(found)):
        found[hand] = _look_up(cards, hand, arrays)[0] >> 8


@njit()
def _fill_blocks(cards: Cards, arrays: _Arrays, found: Strengths) -> int:
    """Fill in whole blocks of strengths until one has a bad hand, and return how many hands were done."""
    fields = np.empty((BLOCK, 2), np.uint32)
    end = len(found) - len(found) % BLOCK
    for start in range(0, end, BLOCK):
        seen = flushes = unsigned(0)
        for first in range(0, BLOCK, 4):
            bits = scan_four(cards, 7 * (start + first), arrays.byte_tables, fields, first)
            seen |= bits
            flushes |= bits << unsigned(first)
        if seen >= ANY_BAD:
            return start
        for hand in range(BLOCK):
            place = arrays.columns[fields[hand, 0]] + arrays.rows[fields[hand, 1]]
            found[unsigned(start + hand)] = arrays.entries[place] >> 8
        while flushes:
            hand = start + lowest_bit(flushes)
            flushes &= flushes - unsigned(1)
            found[hand] = _look_up(cards, hand, arrays)[0] >> 8
    return end


@njit()
def _fill_best_fives(cards: Cards, arrays: _Arrays, found: Strengths, best: Cards) -> None:
    for hand in range(len(found)):
        entry, usable = _look_up(cards, hand, arrays)
        found[hand] = entry >> 8
        held = unsigned(0)
        for place in range(7):
            held |= unsigned(1) << cards[unsigned(7 * hand + place)]
        held &= usable
        for rank in entry >> 4 & 15, entry & 15:
            of_rank = held & RANK_CARDS[rank]
            held ^= of_rank & ~(of_rank - unsigned(1))  # Drops the lowest of them, if there is one.
        for place in range(5):
            best[unsigned(5 * hand + place)] = lowest_bit(held)
            held &= held - unsigned(1)
