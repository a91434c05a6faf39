# Name: Thuy Marchetti
# Course: COMP 101
# Assignment: Homework 7
# Email: thuy.marchetti@example.edu


def dealcard(deck):
    """Split the deck into its first card and the others."""
    if not isinstance(deck, list) or deck == []:
        raise ValueError("Nothing to deal.")
    for card in deck:
        if not isinstance(card, dict) or not all(k in card for k in ("suit", "value", "score")):
            raise ValueError("Found a non-card.")
    first = deck[0]
    others = deck[1:]
    return first, others
