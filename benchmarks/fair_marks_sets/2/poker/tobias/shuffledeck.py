# Name: Tobias Achterberg
# Course: CS 112
# Assignment: Homework 7
# Email: tachterb@example.edu

import random


def shuffledeck(deck):
    """Mixes up the deck by swapping cards."""
    if type(deck) is not list:
        raise TypeError("not a list")
    if len(deck) < 52:
        raise ValueError("not enough cards")
    for c in deck:
        if type(c) is not dict or "suit" not in c or "value" not in c or "score" not in c:
            raise TypeError("not a card")
    for i in range(len(deck)):
        j = random.randrange(i, len(deck))
        deck[i], deck[j] = deck[j], deck[i]
    return deck
