# Name: Ilse Brandvold
# Course: CS 110
# Assignment: Homework 7
# Email: ibrandvold@example.edu

SUITS = ["Clubs", "Diamonds", "Hearts", "Spades"]
VALUES = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "Jack", "Queen", "King", "Ace"]


def initdeck(num_decks):
    """Return num_decks whole decks of cards in one list."""
    if not isinstance(num_decks, int) or num_decks < 1:
        raise ValueError("num_decks must be a positive whole number")
    cards = []
    for _ in range(num_decks):
        for suit in SUITS:
            for i in range(len(VALUES)):
                cards.append({"suit": suit, "value": VALUES[i], "score": i + 2})
    return cards
