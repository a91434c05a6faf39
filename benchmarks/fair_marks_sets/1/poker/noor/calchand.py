# Name: Noor Haddadi
# Course: Introduction to Programming
# Assignment: Homework 7
# Email: noor@example.org

from dealcard import is_card


def get_counts(scores):
    """How often each score comes, biggest first."""
    return sorted([scores.count(s) for s in set(scores)], reverse=True)


def is_flush(hand):
    """True if there is only one suit."""
    return len(set([c["suit"] for c in hand])) == 1


def is_straight(scores):
    """True for five scores in a row."""
    return len(set(scores)) == 5 and max(scores) - min(scores) == 4


def calchand(hand):
    """Work out the rank of five cards."""
    if not isinstance(hand, list) or len(hand) != 5:
        raise ValueError("A hand has five cards")
    for item in hand:
        if not is_card(item):
            raise TypeError("A hand can only hold cards")
    scores = [c["score"] for c in hand]
    counts = get_counts(scores)
    if counts[0] == 5:
        return 10
    if is_flush(hand) and is_straight(scores):
        if max(scores) == 14:
            return 9
        return 8
    if counts[0] == 4:
        return 7
    if counts[0] == 3 and counts[1] == 2:
        return 6
    if is_flush(hand):
        return 5
    if is_straight(scores):
        return 4
    if counts[0] == 3:
        return 3
    if counts[0] == 2 and counts[1] == 2:
        return 2
    for high in [11, 12, 13, 14]:
        if scores.count(high) == 2:
            return 1
    return 0
