# Name: Reference solution
# Course: highcard
# Assignment: poker
# Email: reference@example.org
import random
from typing import Any


def shuffledeck(deck: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Return the same cards in random order."""
    if not isinstance(deck, list) or len(deck) < 52:
        raise ValueError("deck must be a list of at least 52 cards")
    for card in deck:
        if not (isinstance(card, dict) and "suit" in card and "value" in card and "score" in card):
            raise ValueError("everything in the deck must be a card")
    shuffled = list(deck)
    random.shuffle(shuffled)
    return shuffled
