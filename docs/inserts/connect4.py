"""Connect 4's pictures."""

from assignments.connect4.highcard_connect4 import board_after, picture
from autograder.handbook.markup import figure


def board(caption: str, moves: str, *ringed: str) -> str:
    """Each of `ringed` is two digits: a row and a column."""
    ring = [(int(place[0]), int(place[1])) for place in ringed]
    return figure(picture(board_after(moves), ring), caption)
