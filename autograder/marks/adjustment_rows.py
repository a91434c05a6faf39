"""`adjustments.csv` as a file: its columns, and what each row's value means."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from pathlib import Path

from autograder.errors import UsageError
from autograder.marks.deadlines import Extension, read_extension
from autograder.marks.review import Kind
from autograder.spreadsheet import Rows, fold, read_number, read_sheet

COLUMNS = ("student", "assignment", "action", "value", "reason")
ACTIONS = ("waive", "extend", "attempt", "teammate", "points")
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
    def waiver(self) -> tuple[str, str]:
        """The kind of deduction, and its place if only one is meant."""
        match = re.fullmatch(rf"({'|'.join(DEDUCTIONS)})(?:[ :,]+(.*))?", fold(self.value).rstrip("."))
        if not match:
            raise ValueError(f"does not start with one of {', '.join(DEDUCTIONS)}")
        return match[1], match[2] or ""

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
    if not path.exists() or (path.is_file() and not path.read_bytes().strip(b"\xef\xbb\xbf\xff\xfe\0\r\n\t ,;")):
        return []
    sheet = read_sheet(path, _find_header, f"They should be {', '.join(COLUMNS)}.")
    titles = [fold(title) for title in sheet.rows[sheet.header]]
    if twice := [column for column in COLUMNS if titles.count(column) > 1]:
        raise UsageError(f'{path}: two columns are titled "{twice[0]}".')
    width = max(index for index, title in enumerate(titles, 1) if title)
    adjustments = []
    for index, cells in enumerate(sheet.rows[sheet.header + 1 :], sheet.header + 1):
        values = [sheet.cell(index, titles.index(column)) if column in titles else "" for column in COLUMNS]
        if not any(values) or tuple(map(fold, cells)) == tuple(titles):
            continue
        row = Adjustment(index + 1, *values)
        row = replace(row, action=fold(row.action))
        if fault := _fault(row, overflows=any(cells[width:])):
            raise UsageError(f"{path}, row {row.row}: {fault}.")
        adjustments.append(row)
    return adjustments


def _find_header(rows: Rows) -> int | None:
    needed = set(COLUMNS) - {"assignment"}
    return next((index for index, cells in enumerate(rows) if needed <= set(map(fold, cells))), None)


def _fault(row: Adjustment, overflows: bool) -> str:
    if overflows:
        return "it has more cells than there are titles; put quotation marks round text that holds a comma"
    if row.action not in ACTIONS:
        return f'the action "{row.action}" is not one of {", ".join(ACTIONS)}'
    if empty := [column for column in ("student", "value", "reason") if not getattr(row, column)]:
        return f"the {empty[0]} is empty"
    try:
        if row.action == "attempt" and (row.number < 1 or row.number % 1):
            raise ValueError("is not an attempt's number; the first is 1")
        getattr(row, {"points": "number", "extend": "extension", "waive": "waiver"}.get(row.action, "value"))
    except ValueError as error:
        return f'the value "{row.value}" {error}'
    return ""
