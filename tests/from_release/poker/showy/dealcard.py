# Name: Dashiell Vantongeren
# Course: Intro to Python
# Assignment: Homework 7, video poker
# Email: dash.vantongeren@example.edu
from neon import require_cards


def dealcard(deck):
    """Return the first card, and the rest of the deck in order."""
    require_cards(deck, 1)
    top, *rest = deck
    return top, rest
