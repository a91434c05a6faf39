# Name: Reference solution
# Course: highcard
# Assignment: poker
# Email: reference@example.org
from typing import Any


def printcard(card: dict[str, Any]) -> None:
    """Print one card, such as 2 of Spades."""
    if not (isinstance(card, dict) and "suit" in card and "value" in card and "score" in card):
        raise ValueError("card must be a dict with a suit, a value and a score")
    print(f"{card['value']} of {card['suit']}")
