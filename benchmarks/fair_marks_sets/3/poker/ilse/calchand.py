# Name: Ilse Brandvold
# Course: CS 110
# Assignment: Homework 7
# Email: ibrandvold@example.edu

from shuffledeck import is_card


def calchand(hand):
    """Return the highest rank, 0 to 10, that the five cards hold."""
    if not isinstance(hand, list) or len(hand) != 5:
        raise ValueError("a hand is a list of five cards")
    scores = []
    suits = set()
    for each in hand:
        if not is_card(each):
            raise ValueError("every item must be a card")
        scores.append(each["score"])
        suits.add(each["suit"])
    scores.sort()
    counts = []
    for score in set(scores):
        counts.append(scores.count(score))
    counts.sort()
    flush = len(suits) == 1
    straight = len(counts) == 5 and scores[4] - scores[0] == 4

    if counts == [5]:
        return 10
    if straight and flush and scores[0] == 10:
        return 9
    if straight and flush:
        return 8
    if counts == [1, 4]:
        return 7
    if counts == [2, 3]:
        return 6
    if flush:
        return 5
    if straight:
        return 4
    if counts == [1, 1, 3]:
        return 3
    if counts == [1, 2, 2]:
        return 2
    for score in scores:
        if scores.count(score) == 2 and score >= 11:
            return 1
    return 0
