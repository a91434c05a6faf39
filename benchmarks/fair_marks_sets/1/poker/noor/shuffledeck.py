# Name: Noor Haddadi
# Course: Introduction to Programming
# Assignment: Homework 7
# Email: noor@example.org

import random


def is_card(item):
    """Check for a dictionary with the three keys."""
    if not isinstance(item, dict):
        return False
    for key in ["suit", "value", "score"]:
        if key not in item:
            return False
    return True


def shuffledeck(deck):
    """Give back a shuffled copy of the deck."""
    if not isinstance(deck, list):
        raise TypeError("The deck has to be a list")
    if len(deck) < 52:
        raise ValueError("The deck needs 52 cards")
    for item in deck:
        if not is_card(item):
            raise TypeError("The deck can only hold cards")
    mixed = deck.copy()
    random.shuffle(mixed)
    return mixed
