# Name: Reference solution
# Course: highcard
# Assignment: poker
# Email: reference@example.org
from typing import Any

SUITS = ["Clubs", "Diamonds", "Hearts", "Spades"]
VALUES = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "Jack", "Queen", "King", "Ace"]


def initdeck(num_decks: int) -> list[dict[str, Any]]:
    """Return num_decks whole decks of cards in one list."""
    if not isinstance(num_decks, int) or num_decks < 1:
        raise ValueError("num_decks must be a positive whole number")
    cards = []
    for _ in range(num_decks):
        for suit in SUITS:
            for score, value in enumerate(VALUES, start=2):
                cards.append({"suit": suit, "value": value, "score": score})
    return cards
