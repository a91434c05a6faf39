# Name: Osric Vantongeren
# Course: Intro to Programming
# Assignment: Homework 7
# Email: ovantongeren@example.edu

import random


def shuffledeck(deck):
    """Swaps every card with a random one."""
    if type(deck) is not list:
        raise TypeError("not a list")
    if len(deck) < 52:
        raise ValueError("not enough cards")
    for c in deck:
        if type(c) is not dict or "suite" not in c or "value" not in c or "score" not in c:
            raise TypeError("not a card")
    for i in range(len(deck)):
        j = random.randrange(i, len(deck))
        temp = deck[i]
        deck[i] = deck[j]
        deck[j] = temp
    return deck
