"""One mistake costs once: the other ways in which a failed check is tried."""

import dataclasses
from collections.abc import Iterable
from typing import NamedTuple

from autograder.kit.execute.facts import StaticFacts
from autograder.kit.testing.session import Variant
from autograder.model import Assignment, CheckResult, Item


class Try(NamedTuple):
    variant: Variant
    explains: bool = False  # if every try fails, this is the failure to show


def tries(assignment: Assignment, item: Item, failed_items: set[str], facts: StaticFacts) -> list[Try]:
    used = {other.name: _stand_ins(other, item) for other in assignment.items if other.name in item.uses}
    broken = [names for other, names in used.items() if other in failed_items and names]
    every, faulty = _joined(used.values()), _joined(broken)
    found = [Try(Variant())]
    if faulty:  # the student's sound functions stay, since the program may count on their habits
        found += [Try(Variant(faulty), explains=True), Try(Variant(faulty, "in place"))]
    if len(broken) > 1:  # or on the habits of one that is faulty
        found += [Try(Variant(names)) for names in _each_alone_and_all_but_each(broken)]
    if every != faulty:
        # With every item sound, a reference that copies a list could only hide a mistake of this item's own.
        found.append(Try(Variant(every, "" if faulty else "own")))
    if item.kind == "game" and facts.has_main and facts.has_trials:
        found += [Try(attempt.variant._replace(main_only=True)) for attempt in found[:2]]
    return found


def _stand_ins(used: Item, item: Item) -> tuple[str, ...]:
    """What of the used item's the reference may replace. That is never something that `item` itself is to write."""
    if used.kind == "script":
        return (used.name,)  # for the variables that it sets
    with_methods = {name.partition(".")[0] for name in used.methods}
    whole = (name for name in used.functions if name not in (*with_methods, *item.functions))
    return (*whole, *(name for name in used.methods if name not in item.methods))


def _joined(groups: Iterable[tuple[str, ...]]) -> tuple[str, ...]:
    return tuple(name for names in groups for name in names)


def _each_alone_and_all_but_each(alone: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
    all_but = [tuple(name for name in _joined(alone) if name not in kept) for kept in alone]
    return list(dict.fromkeys(alone + all_but))


def note_for(result: CheckResult, variant: Variant) -> CheckResult:
    names = ", ".join(variant.fallback)
    notes = []
    if names and result.state == "passed":
        notes.append(f"Some tests passed only with our {names} in place of yours. That costs you nothing more.")
    elif names:
        notes.append(f"This was tried with our {names} in place of yours, and it still fails.")
    if variant.main_only:
        notes.append("We called main() ourselves, and left out the trial code around it.")
    return dataclasses.replace(result, note=" ".join(notes))
