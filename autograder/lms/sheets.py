"""Tells whose grade sheet a file is, and finds its students and columns."""

from pathlib import Path

from autograder.errors import UsageError
from autograder.lms import blackboard, canvas, moodle
from autograder.lms.records import Layout
from autograder.spreadsheet import Rows, Sheet, fold, read_sheet

EXPECTED = "Use the grade sheet as Blackboard, Canvas or Moodle exports it, with its first row."


def read_lms_sheet(path: Path) -> tuple[Sheet, Layout]:
    sheet = read_sheet(path, _find_header, EXPECTED)
    titles = [fold(title) for title in sheet.rows[sheet.header]]
    rows = [row for row in range(sheet.header + 1, len(sheet.rows)) if any(sheet.rows[row])]
    for row in rows:
        if any(sheet.rows[row][len(titles) :]):
            raise UsageError(f"{path}, row {row + 1}: it has more cells than there are titles. Export the sheet again.")
    has_participants = "identifier" in titles or moodle.are_participants([sheet.rows[row] for row in rows])
    is_moodle = has_participants and not any(map(blackboard.COLUMN.fullmatch, titles))  # a site may add Username
    if canvas.is_header(titles):
        layout = canvas.read_layout(sheet, titles, rows)
    elif blackboard.is_header(titles) and not is_moodle:
        layout = blackboard.read_layout(sheet, titles, rows)
    else:
        layout = moodle.read_layout(sheet, titles, rows)
    if not layout.columns:
        advice = " From Moodle, use the assignment's grading worksheet." if layout.lms == "Blackboard" else ""
        raise UsageError(
            f"{path} has no grade column. Create the assignment in {layout.lms}, then export it again.{advice}"
        )
    return sheet, layout


def _find_header(rows: Rows) -> int | None:
    for index, cells in enumerate(rows[:50]):
        titles = [fold(cell) for cell in cells]
        if canvas.is_header(titles) or blackboard.is_header(titles) or {"identifier", "grade"} <= set(titles):
            return index
    filled = [index for index, cells in enumerate(rows) if len(cells) > 4 and any(cells)]
    return filled[0] if moodle.are_participants([rows[index] for index in filled[1:]]) else None
