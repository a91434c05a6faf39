"""The oracle against the rules, case by case, and against phevaluator."""

import random

import pytest
from phevaluator import evaluate_cards

import solutions.showdown as tables
from solutions.showdown import oracle

PLAIN, NO_STRAIGHTS = (False, 0, True), (False, 0, False)
TWOS_WILD, TWOS_WILD_NO_STRAIGHTS, ACES_WILD = (True, 0, True), (True, 0, False), (True, 12, True)

both_versions = pytest.mark.parametrize("version", [oracle, tables], ids=["oracle", "tables"])


def cards(text):
    return bytes("23456789TJQKA".index(rank) + 13 * "cdhs".index(suit) for rank, suit in text.split())


def test_hands_rise_in_order():
    ladder = [
        "7c 5d 4h 3s 2c", "Ac Kd Qh 3s 2c", "2c 2d 5h 4s 3c", "2c 2d 6h 4s 3c", "Ac Ad Kh Qs Jc", "3c 3d 2h 2s 4c",
        "Kc Kd Qh Qs Ac", "Ac Ad 2h 2s 3c", "2c 2d 2h 4s 3c", "Ac 2d 3h 4s 5c", "2c 3d 4h 5s 6c", "Ac Kd Qh Js Tc",
        "7c 5c 4c 3c 2c", "2c 2d 2h As Ac", "3c 3d 3h 2s 2c", "2c 2d 2h 2s 3c", "Ac 2c 3c 4c 5c", "Ac Kc Qc Jc Tc",
    ]  # fmt: skip
    strengths = [oracle.strength(cards(five), *PLAIN) for five in ladder]
    assert strengths == sorted(set(strengths))


@pytest.mark.parametrize(
    ("rules", "five", "expected"),
    [
        (PLAIN, "Qc Kd Ah 2s 3c", (0, 12, 11, 10, 1, 0)),
        (NO_STRAIGHTS, "Ac 2c 3c 4c 5c", (0, 12, 3, 2, 1, 0)),
        (TWOS_WILD, "Ac 2d 3h 4s 5c", (4, 3, 2, 1, 0, -1)),  # A wild card may stand for its own rank.
        (TWOS_WILD, "Ac 2d 9c 7c 4c", (5, 12, 11, 7, 5, 2)),  # A flush cannot hold a second ace.
        (TWOS_WILD, "2c 2d 2h 9s 8s", (8, 10, 9, 8, 7, 6)),
        (TWOS_WILD, "2c 2d 2h 2s 3s", (9, 1)),
        (TWOS_WILD, "2c Ad Ah As Ac", (9, 12)),
        (TWOS_WILD_NO_STRAIGHTS, "2c 2d 2h 9s 8s", (7, 7, 6)),
        (ACES_WILD, "Ac 2d 3h 4s 5c", (4, 4, 3, 2, 1, 0)),
    ],
)
def test_strength_of_awkward_fives(rules, five, expected):
    assert oracle.strength(cards(five), *rules) == expected


def test_strength_refuses_seven_cards():
    with pytest.raises(ValueError, match="five cards"):
        oracle.strength(range(7), *PLAIN)


@both_versions
def test_a_wild_hand_ties_with_a_natural_one(version):
    wild, natural = cards("2c Kd 9h 7s 5c 4d Jh"), cards("Kc Kh Jd 9s 7c 4h 3h")
    result, best1, best2 = version.compare_poker_hands(
        wild, natural, *TWOS_WILD_NO_STRAIGHTS, version.compare_poker_hands_init(*TWOS_WILD_NO_STRAIGHTS)
    )
    assert (result, set(best1), set(best2)) == (0, set(cards("2c Kd Jh 9h 7s")), set(cards("Kc Kh Jd 9s 7c")))


@pytest.mark.parametrize(("version", "deals"), [(oracle, 2_000), (tables, 30_000)], ids=["oracle", "tables"])
def test_plain_hands_agree_with_phevaluator(version, deals):
    def theirs(hand):
        return -evaluate_cards(*(card % 13 * 4 + card // 13 for card in hand))

    private_data, dealer = version.compare_poker_hands_init(*PLAIN), random.Random(5)
    for _ in range(deals):
        dealt = bytes(dealer.sample(range(52), 9))
        hand1, hand2 = dealt[:7], dealt[2:]  # Five shared cards make close calls and ties common.
        result, best1, best2 = version.compare_poker_hands(hand1, hand2, *PLAIN, private_data)
        first, second = theirs(hand1), theirs(hand2)
        assert (result, theirs(best1), theirs(best2)) == ((first < second) - (first > second), first, second)


@both_versions
@pytest.mark.parametrize("wild_card", [-1, 13, 52, 2.5, "2", None])
def test_init_refuses_a_bad_wild_rank(version, wild_card):
    with pytest.raises(ValueError, match="0 to 12"):
        version.compare_poker_hands_init(True, wild_card, True)


@both_versions
@pytest.mark.parametrize("wild_card", [0, 99, None])
def test_the_wild_rank_is_ignored_when_wilds_are_off(version, wild_card):
    rules = False, wild_card, True
    twos, threes = cards("2c 2d Ah Ks 9c 8d 6h"), cards("3c 3d Ad Kh 9s 8c 6s")
    assert version.compare_poker_hands(twos, threes, *rules, version.compare_poker_hands_init(*rules))[0] == 1
