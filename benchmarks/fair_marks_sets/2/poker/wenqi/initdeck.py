# Name: Wenqi Halloran
# Course: CS 112
# Assignment: Homework 7
# Email: whalloran@example.edu

SCORES = {"2": 2, "3": 3, "4": 4, "5": 5, "6": 6, "7": 7, "8": 8, "9": 9, "10": 10,
          "Jack": 11, "Queen": 12, "King": 13, "Ace": 14}


def initdeck(num_decks):
    """Build a flat list holding num_decks standard decks."""
    if not isinstance(num_decks, int):
        raise TypeError("The number of decks has to be an integer.")
    if num_decks < 1:
        raise ValueError("The number of decks has to be positive.")
    pile = []
    for _ in range(num_decks):
        for value, score in SCORES.items():
            for suit in ("Hearts", "Clubs", "Spades", "Diamonds"):
                pile.append({"suit": suit, "value": value, "score": score})
    return pile
