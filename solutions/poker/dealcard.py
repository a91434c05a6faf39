# Name: Reference solution
# Course: highcard
# Assignment: poker
# Email: reference@example.org
from typing import Any


def dealcard(deck: list[dict[str, Any]]) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """Return the first card, and the rest of the deck in order."""
    if not isinstance(deck, list) or not deck:
        raise ValueError("deck must be a list of at least one card")
    for card in deck:
        if not (isinstance(card, dict) and "suit" in card and "value" in card and "score" in card):
            raise ValueError("everything in the deck must be a card")
    return deck[0], deck[1:]
