# Name: Dashiell Vantongeren
# Course: Intro to Python
# Assignment: Homework 7, video poker
# Email: dash.vantongeren@example.edu
from random import SystemRandom

from neon import require_cards


def shuffledeck(deck):
    """Return the same cards in random order, casino grade."""
    require_cards(deck, 52)
    return SystemRandom().sample(deck, len(deck))
