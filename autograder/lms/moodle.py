"""Moodle: `NAME_NUMBER_assignsubmission_file/`, an assignment's grading worksheet, and its ZIP of feedback files.

The number is a participant's in that one assignment, or else a group's.
"""

import re
from collections.abc import Sequence

from autograder.kit.files.names import split
from autograder.lms.keys import student_key
from autograder.lms.records import Column, Entry, Layout, Row, positions
from autograder.model import Author
from autograder.spreadsheet import Rows, Sheet, fold, read_number

NAME = re.compile(  # the default group has no number
    r"(?P<who>.*?)(?:_(?P<id>\d+))?_assignsubmission_(?:file|onlinetext|comments)(?P<end>_?)(?P<file>.*)"
)
PARTICIPANT = re.compile(r"[^\W\d][^\d,;\t|]*(\d+)")  # Participant 70412, in any language
EXTENSION = re.compile(r"extension[^:]*: *(.+?\d:\d\d(?: ?[ap]m)?)")


def read_names(names: Sequence[str]) -> dict[str, Entry]:
    return {name: _entry(found) for name in names if (found := NAME.fullmatch(name))}


def _entry(found: re.Match[str]) -> Entry:
    who, number = found["who"].strip(), found["id"] or ""
    former_keys = () if number else (split(found[0])[0],)
    author = Author(student_key(who, number) or "unnamed", who, number, "Moodle", found[0], former_keys)
    return Entry(author, found["file"])


def as_folder(name: str) -> str:
    """Without what Moodle leaves out of a folder's name."""
    return re.sub(r"""&?amp;|[\s_&<>"`|':\\/]""", "", fold(name))


def are_participants(rows: Rows) -> bool:
    """A translated worksheet is known by its first column: one word, then each one's number."""
    words = {re.sub(r"\d+$", "", cells[0]) if PARTICIPANT.fullmatch(cells[0]) else "" for cells in rows}
    return len(words) == 1 and "" not in words


def read_layout(sheet: Sheet, titles: list[str], rows: list[int]) -> Layout:
    students = _participants(sheet, titles, rows)

    def shared(column: int) -> str:
        cells = [sheet.cell(student.position, column) for student in students]
        return cells[0] if len(set(map(read_number, cells))) == 1 else ""

    def holds_grades(column: int) -> bool:
        return all(read_number(sheet.cell(student.position, column) or "0") is not None for student in students)

    # Translated, the maximum is the last column with one number all the way down, and the grade stands before it.
    constant = [column for column in range(2, len(titles)) if read_number(shared(column)) and holds_grades(column - 1)]
    maximum = positions(titles, "maximum grade", "scale") or constant[-1:]
    columns = [
        Column(position, sheet.rows[sheet.header][position], (), shared(maximum[0]) if maximum and students else None)
        for position in positions(titles, "grade") or [column - 1 for column in maximum]
    ]
    comments = [position for position, title in enumerate(titles) if re.search("feedback|comment|comentario", title)]
    return Layout("Moodle", columns, students, comments[-1] if comments else None)


def _participants(sheet: Sheet, titles: list[str], rows: list[int]) -> list[Row]:
    (key,) = positions(titles, "identifier") or [0]
    translated = "identifier" not in titles
    (name,) = positions(titles, "full name") or [key + translated]  # anonymous marking leaves only the identifier
    groups = positions(titles, "group") or [column for column in range(name + 1, len(titles)) if translated]
    found = []
    for row in rows:
        if match := PARTICIPANT.fullmatch(sheet.cell(row, key)):
            emails = tuple(cell for cell in sheet.rows[row] if re.fullmatch(r"[^@\s]+@[^@\s]+", cell))[:1]
            logins = emails + sheet.cells(row, positions(titles, "id number", "username"))
            student = Row(row, match[1], logins, sheet.cell(row, name), sheet.cells(row, groups), match[0])
            found.append(_with_status(student, fold("".join(sheet.cells(row, positions(titles, "status"))))))
    return found


def _with_status(row: Row, status: str) -> Row:
    """Such as "Submitted for grading - Extension granted until: Friday, 9 October 2026, 11:59 PM"."""
    if granted := EXTENSION.search(status):
        row = row._replace(extension=granted[1])
    if status.startswith("no submission"):
        return row._replace(status="none")
    return row._replace(status="draft") if status.startswith("draft") else row


def feedback_path(lms_file: str) -> str:
    """In the download's own folder, which suits the site that made it. Empty for the default group: it has no id."""
    found = NAME.fullmatch(lms_file)
    if not (found and found["id"]):
        return ""
    return f"{found['who']}_{found['id']}_assignsubmission_file{found['end']}/feedback.html"


def participant_feedback_path(row: Row) -> str:
    """For work that came some other way. Not in a team assignment, where Moodle reads the number as a group's."""
    name = re.sub(r"[^\w -]|_", "", row.name).strip() or "Participant"
    return f"{name}_{row.id}_assignsubmission_file_/feedback.html"  # every version takes the last underscore
