# Name: Marisol Quintero
# Course: CS 112
# Assignment: Homework 7
# Email: mquintero@example.edu

from shuffledeck import is_card


def dealcard(deck):
    """Return the first card, and the rest of the deck in order."""
    if not isinstance(deck, list) or len(deck) == 0:
        raise ValueError("deck must be a list with cards in it")
    for item in deck:
        if not is_card(item):
            raise ValueError("everything in the deck must be a card")
    return deck[0], deck[1:]
