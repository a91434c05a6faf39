# Name: Wenqi Halloran
# Course: CS 112
# Assignment: Homework 7
# Email: whalloran@example.edu


def dealcard(deck):
    """Split the deck into its top card and the others."""
    if not isinstance(deck, list) or not deck:
        raise ValueError("Expected a list that is not empty.")
    if not all(isinstance(c, dict) and {"suit", "value", "score"} <= set(c) for c in deck):
        raise TypeError("Expected only cards.")
    first, *others = deck
    return first, others
