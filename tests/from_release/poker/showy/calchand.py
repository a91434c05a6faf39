# Name: Dashiell Vantongeren
# Course: Intro to Python
# Assignment: Homework 7, video poker
# Email: dash.vantongeren@example.edu
from collections import Counter

from neon import require_cards


def calchand(hand):
    """Return the highest rank, 0 to 10, that the five cards hold."""
    require_cards(hand, 5, 5)
    tally = Counter(card["score"] for card in hand)
    leaders, shape = zip(*tally.most_common())
    flush = len({card["suit"] for card in hand}) == 1
    straight = len(tally) == 5 and max(tally) - min(tally) == 4
    holds = [
        True,
        shape[0] == 2 and leaders[0] >= 11,
        shape == (2, 2, 1),
        shape[0] == 3,
        straight,
        flush,
        shape == (3, 2),
        shape[0] == 4,
        straight and flush,
        straight and flush and min(tally) == 10,
        shape[0] == 5,
    ]
    return max(rank for rank, held in enumerate(holds) if held)
