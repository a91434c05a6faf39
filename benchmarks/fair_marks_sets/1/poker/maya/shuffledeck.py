# Name: Maya Lindqvist
# Course: Introduction to Programming
# Assignment: Homework 7
# Email: maya@example.org

import random


def is_card(thing):
    """Return True for a dictionary with all three keys."""
    return isinstance(thing, dict) and "suit" in thing and "value" in thing and "score" in thing


def shuffledeck(deck):
    """Return the same cards in random order."""
    if not isinstance(deck, list):
        raise TypeError("deck must be a list")
    if len(deck) < 52:
        raise ValueError("deck is too short")
    for item in deck:
        if not is_card(item):
            raise ValueError("that is not a card")
    random.shuffle(deck)
    return deck
