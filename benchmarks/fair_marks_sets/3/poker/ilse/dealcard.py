# Name: Ilse Brandvold
# Course: CS 110
# Assignment: Homework 7
# Email: ibrandvold@example.edu

from shuffledeck import is_card


def dealcard(deck):
    """Return the first card, and the rest of the deck in order."""
    if not isinstance(deck, list) or len(deck) == 0:
        raise ValueError("need a list with a card in it")
    for item in deck:
        if not is_card(item):
            raise ValueError("every item must be a card")
    return deck[0], deck[1:]
