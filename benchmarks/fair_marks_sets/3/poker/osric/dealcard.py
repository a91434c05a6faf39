# Name: Osric Vantongeren
# Course: Intro to Programming
# Assignment: Homework 7
# Email: ovantongeren@example.edu


def dealcard(deck):
    """Takes the top card off and gives it back with the deck."""
    if type(deck) is not list:
        raise TypeError("not a list")
    if len(deck) < 1:
        raise ValueError("deck is empty")
    for c in deck:
        if type(c) is not dict or "suite" not in c or "value" not in c or "score" not in c:
            raise TypeError("not a card")
    top = deck.pop(0)
    return top, deck
