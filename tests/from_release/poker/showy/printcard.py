# Name: Dashiell Vantongeren
# Course: Intro to Python
# Assignment: Homework 7, video poker
# Email: dash.vantongeren@example.edu
from neon import require_card


def printcard(card):
    """Print one card, such as 2 of Spades."""
    require_card(card)
    print("{value} of {suit}".format_map(card))
