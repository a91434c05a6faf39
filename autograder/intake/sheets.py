"""Where Blackboard, Canvas and Moodle keep students, grades and comments in their sheets."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from autograder.errors import UsageError
from autograder.spreadsheet import Rows, Sheet, fold, read_number, read_sheet

EXPECTED = "Use the grade sheet as Blackboard, Canvas or Moodle exports it, with its first row."
BLACKBOARD_COLUMN = re.compile(r"(.*?) *(?:\[([^][]*)\])? *\| *(\d+)")  # Homework 7 [Total Pts: 100 Score] |482913
CANVAS_COLUMN = re.compile(r"(.*?) *\((\d+)\)")  # Homework 7 (77120)
PARTICIPANT = re.compile(r"[^\W\d][^\d,;\t|]*(\d+)")  # Participant 70412, in any language


class Column(NamedTuple):
    position: int
    title: str  # as the sheet has it
    names: tuple[str, ...]  # what else it may be called: its name alone, and its id
    maximum: str | None  # None where the sheet does not say


class Student(NamedTuple):
    row: int
    id: str  # the one that the LMS puts in a download's file names
    logins: tuple[str, ...]  # what a plain folder might be named after
    label: str
    groups: tuple[str, ...] = ()  # Moodle's Group cell; under translated titles, each cell that may be it
    identifier: str = ""  # Moodle's "Participant 70412", which is also the name under anonymous marking


class Layout(NamedTuple):
    lms: str
    columns: list[Column]
    students: list[Student]
    comments: int | None = None


def read_lms_sheet(path: Path) -> tuple[Sheet, Layout]:
    sheet = read_sheet(path, _find_header, EXPECTED)
    titles = [fold(title) for title in sheet.rows[sheet.header]]
    rows = [row for row in range(sheet.header + 1, len(sheet.rows)) if any(sheet.rows[row])]
    for row in rows:
        if any(sheet.rows[row][len(titles) :]):
            raise UsageError(f"{path}, row {row + 1}: it has more cells than there are titles. Export the sheet again.")
    has_participants = "identifier" in titles or _are_participants([sheet.rows[row] for row in rows])
    is_moodle = has_participants and not any(map(BLACKBOARD_COLUMN.fullmatch, titles))  # a site may add Username
    read = _canvas if _is_canvas(titles) else _blackboard if _is_blackboard(titles) and not is_moodle else _moodle
    layout = read(sheet, titles, rows)
    if not layout.columns:
        raise UsageError(
            f"{path} has no grade column. Create the assignment in {layout.lms}, then export it again."
            + " From Moodle, use the assignment's grading worksheet." * (layout.lms == "Blackboard")
        )
    return sheet, layout


def _is_canvas(titles: Sequence[str]) -> bool:
    return "id" in titles and bool({"student", "sis login id", "sis user id"} & set(titles))


def _is_blackboard(titles: Sequence[str]) -> bool:
    return "username" in titles or (len(titles) > 3 and any(map(BLACKBOARD_COLUMN.fullmatch, titles[3:])))


def _find_header(rows: Rows) -> int | None:
    for index, cells in enumerate(rows[:50]):
        titles = [fold(cell) for cell in cells]
        if _is_canvas(titles) or _is_blackboard(titles) or {"identifier", "grade"} <= set(titles):
            return index
    filled = [index for index, cells in enumerate(rows) if len(cells) > 4 and any(cells)]
    return filled[0] if _are_participants([rows[index] for index in filled[1:]]) else None


def _are_participants(rows: Rows) -> bool:
    """A translated Moodle sheet is known by its first column: one word, then each one's number."""
    words = {re.sub(r"\d+$", "", cells[0]) if PARTICIPANT.fullmatch(cells[0]) else "" for cells in rows}
    return len(words) == 1 and "" not in words


def _find(titles: Sequence[str], *names: str) -> list[int]:
    return [titles.index(name) for name in names if name in titles]


def _cells(sheet: Sheet, row: int, columns: Sequence[int]) -> tuple[str, ...]:
    return tuple(text for column in columns if (text := sheet.cell(row, column)))


