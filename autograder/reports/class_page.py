"""`index.html`: the class at a glance, for the instructor alone."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from autograder.model import Assignment, Result
from autograder.reports.overview import overviews, review_list, students_in
from autograder.reports.pages import render
from autograder.reports.similar import ListedPair
from autograder.storage import write_atomically

FIRST_ROWS = 100  # a browser lays out thousands of table rows slowly, so the rest wait for a click or a search


def write_class_page(
    out: Path,
    results: Sequence[Result],
    assignments: Mapping[str, Assignment],
    run: Mapping[str, str],
    pairs: Sequence[ListedPair] = (),
    notices: Sequence[str] = (),
) -> None:
    page = render(
        "class",
        script="class.js",
        course=next((assignment.course_name for assignment in assignments.values()), ""),
        sections=overviews(results, assignments),
        review_list=review_list,
        students_in=students_in,
        first_rows=FIRST_ROWS,
        run=run,
        notices=notices,
        pairs_in=lambda name: [pair for pair in pairs if pair.assignment == name],
    )
    write_atomically(out / "index.html", page)
