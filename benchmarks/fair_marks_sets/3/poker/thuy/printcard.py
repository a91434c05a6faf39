# Name: Thuy Marchetti
# Course: COMP 101
# Assignment: Homework 7
# Email: thuy.marchetti@example.edu


def printcard(card):
    """Display a card in words."""
    if not isinstance(card, dict) or not all(k in card for k in ("suit", "value", "score")):
        raise ValueError("Give one card.")
    print(card["value"], "of", card["suit"])
