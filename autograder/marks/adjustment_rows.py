"""`adjustments.csv` as a file: its columns, and what each row's value means."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import timedelta
from decimal import Decimal
from pathlib import Path

from autograder.errors import UsageError
from autograder.marks.deadlines import Extension, read_extension, read_length
from autograder.marks.review import Kind
from autograder.spreadsheet import fold, read_number, read_table

COLUMNS = ("student", "assignment", "action", "value", "reason")
ACTIONS = ("waive", "extend", "attempt", "teammate", "points", "late")
EVERYONE = "*"
DEDUCTIONS = ("style", "zip", "loop", "late")


@dataclass(frozen=True)
class Adjustment:
    row: int  # as the spreadsheet numbers it
    student: str
    assignment: str  # "" for each that the student handed in
    action: str
    value: str
    reason: str

    @property
    def number(self) -> Decimal:
        """The value of a `points` or `attempt` row."""
        if (number := read_number(self.value)) is None:
            raise ValueError("is not a number such as 2 or -1.5")
        return number

    @property
    def extension(self) -> Extension:
        return read_extension(self.value)

    @property
    def lateness(self) -> timedelta:
        """How long after the rubric's due time the work came."""
        if (length := read_length(self.value)) is None:
            raise ValueError("is not a number of days, such as 2")
        return length

    @property
    def waiver(self) -> tuple[str, str]:
        """The kind of deduction, and its place if only one is meant."""
        match = re.fullmatch(rf"({'|'.join(DEDUCTIONS)})(?:[ :,]+(.*))?", fold(self.value).rstrip("."))
        if not match:
            raise ValueError(f"does not start with one of {', '.join(DEDUCTIONS)}")
        return match[1], match[2] or ""

    @property
    def is_for_everyone(self) -> bool:
        return self.student == EVERYONE

    def covers(self, assignment: str) -> bool:
        return fold(self.assignment) in ("", fold(assignment))

    def unused(self, why: str) -> str:
        return Kind.UNUSED.note(f"row {self.row} ({self.action} {self.value}) changed nothing: {why}.")


def ensure_template(path: Path) -> None:
    """Start the file with its titles. One that exists is never touched."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError), path.open("xb") as file:
        file.write(",".join(COLUMNS).encode() + b"\r\n")


def read_adjustments(path: Path) -> list[Adjustment]:
    """The rows as written, each checked by itself. A missing or empty file has none."""
    needed = [column for column in COLUMNS if column != "assignment"]
    adjustments = []
    for number, cells in read_table(path, needed, ["assignment"]) if path.exists() else ():
        row = Adjustment(number, **cells | {"action": fold(cells["action"])})
        if fault := _fault(row):
            raise UsageError(f"{path}, row {row.row}: {fault}.")
        adjustments.append(replace(row, assignment="") if row.assignment == EVERYONE else row)
    return adjustments


def _fault(row: Adjustment) -> str:
    if row.action not in ACTIONS:
        return f'the action "{row.action}" is not one of {", ".join(ACTIONS)}'
    if empty := [column for column in ("student", "value", "reason") if not getattr(row, column)]:
        return f"the {empty[0]} is empty"
    if EVERYONE in (row.student, row.value) and row.action in ("attempt", "teammate"):
        return f'{EVERYONE} stands for the whole class, and "{row.action}" is for one student'
    try:
        if row.action == "attempt" and (row.number < 1 or row.number % 1):
            raise ValueError("is not an attempt's number; the first is 1")
        meanings = {"points": "number", "extend": "extension", "waive": "waiver", "late": "lateness"}
        getattr(row, meanings.get(row.action, "value"))
    except ValueError as error:
        return f'the value "{row.value}" {error}'
    return ""
