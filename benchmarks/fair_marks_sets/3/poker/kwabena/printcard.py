# Name: Kwabena Tull
# Course: Intro to Programming
# Assignment: Homework 7
# Email: ktull4@example.edu


def printcard(card):
    """Prints the card."""
    if type(card) is not dict:
        raise TypeError("not a dictionary")
    if "suit" not in card or "value" not in card or "score" not in card:
        raise ValueError("missing a key")
    print(card["value"] + " of " + card["suit"])
