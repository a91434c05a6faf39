# Name: Thuy Marchetti
# Course: COMP 101
# Assignment: Homework 7
# Email: thuy.marchetti@example.edu

SCORES = {"2": 2, "3": 3, "4": 4, "5": 5, "6": 6, "7": 7, "8": 8, "9": 9, "10": 10,
          "Jack": 11, "Queen": 12, "King": 13, "Ace": 14}


def initdeck(num_decks):
    """Build num_decks decks as a flat list of dictionaries."""
    if not isinstance(num_decks, int) or num_decks <= 0:
        raise ValueError("Give a positive integer.")
    result = []
    for _ in range(num_decks):
        for value, score in SCORES.items():
            for suit in ("Hearts", "Clubs", "Diamonds", "Spades"):
                result.append({"suit": suit, "value": value, "score": score})
    return result
