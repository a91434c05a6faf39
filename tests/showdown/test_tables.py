"""The table version, and the batch form that shares its tables, against the oracle."""

import subprocess
import sys
from functools import cache
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from solutions.showdown import compare_poker_hands, compare_poker_hands_init, oracle, showdown
from solutions.showdown.batch import Evaluator

ROOT = Path(__file__).parents[2]
PLAIN = (False, 0, True)
MODES = [(wild is not None, wild or 0, straights) for wild in (None, *range(13)) for straights in (True, False)]
GOOD = bytes(range(7))

tables_for = cache(compare_poker_hands_init)


def deal(dealer, rules):
    """Deal from part of the deck, with up to four wilds, so that the rare classes come up often."""
    allowed, wild, _ = rules
    start = dealer.randrange(13)
    ranks = dealer.choice([range(13), [(start + step) % 13 for step in range(7)], dealer.sample(range(13), 3)])
    suits = dealer.sample(range(4), 4 if len(ranks) == 3 else dealer.choice([2, 4]))
    wilds = dealer.sample(range(wild, 52, 13), dealer.choice([0, 1, 1, 2, 2, 3, 4])) if allowed else []
    naturals = [rank + 13 * suit for rank in ranks for suit in suits if not (allowed and rank == wild)]
    return bytes(dealer.sample(wilds + dealer.sample(naturals, 7 - len(wilds)), 7))


def nearby(dealer, hand):
    """Change one card, which often leaves a tie or a matter of kickers."""
    return hand[1:] + bytes([dealer.choice([card for card in range(52) if card not in hand])])


@pytest.mark.parametrize("rules", MODES, ids=str)
def test_every_form_agrees_with_the_oracle(rules):
    tables = tables_for(*rules)
    evaluator = Evaluator(tables)

    @settings(derandomize=True, database=None, deadline=None, max_examples=45)
    @given(st.randoms(use_true_random=True), st.booleans())
    def check(dealer, close):
        hand1 = deal(dealer, rules)
        hands = hand1, nearby(dealer, hand1) if close else deal(dealer, rules)
        expected, *expected_fives = oracle.compare_poker_hands(*hands, *rules, None)
        strengths = [oracle.strength(five, *rules) for five in expected_fives]
        in_batch = [column[0].tolist() for column in evaluator.compare([list(hands[0])], [list(hands[1])])]
        for result, *fives in compare_poker_hands(*hands, *rules, tables), in_batch:
            assert result == expected
            assert [oracle.strength(five, *rules) for five in fives] == strengths
            assert [len(set(five) & set(hand)) for five, hand in zip(fives, hands, strict=True)] == [5, 5]
        classes = evaluator.strengths([list(hand) for hand in hands]) >> 20
        assert classes.tolist() == [strength[0] for strength in strengths]

    check()


@pytest.mark.parametrize("rules", MODES, ids=str)
def test_the_batch_form_agrees_with_the_table_version(rules):
    tables = tables_for(*rules)
    evaluator = Evaluator(tables)
    decks = np.random.default_rng(1).permuted(np.tile(np.arange(52, dtype=np.uint8), (5_001, 1)), axis=1)
    hands1, hands2 = decks[:, :7], decks[:, 2:9]
    expected = [compare_poker_hands(bytes(a), bytes(b), *rules, tables) for a, b in zip(hands1, hands2, strict=True)]
    results, *fives = evaluator.compare(hands1, hands2)
    assert results.tolist() == [result for result, _, _ in expected]
    assert np.array_equal(np.sign(evaluator.strengths(hands2).astype(int) - evaluator.strengths(hands1)), results)
    for side, best in enumerate(fives, 1):
        assert np.sort(best % 13).tolist() == [sorted(card % 13 for card in row[side]) for row in expected]


def test_three_wilds_take_the_better_of_two_straight_flushes():
    rules, wilds = (True, 0, True), [0, 13, 26]
    for low, high in combinations(range(4), 2):
        for suit1, suit2 in (low, high), (high, low):
            top = [11 + 13 * suit1, 12 + 13 * suit1]
            hand = bytes([*wilds, *top, 1 + 13 * suit2, 2 + 13 * suit2])
            assert set(compare_poker_hands(hand, hand, *rules, tables_for(*rules))[1]) == {*wilds, *top}


@pytest.mark.parametrize("kind", [list, tuple, bytearray, np.array, memoryview])
def test_any_sequence_of_ints_is_a_hand(kind):
    other = bytes([12, 25, 38, 11, 24, 1, 2])
    converted = memoryview(other) if kind is memoryview else kind(list(other))
    tables = tables_for(*PLAIN)
    assert compare_poker_hands(GOOD, converted, *PLAIN, tables) == compare_poker_hands(GOOD, other, *PLAIN, tables)
    assert compare_poker_hands(converted, GOOD, *PLAIN, tables) == compare_poker_hands(other, GOOD, *PLAIN, tables)


@pytest.mark.parametrize("hand", [b"", GOOD[:6], bytes(range(8)), [*range(6), 52], [*range(6), 256]])
def test_a_bad_hand_is_refused(hand):
    for hands in (hand, GOOD), (GOOD, hand):
        with pytest.raises(ValueError, match="seven cards from 0 to 51"):
            compare_poker_hands(*hands, *PLAIN, tables_for(*PLAIN))


def test_a_negative_card_is_not_taken_from_the_end_of_the_deck():
    with pytest.raises(ValueError, match="range"):
        compare_poker_hands(GOOD, [*range(6), -1], *PLAIN, tables_for(*PLAIN))


def python(code, folder=ROOT):
    done = subprocess.run([sys.executable, "-c", code], cwd=folder, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


@pytest.mark.parametrize("rules", [PLAIN, (True, 5, True)], ids=str)
def test_the_file_stands_alone_and_keeps_under_a_megabyte(rules, tmp_path):
    (tmp_path / "showdown.py").write_bytes(Path(showdown.__file__).read_bytes())
    kept = python(
        "import sys, tracemalloc\n"
        "sys.modules['solutions'] = None\n"
        "tracemalloc.start()\n"
        "import showdown\n"
        f"private_data = showdown.compare_poker_hands_init{rules}\n"
        "print(tracemalloc.get_traced_memory()[0])",
        tmp_path,
    )
    assert 200_000 < int(kept) <= 1_048_576


def test_the_package_loads_neither_numpy_nor_numba():
    assert python("import sys, solutions.showdown; print({'numpy', 'numba'} & set(sys.modules))") == "set()"


def test_without_numba_the_batch_form_names_the_extra():
    code = (
        "import sys\n"
        "sys.modules['numba'] = None\n"
        "try: import solutions.showdown.batch\n"
        "except ImportError as error: print(error)"
    )
    assert "`fast` extra" in python(code)
