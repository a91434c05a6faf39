# Name: Thuy Marchetti
# Course: COMP 101
# Assignment: Homework 7
# Email: thuy.marchetti@example.edu

import random


def shuffledeck(deck):
    """Pull cards out at random to make a new list."""
    if not isinstance(deck, list) or len(deck) < 52:
        raise ValueError("Give a full deck.")
    for card in deck:
        if not isinstance(card, dict) or not all(k in card for k in ("suit", "value", "score")):
            raise ValueError("Found a non-card.")
    left = deck[:]
    mixed = []
    while left:
        mixed.append(left.pop(random.randrange(len(left))))
    return mixed
