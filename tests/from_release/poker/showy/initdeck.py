# Name: Dashiell Vantongeren
# Course: Intro to Python
# Assignment: Homework 7, video poker
# Email: dash.vantongeren@example.edu
from itertools import product

from neon import PIPS

VALUES = [*map(str, range(2, 11)), "Jack", "Queen", "King", "Ace"]


def initdeck(num_decks):
    """Return num_decks whole decks of cards in one list."""
    if isinstance(num_decks, bool) or not isinstance(num_decks, int):
        raise TypeError("the number of decks must be a whole number")
    if num_decks < 1:
        raise ValueError("the number of decks must be positive")
    return [
        dict(score=score, value=value, suit=suit)
        for _, (score, value), suit in product(range(num_decks), enumerate(VALUES, 2), PIPS)
    ][::-1]
