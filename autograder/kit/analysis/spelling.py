"""Tells whether two names were meant to be the same."""

import difflib

ALIKE = 0.85  # a letter wrong in seven, or left out of four


def is_near_miss(first: str, second: str) -> bool:
    first, second = ("".join(filter(str.isalnum, name.casefold())) for name in (first, second))
    if sorted(first) == sorted(second) and sum(a != b for a, b in zip(first, second, strict=True)) <= 2:
        return True  # two letters have changed places
    return difflib.SequenceMatcher(None, first, second).ratio() >= ALIKE
