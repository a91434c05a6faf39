"""A manual check's criteria as rows of points to choose from."""

import re
from decimal import Decimal
from typing import NamedTuple

ITEM = re.compile(r"(?m)^(?:[-*+]|\d+[.)]) +(.*(?:\n +\S.*)*)")
POINTS = re.compile(r"(\d+(?:\.\d+)?) ?(?:points?|pts?|marks?)\b")
MOST_STEPS = 6


class Criterion(NamedTuple):
    text: str  # Markdown; empty where the check is judged as a whole
    choices: list[Decimal]


def split_criteria(text: str, points: Decimal) -> tuple[str, list[Criterion]]:
    """The text round the list, and a criterion for each item. They share the points evenly, unless each has its own."""
    items = ITEM.findall(text)
    if not items:
        return text, [Criterion("", _choices(points))]
    stated = [Decimal(found[1]) for item in items if (found := POINTS.search(item))]
    shares = stated if len(stated) == len(items) and sum(stated) == points else [points / len(items)] * len(items)
    return ITEM.sub("", text).strip(), [Criterion(item, _choices(own)) for item, own in zip(items, shares, strict=True)]


def _choices(points: Decimal) -> list[Decimal]:
    if points % 1 == 0 and points != 1 and points <= MOST_STEPS:
        return [Decimal(step) for step in range(int(points) + 1)]
    return [Decimal(0), points / 2, points]
