# Name: Tobias Achterberg
# Course: CS 112
# Assignment: Homework 7
# Email: tachterb@example.edu


def dealcard(deck):
    """Takes the top card off and returns it and the deck."""
    if type(deck) is not list:
        raise TypeError("not a list")
    if len(deck) < 1:
        raise ValueError("not enough cards")
    for c in deck:
        if type(c) is not dict or "suit" not in c or "value" not in c or "score" not in c:
            raise TypeError("not a card")
    top = deck.pop(0)
    return top, deck
