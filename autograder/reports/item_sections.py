"""Lays out each item's checks for the student, so that a cause is told once."""

from collections.abc import Container, Sequence
from decimal import Decimal
from typing import NamedTuple

from autograder.model import CheckResult, Result
from autograder.reports.causes import MOST_SHOWN, Cause


class Told(NamedTuple):
    check: CheckResult
    cause: Cause
    start: int  # the cause's number under "Start here", or 0
    elsewhere: bool  # its explanation stands there, or under an earlier item
    others: list[CheckResult]  # the item's other checks that fail for this cause


class ItemSection(NamedTuple):
    name: str
    told: list[Told]
    passed: list[CheckResult]
    open: Decimal


def item_sections(result: Result, causes: Sequence[Cause], manual: Container[str]) -> list[ItemSection]:
    numbered = {check.id: (number, cause) for number, cause in enumerate(causes, 1) for check in cause.checks}
    sections = []
    for name in result.items:
        checks = [check for check in result.checks if check.item == name]
        shown = [check for check in checks if check.state != "passed" or check.comment or check.id in manual]
        waiting = sum((check.max for check in checks if check.is_open), Decimal(0))
        passed = [check for check in checks if check not in shown]
        sections.append(ItemSection(name, _told(shown, numbered, manual), passed, waiting))
    return sections


def _told(checks: list[CheckResult], causes: dict[str, tuple[int, Cause]], manual: Container[str]) -> list[Told]:
    told: list[Told] = []
    first_of_cause: dict[int, Told] = {}
    for check in checks:
        number, cause = causes.get(check.id, (0, Cause()))
        start = number if number <= MOST_SHOWN else 0
        has_own_words = check.comment or (check.id in manual and not check.symptom)  # a marker's always show
        is_same_cause = number and (cause.is_known or check.lines == cause.checks[0].lines)
        if has_own_words or not is_same_cause:
            told.append(Told(check, cause, start, elsewhere=False, others=[]))
        elif number in first_of_cause:
            first_of_cause[number].others.append(check)
        else:
            elsewhere = bool(start) or cause.checks[0].item != check.item
            first_of_cause[number] = Told(check, cause, start, elsewhere, others=[])
            told.append(first_of_cause[number])
    return told
