"""The batch form: the published counts over every hand, and what it refuses."""

import os
import subprocess
import sys
from itertools import chain, combinations
from math import comb
from pathlib import Path

import numpy as np
import pytest

from solutions.showdown import compare_poker_hands_init
from solutions.showdown.batch import Evaluator


@pytest.fixture(scope="module")
def plain():
    return Evaluator(compare_poker_hands_init(False, 0, True))


def deal(hands):
    return np.random.default_rng(2).permuted(np.tile(np.arange(52, dtype=np.uint8), (hands, 1)), axis=1)[:, :7].copy()


def count_classes(evaluator):
    """Count the classes of all 133,784,560 hands: each two lowest cards, with every five above them."""
    fives = np.fromiter(chain.from_iterable(combinations(range(2, 52), 5)), np.uint8).reshape(-1, 5)
    hands = np.pad(fives, ((0, 0), (2, 0)))
    counts = np.zeros(10, int)
    for second in range(1, 47):
        above = hands[-comb(51 - second, 5) :]
        above[:, 1] = second
        for first in range(second):
            above[:, 0] = first
            counts += np.bincount(evaluator.strengths(above) >> 20, minlength=10)
    assert counts.sum() == 133_784_560
    return counts.tolist()


def test_plain_hands_give_the_published_class_counts(plain):
    published = [23_294_460, 58_627_800, 31_433_400, 6_461_620, 6_180_020, 4_047_644, 3_473_184, 224_848, 41_584, 0]
    assert count_classes(plain) == published


def test_one_wild_rank_gives_the_published_fives_of_a_kind():
    assert count_classes(Evaluator(compare_poker_hands_init(True, 0, True)))[9] == 609_760


def refusals(evaluator, bad):
    """Return what each way of handing in these hands says about them."""
    good, messages = deal(len(bad)), []
    for call, arguments in (
        (evaluator.strengths, [bad]),
        (evaluator.compare, [bad, good]),
        (evaluator.compare, [good, bad]),
    ):
        with pytest.raises(ValueError) as caught:
            call(*arguments)
        messages.append(str(caught.value))
    return messages


# Each place in a group of four, both ends of a block, and the hands left over after the last block.
ROWS = [0, 1, 2, 3, 63, 64, 127, 128, 130]


@pytest.mark.parametrize("row", ROWS)
def test_a_repeat_is_found_in_any_two_places(plain, row):
    for first, second in combinations(range(7), 2):
        hands = deal(131)
        hands[row, first] = hands[row, second]
        expected = [f"{name}[{row}] repeats a card: {hands[row].tolist()}" for name in ("hands", "hands1", "hands2")]
        assert refusals(plain, hands) == expected


@pytest.mark.parametrize(
    ("dtype", "card"), [("u1", 52), ("u1", 128), ("u1", 255), ("i1", -1), ("i8", -256), ("i8", 256), ("u8", 2**63)]
)
def test_a_card_out_of_range_is_found_in_any_place(plain, dtype, card):
    for row in ROWS:
        for place in range(7):
            hands = deal(131).astype(dtype)
            hands[row, place] = card
            assert all(f"[{row}] has a card outside 0 to 51" in message for message in refusals(plain, hands))


@pytest.mark.parametrize("shape", [(), (7,), (3, 6), (7, 8), (2, 7, 7)])
def test_a_wrong_shape_is_refused(plain, shape):
    with pytest.raises(ValueError, match=r"shape \(n, 7\)"):
        plain.strengths(np.zeros(shape, int))


@pytest.mark.parametrize("dtype", [float, bool, str, object])
def test_a_wrong_dtype_is_refused(plain, dtype):
    with pytest.raises(TypeError, match="must hold integers"):
        plain.strengths(deal(3).astype(dtype))


def test_unequal_batches_are_refused(plain):
    with pytest.raises(ValueError, match="hands1 has 3 hands, but hands2 has 4"):
        plain.compare(deal(3), deal(4))


@pytest.mark.parametrize("private_data", [None, (1, 2, 3)])
def test_foreign_tables_are_refused(private_data):
    with pytest.raises(TypeError, match="compare_poker_hands_init"):
        Evaluator(private_data)


def test_layout_and_integer_type_make_no_difference(plain):
    hands = deal(200)
    expected = plain.strengths(hands)
    for same in hands.tolist(), hands.astype(">i4"), np.asfortranarray(hands), hands[:, ::-1]:
        assert np.array_equal(plain.strengths(same), expected)


def test_an_empty_batch_gives_empty_answers(plain):
    none = np.empty((0, 7), int)
    assert [answer.shape for answer in (plain.strengths(none), *plain.compare(none, none))] == [
        (0,),
        (0,),
        (0, 5),
        (0, 5),
    ]


def test_a_processor_without_avx2_gives_the_same_strengths(plain):
    hands = deal(1000)
    code = (
        "import sys, numpy\n"
        "from solutions.showdown import batch, compare_poker_hands_init, vector\n"
        "assert not vector.HAS_AVX2\n"
        "hands = numpy.frombuffer(sys.stdin.buffer.read(), 'u1').reshape(-1, 7)\n"
        "sys.stdout.buffer.write(batch.Evaluator(compare_poker_hands_init(False, 0, True)).strengths(hands))"
    )
    done = subprocess.run(
        [sys.executable, "-c", code],
        input=hands.tobytes(),
        capture_output=True,
        cwd=Path(__file__).parents[2],
        env=os.environ | {"NUMBA_CPU_NAME": "generic"},
    )
    assert done.stdout == plain.strengths(hands).tobytes(), done.stderr
