"""Finds words and numbers on a screen that a student has worded in their own way."""

import math
import re
from collections.abc import Iterable

Fact = str | float
NUMBER = re.compile(r"(?:(?<![^\s(=\[])-)?\d+(?:\.\d+)?")  # a dash is a sign only where a number may start
THOUSANDS = re.compile(r"-?\d{1,3}(?:,\d{3})+(?:\.\d+)?(?!\d)")


def first_missing(screen: str, facts: Iterable[Fact], in_order: bool) -> Fact | None:
    """A text may be part of a longer word, as in a plural."""
    screen, start = _plain(screen), -1
    for fact in facts:
        places = [place for place in _places(screen, fact, whole=False) if place > start]
        if not places:
            return fact
        if in_order:
            start = min(places)
    return None


def first_found(screen: str, facts: Iterable[Fact]) -> Fact | None:
    """A text counts only as whole words."""
    return next((fact for fact in facts if _places(_plain(screen), fact, whole=True)), None)


def _places(screen: str, fact: Fact, whole: bool) -> list[int]:
    if isinstance(fact, str):
        text = re.escape(_plain(fact))
        return [found.start() for found in re.finditer(rf"(?<!\w){text}(?!\w)" if whole else text, screen)]
    numbers = (*NUMBER.finditer(screen), *THOUSANDS.finditer(screen))
    return [found.start() for found in numbers if math.isclose(float(found[0].replace(",", "")), fact)]


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())
