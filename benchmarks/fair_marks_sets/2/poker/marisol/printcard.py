# Name: Marisol Quintero
# Course: CS 112
# Assignment: Homework 7
# Email: mquintero@example.edu

from shuffledeck import is_card


def printcard(card):
    """Print one card, such as 2 of Spades."""
    if not is_card(card):
        raise ValueError("that is not a card")
    print(f"{card['value']} of {card['suit']}")
