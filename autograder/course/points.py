"""Shares an item's points among its checks, in proportion to the points of their cells."""

import dataclasses
import re
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

from autograder.course.notebooks import SourceCell
from autograder.course.policy_text import plain_number
from autograder.course.settings import refuse
from autograder.model import Check, Item

PLACES = 6  # as many as a mark is kept to


def with_checks(rubric: Path, item: Item, checks: list[Check], cells: list[SourceCell]) -> Item:
    """`cells` are those of the item's notebook."""
    weights, key = [check.points for check in checks], f"items.{item.name}.points"
    if (total := sum(weights, Decimal(0))) == item.points:
        return dataclasses.replace(item, checks=tuple(checks))
    if not total:
        refuse(rubric, key, f"is {item.points}, but its cells in {item.notebook}.ipynb add up to 0")
    if item.points != round(item.points, PLACES):
        refuse(rubric, key, f"may have at most {PLACES} decimal places")
    stated = f"{plain_number(total)} points"
    for cell in cells:
        if cell.kind == "markdown" and re.search(rf"(?m)^#.*(?<![\d.]){re.escape(stated)}", cell.source):
            advice = f"Write {{{{points.{item.name}}}}} there in place of the number"
            refuse(rubric, key, f"is {item.points}, but a heading in {cell.where} says {stated}. {advice}")
    shares = _shares(item.points, weights)
    scaled = (dataclasses.replace(check, points=share) for check, share in zip(checks, shares, strict=True))
    return dataclasses.replace(item, checks=tuple(scaled))


def _shares(points: Decimal, weights: list[Decimal]) -> list[Decimal]:
    """Each is rounded down, and what is left goes to those that lost most, so that they add up exactly."""
    units = int(points.scaleb(PLACES))
    exact = [units * Fraction(weight) / Fraction(sum(weights)) for weight in weights]
    shares = [int(share) for share in exact]
    for place in sorted(range(len(exact)), key=lambda n: shares[n] - exact[n])[: units - sum(shares)]:
        shares[place] += 1
    return [Decimal(plain_number(Decimal(share).scaleb(-PLACES))) for share in shares]
