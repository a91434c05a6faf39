"""Fills a copy of the instructor's LMS sheet, and packs the feedback pages."""

import io
import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from autograder.errors import UsageError
from autograder.grading.model import Result
from autograder.reports.lms import Column, Layout, Student, read_lms_sheet
from autograder.reports.results import read_results
from autograder.reports.terminal import say
from autograder.reports.wording import adjusted, count, deducted, points, signed
from autograder.spreadsheet import Sheet, fold, read_number
from autograder.storage import write_atomically

if TYPE_CHECKING:
    from rich.console import Console

OUR_COMMENT = re.compile(r"Total [\d.]+/[\d.]+(: .*)?\. See your feedback page\.")
SAFE_NAME = re.compile(r"(?!(?i:con|prn|aux|nul|com\d|lpt\d)\.)\w[\w.@+ -]{0,99}")  # Windows keeps those for devices


@dataclass
class ExportReport:
    lms: str
    column: str
    sheet: Path  # the filled copy
    feedback: Path  # the ZIP of pages
    filled: int = 0
    pages: int = 0
    unmatched: list[str] = field(default_factory=list)  # graded, but with no one row in the sheet
    missing: list[str] = field(default_factory=list)  # in the sheet, but with no result
    pending: list[str] = field(default_factory=list)
    unreadable: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # marks that were scaled, capped or replaced


def export(
    sheet: Path, grades: Path, out: Path | None = None, assignment: str | None = None, column: str | None = None
) -> ExportReport:
    """`grades` is the output folder of `autograde`, or its results.json. The copy goes there, or to `out`."""
    source = grades if grades.is_file() else grades / "results.json"
    results = _of_one_assignment(read_results(source), assignment)
    table, layout = read_lms_sheet(sheet)
    chosen = _choose_column(sheet, layout.columns, column, results[0].assignment)
    if out is None or out.is_dir():
        out = (out or source.parent) / f"{sheet.stem}-filled{sheet.suffix}"
    report = ExportReport(layout.lms, chosen.title, out, out.with_name(f"{out.stem}-feedback.zip"))
    _protect([sheet, source, *(source.with_name(name) for name in ("adjustments.csv", "grades.csv"))], report)
    matched = _match(results, layout.students, report)
    if not matched:
        example = f'"{results[0].lms_id or results[0].student}"'
        raise UsageError(f"No row of {sheet} matches a graded student such as {example}. Is it this class's sheet?")
    _fill(table, layout, chosen, matched, report)
    pages = _pack(source.parent, results, {result.student: student.id for student, result in matched}, report)
    try:
        write_atomically(report.feedback, pages)
        write_atomically(report.sheet, table.to_bytes())
    except OSError as error:
        raise UsageError(f"Cannot write {error.filename}: {error.strerror}.") from None
    return report


def print_export(console: "Console", report: ExportReport) -> None:
    say(console, f'Filled {count(report.filled, "mark")} into the {report.lms} column "{report.column}".', "bold")
    lists = {
        "Unmatched (graded, but not placed in the sheet)": report.unmatched,
        "Missing (in the sheet, but no work was graded; left as it was)": report.missing,
        "Pending (marks are still to be given; left as it was)": report.pending,
        "Unreadable (left as it was)": report.unreadable,
        "Check before you upload": report.notes,
    }
    for title, lines in lists.items():
        if lines:
            say(console, f"{title}: {len(lines):,}", "yellow")
        for line in lines:
            say(console, line, indent=2)
    say(console, f"Sheet to upload: {report.sheet}")
    say(console, f"{count(report.pages, 'feedback page')}: {report.feedback}")


def _of_one_assignment(results: list[Result], wanted: str | None) -> list[Result]:
    """Work of no known assignment comes along, so that its author is listed as unreadable, not as missing."""
    names = sorted({result.assignment for result in results} - {""})
    found = [name for name in names if wanted is None or fold(name) == fold(wanted)]
    if not names:
        raise UsageError("The results hold no graded work to export.")
    if len(found) != 1:
        raise UsageError(f"The results are for {', '.join(names)}. Name one of those with --assignment.")
    own = [result for result in results if result.assignment == found[0]]
    students = {result.student for result in own}
    return own + [result for result in results if not result.assignment and result.student not in students]