def _blackboard(sheet: Sheet, titles: list[str], rows: list[int]) -> Layout:
    columns = []
    for position, title in enumerate(sheet.rows[sheet.header]):
        match = BLACKBOARD_COLUMN.fullmatch(title)
        if match and "up to" not in (scale := fold(match[2] or "")):  # "up to" marks a calculated total
            columns.append(Column(position, title, (match[1], match[3]), _blackboard_maximum(scale)))
    (username,) = _find(titles, "username") or [2]  # translated titles keep their order
    names, logins = _find(titles, "first name", "last name"), _find(titles, "student id")
    students = [
        Student(row, sheet.cell(row, username), _cells(sheet, row, logins), " ".join(_cells(sheet, row, names)))
        for row in rows
    ]
    # Blackboard gives a feedback column only in the download of a single grade column.
    comments = _find(titles, "feedback to learner", "feedback to user") if len(columns) == 1 else []
    return Layout("Blackboard", columns, students, next(iter(comments), None))


def _blackboard_maximum(scale: str) -> str | None:
    if re.search("letter|text|complete", scale) or ("percent" in scale and ": 100 " not in scale):
        return ""  # a number there would not be read as points
    return match[0] if (match := re.search(r"\d+(?:[.,]\d+)*", scale)) else None


def _canvas(sheet: Sheet, titles: list[str], rows: list[int]) -> Layout:
    (key,) = _find(titles, "id")
    above = [row for row in rows if not sheet.cell(row, key)]  # Points Possible and Manual Posting have no id
    possible = [row for row in above if "points possible" in map(fold, sheet.rows[row])]
    possible += [row for row in above if any(map(read_number, sheet.rows[row]))]  # translated
    columns = []
    for position, title in enumerate(sheet.rows[sheet.header]):
        if match := CANVAS_COLUMN.fullmatch(title):
            maximum = sheet.cell(possible[0], position) if possible else None
            columns.append(Column(position, title, (match[1], match[2]), maximum))
    names, logins = _find(titles, "student"), _find(titles, "sis login id", "sis user id")
    students = [
        Student(row, number, _cells(sheet, row, logins), " ".join(_cells(sheet, row, names)))
        for row in rows
        if (number := re.sub(r"[.,]00?$", "", sheet.cell(row, key)))  # a spreadsheet's 48.00 is 48, but not its 48,000
    ]
    return Layout("Canvas", columns, students)


def _moodle(sheet: Sheet, titles: list[str], rows: list[int]) -> Layout:
    (key,) = _find(titles, "identifier") or [0]
    translated = "identifier" not in titles
    (name,) = _find(titles, "full name") or [key + translated]  # anonymous marking leaves only the identifier
    groups = _find(titles, "group") or [column for column in range(name + 1, len(titles)) if translated]
    students = []
    for row in rows:
        if match := PARTICIPANT.fullmatch(sheet.cell(row, key)):
            emails = tuple(cell for cell in sheet.rows[row] if re.fullmatch(r"[^@\s]+@[^@\s]+", cell))[:1]
            logins = emails + _cells(sheet, row, _find(titles, "id number", "username"))
            students.append(Student(row, match[1], logins, sheet.cell(row, name), _cells(sheet, row, groups), match[0]))

    def shared(column: int) -> str:
        cells = [sheet.cell(student.row, column) for student in students]
        return cells[0] if len(set(map(read_number, cells))) == 1 else ""

    def holds_grades(column: int) -> bool:
        return all(read_number(sheet.cell(student.row, column) or "0") is not None for student in students)

    # Translated, the maximum is the last column with one number all the way down, and the grade stands before it.
    constant = [column for column in range(2, len(titles)) if read_number(shared(column)) and holds_grades(column - 1)]
    maximum = _find(titles, "maximum grade", "scale") or constant[-1:]
    columns = [
        Column(position, sheet.rows[sheet.header][position], (), shared(maximum[0]) if maximum and students else None)
        for position in _find(titles, "grade") or [column - 1 for column in maximum]
    ]
    comments = [position for position, title in enumerate(titles) if re.search("feedback|comment|comentario", title)]
    return Layout("Moodle", columns, students, comments[-1] if comments else None)
