# Name: Wenqi Halloran
# Course: CS 112
# Assignment: Homework 7
# Email: whalloran@example.edu

import random


def shuffledeck(deck):
    """Draw cards at random into a new list, and return it."""
    if not isinstance(deck, list) or len(deck) < 52:
        raise ValueError("Expected a list of 52 or more cards.")
    if not all(isinstance(c, dict) and {"suit", "value", "score"} <= set(c) for c in deck):
        raise TypeError("Expected only cards.")
    left = list(deck)
    mixed = []
    while left:
        mixed.append(left.pop(random.randrange(len(left))))
    return mixed
