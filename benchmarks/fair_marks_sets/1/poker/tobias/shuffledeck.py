# Name: Tobias Renner
# Course: Introduction to Programming
# Assignment: Homework 7
# Email: tobias@example.org

import random


def shuffledeck(deck):
    """Return the same cards in random order."""
    if not isinstance(deck, list) or len(deck) < 52:
        raise ValueError("need a list of 52 or more")
    for c in deck:
        if not isinstance(c, dict):
            raise TypeError("not a card")
        if not ("suit" in c and "value" in c and "score" in c):
            raise ValueError("not a card")
    for i in range(len(deck)):
        other = random.randrange(len(deck))
        deck[i], deck[other] = deck[other], deck[i]
    return deck
