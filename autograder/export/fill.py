"""Writes marks and comments into the sheet's cells, and says which need a second look."""

import re
from collections.abc import Iterator
from decimal import ROUND_HALF_UP, Decimal

from autograder.errors import UsageError
from autograder.export.report import ExportReport, label
from autograder.export.rows import Matches
from autograder.intake.attempts import UNDECIDED
from autograder.intake.sheets import Column, Layout
from autograder.marks.review import Kind, split_note
from autograder.model import Result
from autograder.reports.notices import CANVAS_POLICY
from autograder.reports.wording import adjusted, deducted, display_name, points, signed
from autograder.spreadsheet import Sheet, read_number

OUR_COMMENT = re.compile(r"Total [\d.]+/[\d.]+(: .*)?\. See your feedback page\.")


def fill(
    table: Sheet, layout: Layout, column: Column, results: list[Result], matches: Matches, report: ExportReport
) -> None:
    ours = max(result.max for result in results)
    maximum = ours if column.maximum is None else read_number(column.maximum)
    if ours and not maximum:
        raise UsageError(
            f'In the sheet, "{column.title}" is not marked out of one number of points. '
            f"Set its points in {layout.lms}, then export the sheet again."
        )
    if column.maximum is None:
        report.notes.append(f"The sheet gives no maximum, so the marks are out of {points(ours)}.")
    elif maximum != ours:
        report.notes.append(f"The column is out of {points(maximum)}, so marks out of {points(ours)} were scaled.")
    if layout.lms == "Canvas" and any(each.late and (each.slip_days or _is_charged(each)) for each in results):
        report.notes.append(CANVAS_POLICY)
    point = _decimal_point(table, layout)
    report.notes += [f"{_author(result)}: {doubt}" for result in results for doubt in _warnings(result)]
    report.missing += [label(student.label, student.id) for student in matches.missing]
    for result, why in matches.unplaced:
        scale = f"out of {points(maximum)}" if result.max else "points"
        outcome = f"{points(_scaled(result, maximum))} {scale}" if result.status == "graded" else result.status
        report.unmatched.append(f"{_author(result)}, {outcome}: {why}")
    for student, result in matches.placed:
        who = label(student.label, student.id)
        if result.total is None or result.status == "pending":
            (report.unreadable if result.total is None else report.pending).append(who)
            continue
        mark = _scaled(result, maximum)
        if layout.lms == "Moodle" and maximum and mark > maximum:
            report.notes.append(f"{who}: {points(mark)} is capped at {points(maximum)}, the most Moodle takes.")
            mark = maximum
        old = table.cell(student.row, column.position)
        if read_number(old) not in (None, mark) or old.upper() == "EX":  # Canvas's "excused"
            report.notes.append(f"{who}: {points(mark)} replaces the sheet's {old}.")
        table.put(student.row, column.position, points(mark).replace(".", point))
        report.filled += 1
        if layout.comments is not None and not _put_comment(table, student.row, layout.comments, result):
            report.notes.append(f"{who}: the comment already in the sheet was kept.")


def _is_charged(result: Result) -> bool:
    return any(deduction.kind == "late" for deduction in result.deductions)


def _author(result: Result) -> str:
    return label(display_name(result), result.lms_id if result.name else "")


def _scaled(result: Result, maximum: Decimal | None) -> Decimal:
    total = result.total or Decimal(0)
    if maximum and result.max and maximum != result.max:
        return (total * maximum / result.max).quantize(Decimal("0.01"), ROUND_HALF_UP)
    return total


def _warnings(result: Result) -> Iterator[str]:
    for kind, text in map(split_note, result.review):
        if kind in (Kind.MARK, Kind.UNUSED, Kind.KEPT, Kind.RENAMED) or UNDECIDED in text:
            yield text
    if result.total is not None and result.total > result.max:
        yield f"the total, {points(result.total)}/{points(result.max)}, is above the maximum."
    if result.lms == "Moodle" and not result.lms_id:
        yield "Moodle puts everyone who is in no group, or in several, in this one. They all get its mark."


def _put_comment(table: Sheet, row: int, column: int, result: Result) -> bool:
    old = re.sub(r"</?p>", "", table.cell(row, column))
    if old and not OUR_COMMENT.fullmatch(old):
        return False
    table.put(row, column, _comment(result))
    return True


def _decimal_point(table: Sheet, layout: Layout) -> str:
    """As the sheet's own numbers have it."""
    cells = [table.cell(student.row, column.position) for column in layout.columns for student in layout.students]
    numbers = [column.maximum or "" for column in layout.columns] + cells
    return next((match[1] for text in numbers if (match := re.fullmatch(r"\d+([.,])(?!\d{3}$)\d+", text))), ".")


def _comment(result: Result) -> str:
    """Only the rubric's names and numbers: an LMS shows this cell as HTML."""
    parts = [f"{name} {points(item.earned)}/{points(item.max)}" for name, item in result.items.items()]
    changes = {"deductions": -deducted(result), "adjustments": adjusted(result)}
    parts += [f"{name} {signed(amount)}" for name, amount in changes.items() if amount]
    details = re.sub(r"[^\w ,./+-]", "", ", ".join(parts))
    return f"Total {points(result.total)}/{points(result.max)}{': ' * bool(parts)}{details}. See your feedback page."
