# Name: Wenqi Halloran
# Course: CS 112
# Assignment: Homework 7
# Email: whalloran@example.edu


def printcard(card):
    """Display a card in words."""
    if not isinstance(card, dict):
        raise TypeError("Expected a dictionary.")
    for key in ("suit", "value", "score"):
        if key not in card:
            raise ValueError("The card has no " + key)
    print(card["value"], "of", card["suit"])
