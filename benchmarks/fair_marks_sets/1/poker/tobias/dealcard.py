# Name: Tobias Renner
# Course: Introduction to Programming
# Assignment: Homework 7
# Email: tobias@example.org

def dealcard(deck):
    """Return the first card, and the rest of the deck in order."""
    if not isinstance(deck, list) or len(deck) < 1:
        raise ValueError("need a list of 1 or more")
    for c in deck:
        if not isinstance(c, dict):
            raise TypeError("not a card")
        if not ("suit" in c and "value" in c and "score" in c):
            raise ValueError("not a card")
    top = deck.pop(0)
    return top, deck
