# Name: Reference solution
# Course: highcard
# Assignment: poker
# Email: reference@example.org
from typing import Any

LOWEST_PAIR = 11  # from rules.lowest_pair
ACE_LOW = False  # from rules.ace_low
ACE = 14


def calchand(hand: list[dict[str, Any]]) -> int:
    """Return the highest rank, 0 to 10, that the five cards hold."""
    if not isinstance(hand, list) or len(hand) != 5:
        raise ValueError("hand must be a list of exactly five cards")
    for card in hand:
        if not (isinstance(card, dict) and "suit" in card and "value" in card and "score" in card):
            raise ValueError("everything in the hand must be a card")

    scores = [card["score"] for card in hand]
    if ACE_LOW and set(scores) == {ACE, 2, 3, 4, 5}:
        scores = list(range(1, 6))
    counts = [scores.count(score) for score in set(scores)]
    flush = len({card["suit"] for card in hand}) == 1
    straight = len(counts) == 5 and max(scores) - min(scores) == 4
    return best_rank(scores, counts, flush, straight)


def best_rank(scores: list[int], counts: list[int], flush: bool, straight: bool) -> int:
    # Best first, so that the first match is the highest rank.
    if 5 in counts:
        return 10
    if straight and flush:
        return 9 if ACE in scores else 8
    if 4 in counts:
        return 7
    if 3 in counts and 2 in counts:
        return 6
    if flush:
        return 5
    if straight:
        return 4
    if 3 in counts:
        return 3
    if counts.count(2) == 2:
        return 2
    if 2 in counts and max(scores, key=scores.count) >= LOWEST_PAIR:
        return 1
    return 0
