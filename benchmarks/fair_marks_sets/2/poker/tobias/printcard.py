# Name: Tobias Achterberg
# Course: CS 112
# Assignment: Homework 7
# Email: tachterb@example.edu


def printcard(card):
    """Prints the name of a card."""
    if type(card) is not dict:
        raise TypeError("not a dictionary")
    if "suit" not in card or "value" not in card or "score" not in card:
        raise ValueError("missing a key")
    print(card["value"] + " of " + card["suit"])
