"""How a person is to mark a check: its criteria, each with the points to choose from."""

import re
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from autograder.gradebook.answers import ReleasedCell, released_cells
from autograder.model import Assignment, CriterionScore
from autograder.spreadsheet import read_number

ITEM = re.compile(r"(?m)^(?:[-*+]|\d+[.)]) +(.*(?:\n +\S.*)*)")
BY_A_PERSON = re.compile(r"(?m)^.*by a person.*\n(?:\n*(?:[-*] |\d+\. |  ).*\n?)+")
POINTS = re.compile(r"(\d+(?:\.\d+)?) ?(?:points?|pts?|marks?)\b")
MOST_STEPS = 6
ROUNDING = Decimal("0.01")  # of a score that the page has added up


class Criterion(NamedTuple):
    text: str  # Markdown
    points: Decimal


class Criteria(NamedTuple):
    stated: str = ""  # the Markdown in which students were told
    lead: str = ""  # the text round the list
    rows: tuple[Criterion, ...] = ()  # none if the check is judged as a whole

    def scored(self, chosen: Sequence[str], score: Decimal | None) -> tuple[CriterionScore, ...]:
        """As the student sees them. None unless they still add up to the score."""
        points = [number for number in map(read_number, chosen) if number is not None]
        if score is None or not points or len(points) != len(self.rows) or abs(sum(points) - score) > ROUNDING:
            return ()
        scores = []
        for number, (row, earned) in enumerate(zip(self.rows, points, strict=True), 1):
            text = row.text if row.text in self.stated else f"Criterion {number}"  # a mark scheme stays secret
            scores.append(CriterionScore(text, round(earned, 2), round(row.points, 2)))
        return tuple(scores)


@lru_cache(maxsize=16)
def criteria_of(assignment: Assignment) -> dict[str, Criteria]:
    """By check id. A test has none."""
    found = dict.fromkeys((check.id for check in assignment.checks), Criteria())
    manual = {check.id: check.points for check in assignment.checks if check.manual}
    for slots in released_cells(assignment).values() if manual else ():
        for above, slot in zip([None, *slots], slots, strict=False):
            if slot.cell.id not in manual:
                continue
            stated = slot.text if slot.cell.task else _stated_in(above)
            for_marker = re.sub(r"(?m)^.*MARK SCHEME.*$", "", slot.cell.source) if slot.cell.task else stated
            found[slot.cell.id] = Criteria(stated, *split_criteria(for_marker, manual[slot.cell.id]))
    return found


def _stated_in(above: ReleasedCell | None) -> str:
    """The text cell above the answer. Where a paragraph says "by a person" and a list follows, only those."""
    if above is None or above.cell.kind != "markdown" or above.item:
        return ""
    text = without_hints(above.text)
    listed = BY_A_PERSON.search(text)
    return (listed[0] if listed else text).strip()


def without_hints(markdown: str) -> str:
    return re.sub(r"(?s)<details>.*?</details>", "", markdown)


def split_criteria(text: str, points: Decimal) -> tuple[str, tuple[Criterion, ...]]:
    """The text round the list, and a criterion for each item. They share the points evenly, unless each has its own."""
    items = ITEM.findall(text)
    if not items:
        return text, ()
    stated = [Decimal(found[1]) for item in items if (found := POINTS.search(item))]
    shares = stated if len(stated) == len(items) and sum(stated) == points else [points / len(items)] * len(items)
    return ITEM.sub("", text).strip(), tuple(map(Criterion, items, shares))


def choices(points: Decimal) -> list[Decimal]:
    if points % 1 == 0 and points != 1 and points <= MOST_STEPS:
        return [Decimal(step) for step in range(int(points) + 1)]
    return [Decimal(0), points / 2, points]
