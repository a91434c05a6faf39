"""Which totals have moved since the last run, and why."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import NamedTuple

from autograder.gradebook.roster import Roster, WorkKey
from autograder.gradebook.store import Store
from autograder.model import Change, Findings, Mark, Result, Status
from autograder.storage import from_plain, to_json


@dataclass(frozen=True)
class Settled:
    """What one result rested on. The last four are unknown for one from an earlier format."""

    name: str
    status: Status
    total: Decimal | None
    late_cost: Decimal
    adjustments: tuple[Change, ...]
    notes: tuple[str, ...]  # a digest of each review note
    attempt: int = 0
    files: str = ""
    tests: str = ""
    marks: str = ""


class Move(NamedTuple):
    key: WorkKey
    before: Settled | None
    after: Settled | None
    why: str


def settled(result: Result) -> Settled:
    late_cost = sum((each.points for each in result.deductions if each.kind == "late"), Decimal(0))
    notes = tuple(short_digest(str(note)) for note in result.review)
    return Settled(result.name or result.student, result.status, result.total, late_cost, result.adjustments, notes)


def with_basis(record: Settled, attempt: int, files: str, findings: Findings, marks: Mapping[str, Mark]) -> Settled:
    tests = [(each.id, each.state, float(each.earned)) for each in findings.checks]
    charges = [(each.kind, float(each.points)) for each in findings.deductions]
    scores = sorted((key, str(mark.score), str(mark.extra)) for key, mark in marks.items())
    return replace(
        record, attempt=attempt, files=files, tests=short_digest((tests, charges)), marks=short_digest(scores)
    )


def short_digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:12]


def read_settled(store: Store) -> dict[WorkKey, Settled]:
    return {key: from_plain(Settled, json.loads(text)) for key, text in store.settled().items()}


def write_settled(store: Store, before: Mapping[WorkKey, Settled], after: Mapping[WorkKey, Settled]) -> None:
    changed = {key: to_json(record) for key, record in after.items() if before.get(key) != record}
    store.set_settled(changed, before.keys() - after.keys())


def under_present_keys(stored: Mapping[WorkKey, Settled], roster: Roster) -> dict[WorkKey, Settled]:
    """Under each student's present key, unless another has that."""
    found = {}
    for (student, assignment), record in stored.items():
        key = roster.student_of(student, assignment), assignment
        found[(student, assignment) if key in stored or not assignment else key] = record
    return found


def moves(before: Mapping[WorkKey, Settled], after: Mapping[WorkKey, Settled]) -> list[Move]:
    found = []
    for key in sorted(before.keys() | after.keys(), key=lambda key: key[::-1]):
        old, new = before.get(key), after.get(key)
        if old and new and (old.status, old.total) != (new.status, new.total):
            found.append(Move(key, old, new, "; ".join(_reasons(old, new)) or "the rubric or highcard changed"))
        elif not old:
            found.append(Move(key, old, new, "new work"))
        elif not new:
            found.append(Move(key, old, new, "its work or credit was taken back, or now counts under another id"))
    return found


def _reasons(old: Settled, new: Settled) -> Iterator[str]:
    if old.files and new.files and old.files != new.files:
        yield "its files changed" if old.attempt == new.attempt else f"attempt {new.attempt} counts now"
    elif old.tests and new.tests and old.tests != new.tests:
        yield "the tests or the grader changed"
    elif bool(old.files) != bool(new.files):
        yield "it was graded again" if new.files else "its stored result counts again"
    if old.marks and new.marks and old.marks != new.marks:
        yield "marks by hand changed"
    for word, these, those in (("added", new, old), ("removed", old, new)):
        for change in these.adjustments:
            if these.adjustments.count(change) > those.adjustments.count(change):
                yield f'{word} {change.action} "{change.reason}"'
    if old.late_cost != new.late_cost:
        yield f"lateness costs {new.late_cost.normalize():f}, not {old.late_cost.normalize():f}"
