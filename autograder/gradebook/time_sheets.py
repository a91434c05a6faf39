"""Hand-in times from a sheet, for downloads that carry none: Moodle's worksheet, or columns of student and time."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from autograder.dates import Order, read_moment
from autograder.errors import UsageError
from autograder.gradebook.deadlines import read_extension
from autograder.gradebook.roster import Ambiguous, Roster, WorkKey
from autograder.gradebook.worksheets import worksheet_assignment
from autograder.kit.files.text import listed
from autograder.lms.records import Layout
from autograder.lms.sheets import read_lms_sheet
from autograder.spreadsheet import Rows, Sheet, fold, read_sheet

EXPECTED = "Give Moodle's grading worksheet, or two columns titled student and time."
STUDENT_TITLES = ("student", "id", "lms_id", "student id", "username", "login", "email", "name")
TIME_TITLES = ("time", "submitted", "submitted at", "submitted_at", "submission time", "timestamp", "date")
A_TIME = re.compile(r"\d{2}.*\d:\d\d")


class Time(NamedTuple):
    time: datetime
    where: str  # its file and row


class Times(NamedTuple):
    times: dict[WorkKey, Time]
    worksheet: tuple[str, Layout] | None = None  # with its assignment


def read_times(
    path: Path, roster: Roster, assignments: Collection[str], titles: Mapping[str, str], say: Callable[[str], None]
) -> Times:
    """`assignments` are those that the sheet may be for."""
    worksheet = None
    with suppress(UsageError):
        worksheet = read_lms_sheet(path)
    if worksheet and worksheet[1].lms == "Moodle":
        if not (name := worksheet_assignment(path, worksheet[1], roster, assignments, titles)):
            raise UsageError(f"Nothing tells which assignment {path} is for. Name it with --assignment.")
        found = _from_worksheet(path, *worksheet, roster, name, say)
    else:
        found = Times(_from_columns(path, roster, assignments, say))
    if not (found.times or found.worksheet):
        raise UsageError(f"{path} gives a time for nobody in this download. Is it the sheet of this assignment?")
    return found


def check_extensions(path: Path, layout: Layout) -> None:
    """An extension that was passed over would be charged as late."""
    for row in (row for row in layout.rows if row.extension):
        try:
            read_extension(row.extension)
        except ValueError as error:
            raise UsageError(f'{path}, row {row.position + 1}: the extension "{row.extension}" {error}.') from None


def worksheet_times(path: Path, sheet: Sheet, layout: Layout) -> dict[int, Time]:
    """By row."""
    return _read_column(path, sheet, [row.position for row in layout.rows], _time_column(path, sheet, layout))


def _from_worksheet(
    path: Path, sheet: Sheet, layout: Layout, roster: Roster, assignment: str, say: Callable[[str], None]
) -> Times:
    check_extensions(path, layout)
    times = worksheet_times(path, sheet, layout)
    rows = {student: found.sure for student, found in roster.rows_in(layout, assignment).items() if found.sure}
    found = {}
    for student, own in rows.items():
        if own_times := [times[row.position] for row in own if row.position in times]:
            found[student, assignment] = max(own_times, key=_timestamp)
    if drafts := [student for student, own in rows.items() if all(row.status == "draft" for row in own)]:
        say(f"Moodle shows the work of {listed(drafts)} as a draft, not submitted. It is graded all the same.")
    return Times(found, (assignment, layout) if rows else None)


def _timestamp(time: Time) -> float:
    return time.time.timestamp()


def _time_column(path: Path, sheet: Sheet, layout: Layout) -> int:
    """Under translated titles it is the first column of times after the grade; the grade's own time follows it."""
    titles = list(map(fold, sheet.rows[sheet.header]))
    if "last modified (submission)" in titles:
        return titles.index("last modified (submission)")
    for column in range(layout.columns[0].position, len(titles)) if "identifier" not in titles else ():
        if any(A_TIME.search(sheet.cell(row.position, column)) for row in layout.rows):
            return column
    raise UsageError(f'{path} has no column "Last modified (submission)". {EXPECTED}')


def _from_columns(
    path: Path, roster: Roster, assignments: Collection[str], say: Callable[[str], None]
) -> dict[WorkKey, Time]:
    sheet = read_sheet(path, _find_header, EXPECTED)
    titles = list(map(fold, sheet.rows[sheet.header]))
    titles = titles if _are_titles(titles) else ["student", "time"]
    who, when = (next(titles.index(t) for t in wanted if t in titles) for wanted in (STUDENT_TITLES, TIME_TITLES))
    rows = [row for row in range(sheet.header + 1, len(sheet.rows)) if list(map(fold, sheet.rows[row])) != titles]
    for row in (row for row in rows if any(sheet.rows[row][len(titles) :])):
        raise UsageError(f"{path}, row {row + 1}: it has too many cells; put quotation marks round text with a comma.")
    found: dict[WorkKey, Time] = {}
    unknown = []
    for row, time in _read_column(path, sheet, rows, when).items():
        text = sheet.cell(row, who)
        wanted = fold(sheet.cell(row, titles.index("assignment"))) if "assignment" in titles else ""
        try:
            works = [work for name in assignments if wanted in ("", fold(name)) for work in roster.find(text, name)]
        except Ambiguous as fault:
            raise UsageError(f'{time.where}: "{text}" {fault}.') from None
        fits = sorted({(work.source or work.author.student, work.assignment) for work in works})
        if len(fits) > 1:
            either = " or ".join(f"{student} in {name}" for student, name in fits)
            raise UsageError(f'{time.where}: "{text}" could be {either}. Add a column titled assignment.')
        if fits:
            found[fits[0]] = max(time, found.get(fits[0], time), key=_timestamp)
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


def _read_column(path: Path, sheet: Sheet, rows: Sequence[int], column: int) -> dict[int, Time]:
    """By row. One date such as 10/25/2026 tells the order of day and month for the whole column."""

    def refuse(row: int, fault: object) -> UsageError:
        return UsageError(f'{path}, row {row + 1}: the time "{sheet.cell(row, column)}" {fault}.')

    filled = [row for row in rows if sheet.cell(row, column) not in ("", "-")]
    moments, orders = {}, set(Order)
    for row in filled:
        try:
            moment = read_moment(sheet.cell(row, column).removeprefix("'"))
        except ValueError as error:
            raise refuse(row, error) from None
        if not (moment.meanings and moment.has_clock):
            raise refuse(row, "is not a date and a time such as 2026-10-08 17:00, with any month's name in English")
        orders &= moment.meanings.keys()
        if not orders:
            raise refuse(row, "has its day and month the other way round from the rows above")
        moments[row] = moment
    times = {}
    for row, moment in moments.items():
        time, *others = sorted({moment.meanings[order] for order in orders})
        if others:
            raise refuse(
                row, f"could be on {time.date()} or {others[0].date()}; write the year first, or name the month"
            )
        times[row] = Time(time, f"{path}, row {row + 1}")
    return times