def _choose_column(path: Path, columns: list[Column], wanted: str | None, assignment: str) -> Column:
    name = fold(assignment if wanted is None else wanted)
    found = [column for column in columns if name in map(fold, (column.title, *column.names))]
    if wanted is None and len(columns) == 1:
        found = columns
    if len(found) == 1:
        return found[0]
    cause = "several grade columns" if found or wanted is None else f'no grade column "{wanted}"'
    titles = ", ".join(f'"{column.title}"' for column in found or columns)
    raise UsageError(f"{path} has {cause}. Choose one with --column, by its name or its number: {titles}.")


def _protect(inputs: Sequence[Path], report: ExportReport) -> None:
    for target in (report.sheet, report.feedback):
        for path in inputs:
            if target.exists() and path.exists() and target.samefile(path):
                raise UsageError(f"The export would overwrite {path}. Give --out another name.")


def _match(results: list[Result], students: list[Student], report: ExportReport) -> list[tuple[Student, Result]]:
    """Only one to one: a mark in the wrong row is worse than an empty cell."""
    by_id, by_login = defaultdict(set), defaultdict(set)
    for student in students:
        by_id[fold(student.id)].add(student)
        for login in map(fold, (student.id, *student.logins)):
            by_login[login].add(student)
            by_login[login.partition("@")[0]].add(student)

    def rows_of(result: Result) -> set[Student]:
        if result.lms_id and (rows := by_id[fold(result.lms_id)]):
            return rows
        # Where the LMS gave a number, `student` is made from a name, which could be someone else's login.
        return by_login[fold(result.student)] if result.lms_id in ("", result.student) else set()

    found = list(map(rows_of, results))
    claims = Counter(student for rows in found for student in rows)
    matched = []
    for result, rows in zip(results, found, strict=True):
        if len(rows) == 1 and claims[min(rows)] == 1:
            matched.append((min(rows), result))
            continue
        numbers = " and ".join(str(student.row + 1) for student in sorted(rows))
        why = f"rows {numbers} both match" if len(rows) > 1 else f"other work also matches row {numbers}"
        mark = result.status if result.status != "graded" else f"{points(result.total)} points"
        who = _label(result.name, result.lms_id or result.student)
        report.unmatched.append(f"{who}, {mark}: {why}" if rows else f"{who}, {mark}")
    report.missing += [_label(each.label, each.id) for each in students if each not in claims and each.id]
    return matched


def _label(name: str, key: str) -> str:
    return f"{name} ({key})" if name and name != key else key


def _fill(
    table: Sheet, layout: Layout, column: Column, matched: list[tuple[Student, Result]], report: ExportReport
) -> None:
    ours = max(result.max for _, result in matched)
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
    point = _decimal_point(table, layout)
    for student, result in matched:
        who = _label(student.label, student.id)
        if result.total is None or result.status == "pending":
            (report.unreadable if result.total is None else report.pending).append(who)
            continue
        mark = result.total
        if maximum and result.max and maximum != result.max:
            mark = (mark * maximum / result.max).quantize(Decimal("0.01"), ROUND_HALF_UP)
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


def _pack(folder: Path, results: list[Result], ids: dict[str, str], report: ExportReport) -> bytes:
    archive, taken = io.BytesIO(), set()
    with zipfile.ZipFile(archive, "w") as pages:
        for result in results:
            page = folder / "feedback" / PurePosixPath(result.feedback).name
            key = ids.get(result.student) or result.lms_id or result.student
            name = f"{key}.html"
            if not SAFE_NAME.fullmatch(name) or fold(name) in taken:
                name = page.name
            try:
                pages.writestr(zipfile.ZipInfo(name), page.read_bytes(), zipfile.ZIP_DEFLATED)
            except OSError as error:
                raise UsageError(f"Cannot read {page}: {error.strerror}. Run autograde again to rewrite it.") from None
            taken.add(fold(name))
    report.pages = len(taken)
    return archive.getvalue()
