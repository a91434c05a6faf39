# Name: Marisol Quintero
# Course: CS 112
# Assignment: Homework 7
# Email: mquintero@example.edu

import random


def is_card(thing):
    """Say whether thing is a card."""
    if not isinstance(thing, dict):
        return False
    return "suit" in thing and "value" in thing and "score" in thing


def shuffledeck(deck):
    """Return the same cards in random order."""
    if not isinstance(deck, list) or len(deck) < 52:
        raise ValueError("deck must be a list of at least 52 cards")
    for item in deck:
        if not is_card(item):
            raise ValueError("everything in the deck must be a card")
    random.shuffle(deck)
    return deck
