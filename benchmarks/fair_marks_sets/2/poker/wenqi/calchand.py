# Name: Wenqi Halloran
# Course: CS 112
# Assignment: Homework 7
# Email: whalloran@example.edu

from collections import Counter


def is_flush(hand):
    """True if there is only one suit."""
    return len({c["suit"] for c in hand}) == 1


def is_straight(hand):
    """True if the scores are consecutive."""
    points = sorted(c["score"] for c in hand)
    return points == list(range(points[0], points[0] + 5))


def calchand(hand):
    """Collect every rank that the hand holds, and return the best."""
    if not isinstance(hand, list) or len(hand) != 5:
        raise ValueError("Expected a list of five cards.")
    if not all(isinstance(c, dict) and {"suit", "value", "score"} <= set(c) for c in hand):
        raise TypeError("Expected only cards.")
    tally = Counter(c["score"] for c in hand)
    pairs = [s for s in tally if tally[s] == 2]
    most = max(tally.values())
    found = [0]
    if len(pairs) == 1 and pairs[0] >= 11:
        found.append(1)
    if len(pairs) == 2:
        found.append(2)
    if most == 3:
        found.append(3)
    if is_straight(hand):
        found.append(4)
    if is_flush(hand):
        found.append(5)
    if most == 3 and len(pairs) == 1:
        found.append(6)
    if most == 4:
        found.append(7)
    if is_straight(hand) and is_flush(hand):
        found.append(9 if min(tally) == 10 else 8)
    if most == 5:
        found.append(10)
    return max(found)
