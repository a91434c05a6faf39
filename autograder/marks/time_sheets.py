"""Hand-in times from a sheet, for downloads that carry none: Moodle's worksheet, or columns of student and time."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from autograder.errors import UsageError
from autograder.intake.hand_in import Entry, HandIn
from autograder.intake.sheet_rows import RowIndex, worksheet_assignment
from autograder.intake.sheets import Layout, read_lms_sheet
from autograder.marks.deadlines import ORDERS, read_moment
from autograder.marks.people import Links, People, links_in
from autograder.selection.text import listed
from autograder.spreadsheet import Rows, Sheet, fold, fold_id, read_sheet

EXPECTED = "Give Moodle's grading worksheet, or two columns titled student and time."
STUDENT_TITLES = ("student", "id", "lms_id", "student id", "username", "login", "email", "name")
TIME_TITLES = ("time", "submitted", "submitted at", "submitted_at", "submission time", "timestamp", "date")
A_TIME = re.compile(r"\d{2}.*\d:\d\d")


class Times(NamedTuple):
    times: dict[tuple[str, str], datetime]  # by student and assignment
    links: Links


def read_times(path: Path, entries: Sequence[Entry], people: People, say: Callable[[str], None]) -> Times:
    """`entries` are all the work on the assignments that the sheet may be for."""
    worksheet = None
    with suppress(UsageError):
        worksheet = read_lms_sheet(path)
    if worksheet and worksheet[1].lms == "Moodle":
        found = _from_worksheet(path, *worksheet, entries)
    else:
        found = Times(_from_columns(path, entries, people, say), {})
    if not (found.times or found.links):
        raise UsageError(f"{path} gives a time for nobody in this batch. Is it the sheet of this assignment?")
    return found


def _from_worksheet(path: Path, sheet: Sheet, layout: Layout, entries: Sequence[Entry]) -> Times:
    authors: dict[str, list[HandIn]] = defaultdict(list)
    for author, name in entries:
        authors[name].append(author)
    if not (assignment := worksheet_assignment(layout, authors)):
        raise UsageError(f"Nothing tells which assignment {path} is for. Grade one at a time, with --add.")
    times = _read_column(path, sheet, [student.row for student in layout.students], _time_column(path, sheet, layout))
    index, found = RowIndex(layout, authors[assignment]), {}
    for author in authors[assignment]:
        if own := [times[row.row] for row in index.find(author).sure if row.row in times]:
            found[author.student, assignment] = max(own, key=datetime.timestamp)
    return Times(found, links_in(layout, authors[assignment], assignment))


def _time_column(path: Path, sheet: Sheet, layout: Layout) -> int:
    """Under translated titles it is the first column of times after the grade; the grade's own time follows it."""
    titles = list(map(fold, sheet.rows[sheet.header]))
    if "last modified (submission)" in titles:
        return titles.index("last modified (submission)")
    for column in range(layout.columns[0].position, len(titles)) if "identifier" not in titles else ():
        if any(A_TIME.search(sheet.cell(student.row, column)) for student in layout.students):
            return column
    raise UsageError(f'{path} has no column "Last modified (submission)". {EXPECTED}')


def _from_columns(
    path: Path, entries: Sequence[Entry], people: People, say: Callable[[str], None]
) -> dict[tuple[str, str], datetime]:
    sheet = read_sheet(path, _find_header, EXPECTED)
    titles = list(map(fold, sheet.rows[sheet.header]))
    titles = titles if _are_titles(titles) else ["student", "time"]
    who, when = (next(titles.index(t) for t in wanted if t in titles) for wanted in (STUDENT_TITLES, TIME_TITLES))
    rows = [row for row in range(sheet.header + 1, len(sheet.rows)) if list(map(fold, sheet.rows[row])) != titles]
    for row in (row for row in rows if any(sheet.rows[row][len(titles) :])):
        raise UsageError(f"{path}, row {row + 1}: it has too many cells; put quotation marks round text with a comma.")
    by_id: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        for key in {fold_id(key) for key in (entry[0].student, entry[0].lms_id, entry[0].name) if key}:
            by_id[key].append(entry)
    joined = people.work_by_id(entries)
    found: dict[tuple[str, str], datetime] = {}
    unknown = []
    for row, time in _read_column(path, sheet, rows, when).items():
        text = sheet.cell(row, who).removeprefix("'")
        wanted = fold(sheet.cell(row, titles.index("assignment"))) if "assignment" in titles else ""
        candidates = by_id.get(fold_id(text)) or joined.get(fold_id(text), [])
        fits = [(author.student, name) for author, name in candidates if wanted in ("", fold(name))]
        fits = [fit for fit in fits if fit[0] == text] or fits
        if len(fits) > 1:
            either = " or ".join(f"{student} in {name}" for student, name in fits)
            advice = "Use an id from grades.csv, and a column titled assignment if there are several"
            raise UsageError(f'{path}, row {row + 1}: "{text}" could be {either}. {advice}.')
        if fits:
            found[fits[0]] = max(time, found.get(fits[0], time), key=datetime.timestamp)
        else:
            unknown.append(f'"{text}" (row {row + 1})')
    if unknown and found:
        say(f"{path.name} has times that match no work: {listed(unknown)}.")
    return found


def _find_header(rows: Rows) -> int | None:
    """Just two columns can have any titles. With none, the header is -1."""
    titled = (index for index, cells in enumerate(rows) if _are_titles(list(map(fold, cells))))
    plain = (index - 1 for index, cells in enumerate(rows[:2]) if len(cells) == 2 and A_TIME.search(cells[1]))
    return next(chain(titled, plain), None)


def _are_titles(cells: list[str]) -> bool:
    return bool(set(cells) & set(STUDENT_TITLES) and set(cells) & set(TIME_TITLES))


def _read_column(path: Path, sheet: Sheet, rows: Sequence[int], column: int) -> dict[int, datetime]:
    """By row. One date such as 10/25/2026 tells the order of day and month for the whole column."""

    def refuse(row: int, fault: object) -> UsageError:
        return UsageError(f'{path}, row {row + 1}: the time "{sheet.cell(row, column)}" {fault}.')

    moments, orders = {}, set(ORDERS)
    for row in (row for row in rows if sheet.cell(row, column) not in ("", "-")):
        try:
            days, clock = read_moment(sheet.cell(row, column).removeprefix("'"))
        except ValueError as error:
            raise refuse(row, error) from None
        if not days or clock is None:
            raise refuse(row, "is not a date and a time such as 2026-10-08 17:00, with any month's name in English")
        if not (orders := orders & days.keys()):
            raise refuse(row, "has its day and month the other way round from the rows above")
        moments[row] = days, clock
    for row, (days, _) in moments.items():
        if len(dates := sorted({days[order] for order in orders})) > 1:
            raise refuse(row, f"could be on {dates[0]} or {dates[1]}; write the year first, or name the month")
    return {row: datetime.combine(days[min(orders)], clock) for row, (days, clock) in moments.items()}
