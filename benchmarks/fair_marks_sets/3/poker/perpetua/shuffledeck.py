# Name: Perpetua Adeyemi-Roth
# Course: CS 110
# Assignment: Homework 7
# Email: paroth@example.edu

import random


def is_card(thing):
    """Return whether thing is a card."""
    return isinstance(thing, dict) and "suit" in thing and "value" in thing and "score" in thing


def shuffledeck(deck):
    """Return the same cards in random order."""
    if not isinstance(deck, list) or len(deck) < 52:
        raise ValueError("need a list of 52 or more cards")
    for item in deck:
        if not is_card(item):
            raise ValueError("every item must be a card")
    random.shuffle(deck)
    return deck
