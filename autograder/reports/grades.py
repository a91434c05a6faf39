"""`grades.csv`: a row for each result, to open in a spreadsheet."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path

from autograder.model import Result
from autograder.reports.wording import adjusted, deducted, one_line, points
from autograder.spreadsheet import as_text
from autograder.storage import write_atomically

FIRST = ["student", "name", "lms_id", "assignment", "status", "total", "max", "open"]
LAST = ["deductions", "adjustments", "late", "feedback"]


def write_grades(path: Path, results: Sequence[Result]) -> None:
    items = list(dict.fromkeys(name for result in results for name in result.items))
    titles = [f"{name} (item)" if name in FIRST + LAST else _text(name) for name in items]
    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow(FIRST + titles + LAST)
    writer.writerows(_row(result, items) for result in results)
    text = table.getvalue()
    write_atomically(path, text if text.isascii() else "\ufeff" + text)  # Excel needs the mark to read UTF-8


def _row(result: Result, items: list[str]) -> list[str]:
    return [
        *map(_text, (result.student, result.name, result.lms_id, result.assignment, result.status)),
        *map(points, (result.total, result.max, result.open)),
        *(points(result.items[name].earned) if name in result.items else "" for name in items),
        *map(points, (deducted(result), adjusted(result))),
        "yes" if result.late else "no",
        result.feedback,
    ]


def _text(text: str) -> str:
    return as_text(one_line(text))
