"""`grades.csv`: a row for each result, to open in a spreadsheet."""

from collections.abc import Sequence
from pathlib import Path

from autograder.model import Result
from autograder.reports.wording import adjusted, cell_text, deducted, points
from autograder.spreadsheet import write_table

FIRST = ["student", "name", "lms_id", "assignment", "status", "total", "max", "open"]
LAST = ["deductions", "adjustments", "late", "feedback"]


def write_grades(path: Path, results: Sequence[Result]) -> None:
    items = list(dict.fromkeys(name for result in results for name in result.items))
    titles = [f"{name} (item)" if name in FIRST + LAST else cell_text(name) for name in items]
    write_table(path, [FIRST + titles + LAST, *(_row(result, items) for result in results)])


def _row(result: Result, items: list[str]) -> list[str]:
    return [
        *map(cell_text, (result.student, result.name, result.lms_id, result.assignment, result.status)),
        *map(points, (result.total, result.max, result.open)),
        *(points(result.items[name].earned) if name in result.items else "" for name in items),
        *map(points, (deducted(result), adjusted(result))),
        "yes" if result.late else "no",
        result.feedback,
    ]
