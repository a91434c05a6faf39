"""How late a piece of work was, what that costs, and the slip days that pay for it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from autograder.gradebook.adjustment_rows import Adjustment
from autograder.gradebook.deadlines import days_begun, days_late, deadline, in_course_zone, in_due_order
from autograder.model import Assignment, Deduction, Result, SlipDays, Submission
from autograder.notes import Note, NoteKind

TIME = "%Y-%m-%d %H:%M:%S %Z"


class Lateness(NamedTuple):
    days: int
    reason: str


class Claim(NamedTuple):
    """One piece of work's call on slip days."""

    student: str
    assignment: Assignment
    people: tuple[str, ...]  # whose days pay: several, for a team
    days: int


def lateness(assignment: Assignment, time: datetime | None, rows: Sequence[Adjustment]) -> Lateness | None:
    """None if it cannot be told. The last `late` row takes the place of the time, and extensions count either way."""
    due = deadline(assignment, [row.extension for row in rows if row.action == "extend"])
    if due is None or assignment.due is None:
        return None
    if given := [row.lateness for row in rows if row.action == "late"]:
        extended = due - in_course_zone(assignment.due, assignment)  # by the clock's face, as an extension is added
        return Lateness(days_begun(given[-1] - extended), f"due {due:{TIME}}")
    if time is None:
        return None
    time = in_course_zone(time, assignment)
    return Lateness(days_late(time, due), f"due {due:{TIME}}, handed in {time:{TIME}}")


def with_lateness(result: Result, assignment: Assignment, rows: Sequence[Adjustment]) -> Result:
    if (late := lateness(assignment, result.time, rows)) is None:
        missing = "it gives no time" if result.time is None else "the assignment has no due time"
        note = Note(NoteKind.LATE, f"the LMS marks it late, but {missing}. Nothing was deducted.")
        return result.noted(note) if result.late else result
    result, free = replace(result, late=late.days > 0), result.slip_days.used if result.slip_days else 0
    if not (points := (late.days - free) * assignment.deductions.late_per_day):
        return result
    reason = f"{late.days} day{'s' * (late.days > 1)} late: {late.reason}."
    reason += f" Slip days cover {free}, which leaves {late.days - free}." * bool(free)
    return replace(result, deductions=(*result.deductions, Deduction("late", points, "the hand-in", reason)))


def days_charged(assignment: Assignment, submission: Submission, rows: Sequence[Adjustment]) -> int:
    """The late days that would cost points. No slip day is spent on any other."""
    waived = any(row.action == "waive" and row.waiver in (("late", ""), ("late", "the hand-in")) for row in rows)
    if waived or not (submission.files and assignment.deductions.late_per_day):
        return 0
    late = lateness(assignment, submission.time, rows)
    return late.days if late else 0


def spend_slip_days(claims: Iterable[Claim]) -> dict[tuple[str, str], SlipDays]:
    """By student and assignment. They go to what was due first, whatever the order of grading."""
    claims = list(claims)
    assignments = in_due_order({claim.assignment.name: claim.assignment for claim in claims}.values())
    place = {assignment.name: number for number, assignment in enumerate(assignments)}
    spent: dict[str, dict[str, int]] = defaultdict(dict)  # by person, then by assignment: two hand-ins pay once
    found = {}
    for student, assignment, people, days in sorted(claims, key=lambda claim: place[claim.assignment.name]):
        name = assignment.name
        left = assignment.slip_days - max(sum(spent[each].values()) - spent[each].get(name, 0) for each in people)
        used = min(days, left)
        for person in people:
            spent[person][name] = max(used, spent[person].get(name, 0))
        found[student, assignment.name] = SlipDays(used, left - used, assignment.slip_days)
    return found
