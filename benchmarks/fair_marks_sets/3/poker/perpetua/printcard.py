# Name: Perpetua Adeyemi-Roth
# Course: CS 110
# Assignment: Homework 7
# Email: paroth@example.edu

from shuffledeck import is_card


def printcard(card):
    """Print one card, such as 2 of Spades."""
    if not is_card(card):
        raise ValueError("that is not a card")
    print(f"{card['value']} of {card['suit']}")
