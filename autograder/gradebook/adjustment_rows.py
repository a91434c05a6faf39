"""`adjustments.csv` as a file: its columns, and what each row's value means."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import timedelta
from decimal import Decimal
from pathlib import Path

from autograder.errors import UsageError
from autograder.gradebook.deadlines import Extension, read_extension, read_length
from autograder.gradebook.folder import ADJUSTMENTS, sheets_named
from autograder.gradebook.own_sheets import read_own_sheet
from autograder.notes import Note, NoteKind
from autograder.spreadsheet import fold, read_number

COLUMNS = ("student", "assignment", "action", "value", "reason")
ACTIONS = ("waive", "extend", "attempt", "teammate", "points", "late")
EVERYONE = "*"
DEDUCTIONS = ("style", "zip", "loop", "late")


@dataclass(frozen=True)
class Adjustment:
    row: int  # as the spreadsheet numbers it; 0 for what the roster or the LMS grants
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

    def unused(self, why: str) -> Note:
        return Note(NoteKind.UNUSED, f"row {self.row} ({self.action} {self.value}) changed nothing: {why}.")


def ensure_template(out: Path) -> None:
    """Start the file with its titles. One that exists, in any form, is never touched."""
    if not sheets_named(out, ADJUSTMENTS):
        with suppress(FileExistsError), (out / f"{ADJUSTMENTS}.csv").open("xb") as file:
            file.write(",".join(COLUMNS).encode() + b"\r\n")


def read_adjustments(out: Path, had_rows: bool = False) -> tuple[Path, list[Adjustment]]:
    """The file, and its rows as written."""
    needed = [column for column in COLUMNS if column != "assignment"]
    path, table = read_own_sheet(out, ADJUSTMENTS, needed, ["assignment"], had_rows)
    adjustments = []
    for number, cells in table:
        row = Adjustment(number, **cells | {"action": fold(cells["action"])})
        if fault := _fault(row):
            raise UsageError(f"{path}, row {row.row}: {fault}.")
        adjustments.append(replace(row, assignment="") if row.assignment == EVERYONE else row)
    return path, adjustments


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
