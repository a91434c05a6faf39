"""Writes marks and comments into the sheet's cells, and says which need a second look."""

import re
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal

from autograder.errors import UsageError
from autograder.export.report import ExportReport, label
from autograder.export.rows import Matches
from autograder.export.written import WrittenCells, is_same_mark, scaled
from autograder.kit.files.text import listed
from autograder.lms.records import Column, Layout, Row
from autograder.model import Result
from autograder.notes import NoteKind
from autograder.reports.notices import CANVAS_POLICY
from autograder.reports.wording import adjusted, deducted, display_name, points, signed
from autograder.spreadsheet import Sheet, read_number

DOUBTS = (NoteKind.MARK, NoteKind.UNUSED, NoteKind.PASSED_OVER, NoteKind.RELEASE, NoteKind.RENAMED, NoteKind.ATTEMPT)

OUR_COMMENT = re.compile(r"Total [\d.]+/[\d.]+(: .*)?\. See your feedback page\.")


def fill(
    table: Sheet,
    layout: Layout,
    column: Column,
    results: list[Result],
    matches: Matches,
    written: WrittenCells,
    report: ExportReport,
) -> list[tuple[Row, Result]]:
    """Returns the rows that now hold their result's mark."""
    maximum = _maximum(layout, column, results, report)
    if layout.lms == "Canvas" and any(each.late and (each.slip_days or _is_charged(each)) for each in results):
        report.notes.append(CANVAS_POLICY)
    report.notes += [f"{_author(result)}: {doubt}" for result in results for doubt in _warnings(result)]
    outdated = defaultdict(list)  # often the whole class, so each cause is told once
    for result in results:
        for note in result.review:
            if note.kind == NoteKind.KEPT:
                outdated[note.text].append(display_name(result))
    report.outdated = [f"{listed(names)}: {text}" for text, names in outdated.items()]
    report.missing += [label(student.name, student.id) for student in matches.missing]
    report.unmatched += [f"{_author(result)}, {_outcome(result, maximum)}: {why}" for result, why in matches.unplaced]
    point = _decimal_point(table, layout)
    filled = []
    for student, result in matches.placed:
        mark = _mark_to_write(student, result, layout, maximum, written, report)
        if mark is None:
            continue
        table.put(student.position, column.position, points(mark).replace(".", point))
        filled.append((student, result))
        if layout.comments is not None and not _put_comment(table, student.position, layout.comments, result):
            report.notes.append(f"{label(student.name, student.id)}: the comment already in the sheet was kept.")
    report.filled = len(filled)
    for student in written.outdated():
        who = label(student.name, student.id)
        report.notes.append(
            f"{who}: the sheet still has our earlier {written.held(student)}, but no final mark stands."
        )
    return filled


def _maximum(layout: Layout, column: Column, results: list[Result], report: ExportReport) -> Decimal | None:
    """What the column's marks are out of."""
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
    return maximum


def _outcome(result: Result, maximum: Decimal | None) -> str:
    if result.status != "graded":
        return result.status
    scale = f"out of {points(maximum)}" if result.max else "points"
    return f"{points(scaled(result.total, result.max, maximum))} {scale}"


def _mark_to_write(
    student: Row, result: Result, layout: Layout, maximum: Decimal | None, written: WrittenCells, report: ExportReport
) -> Decimal | None:
    """None if the cell is to stay as it is. The report says why."""
    who = label(student.name, student.id)
    if result.total is None:
        report.unreadable.append(who)
        return None
    if result.status == "pending":
        report.pending.append(who)
        return None
    mark = scaled(result.total, result.max, maximum)
    if layout.lms == "Moodle" and maximum and mark > maximum:
        report.notes.append(f"{who}: {points(mark)} is capped at {points(maximum)}, the most Moodle takes.")
        mark = maximum
    old = written.held(student)
    if not written.claim(student, mark, result, maximum):
        why = ". We wrote that once, but not last: was it put back?" if written.was_ours(student) else ""
        report.left.append(f"{who}: the sheet has {old}, and the mark here is {points(mark)}{why}")
        return None
    if old and not is_same_mark(old, mark):
        report.notes.append(f"{who}: {points(mark)} replaces the sheet's {old}.")
    return mark


def _is_charged(result: Result) -> bool:
    return any(deduction.kind == "late" for deduction in result.deductions)


def _author(result: Result) -> str:
    return label(display_name(result), result.lms_id if result.name else "")


def _warnings(result: Result) -> Iterator[str]:
    yield from (note.text for note in result.review if note.kind in DOUBTS)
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
    cells = [table.cell(student.position, column.position) for column in layout.columns for student in layout.rows]
    numbers = [column.maximum or "" for column in layout.columns] + cells
    return next((match[1] for text in numbers if (match := re.fullmatch(r"\d+([.,])(?!\d{3}$)\d+", text))), ".")


def _comment(result: Result) -> str:
    """Only the rubric's names and numbers: an LMS shows this cell as HTML."""
    parts = [f"{name} {points(item.earned)}/{points(item.max)}" for name, item in result.items.items()]
    changes = {"deductions": -deducted(result), "adjustments": adjusted(result)}
    parts += [f"{name} {signed(amount)}" for name, amount in changes.items() if amount]
    details = re.sub(r"[^\w ,./+-]", "", ", ".join(parts))
    if parts:
        details = f": {details}"
    return f"Total {points(result.total)}/{points(result.max)}{details}. See your feedback page."
