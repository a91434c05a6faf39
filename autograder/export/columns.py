"""Which column of the sheet an assignment's marks belong in."""

from collections.abc import Mapping, Sequence
from itertools import zip_longest
from pathlib import Path

from autograder.course.titles import assignments_named_in
from autograder.errors import UsageError
from autograder.export.report import ExportReport
from autograder.gradebook.roster import Roster
from autograder.gradebook.worksheets import worksheet_assignment
from autograder.kit.files.names import squeezed
from autograder.lms.records import Column, Layout
from autograder.spreadsheet import fold


def choose_columns(
    path: Path,
    layout: Layout,
    roster: Roster,
    assignments: Sequence[str],
    wanted: Sequence[str],
    titles: Mapping[str, str],
    report: ExportReport,
) -> dict[str, Column]:
    """By assignment. With none named, all that the sheet has a place for."""
    if not (graded := roster.assignments):
        raise UsageError("The results hold no graded work to export.")
    by_folded = {fold(name): name for name in graded}
    if assignments or len(graded) == 1:
        names = [by_folded.get(fold(name), "") for name in assignments or graded]
    elif layout.lms == "Moodle":
        names = [worksheet_assignment(path, layout, roster, graded, titles)]
    else:
        names = [name for name in graded if not wanted and named_for(layout.columns, name, titles)]
        if left_out := [name for name in graded if name not in names]:
            report.notes.append(
                f"No column is named for {', '.join(left_out)}. Pair them with --assignment and --column."
            )
    if not names or "" in names:
        raise UsageError(f"The results are for {', '.join(graded)}. Name one of those with --assignment.")
    for name in names if layout.lms == "Moodle" else ():
        worksheet_assignment(path, layout, roster, [name], titles)  # which refuses another's
    if wanted and len(wanted) != len(names):
        raise UsageError("Give one --column for each --assignment, in the same order.")
    pairs = zip_longest(names, wanted)
    columns = {name: _choose_column(path, layout.columns, title, name, titles) for name, title in pairs}
    if len(set(columns.values())) < len(names):
        raise UsageError(
            f"{path}: each assignment needs a column of its own. Name one, with --assignment and --column."
        )
    return columns


def named_for(columns: list[Column], assignment: str, titles: Mapping[str, str]) -> list[Column]:
    own = {squeezed(assignment), squeezed(titles[assignment])}
    return [column for column in columns if column.names and squeezed(column.names[0]) in own]


def _choose_column(
    path: Path, columns: list[Column], wanted: str | None, assignment: str, titles: Mapping[str, str]
) -> Column:
    if wanted is not None:
        found = [column for column in columns if fold(wanted) in map(fold, (column.title, *column.names))]
    else:
        found = named_for(columns, assignment, titles)
        if not found and len(columns) == 1:
            found = columns
            if other := min(assignments_named_in(columns[0].title, titles) - {assignment}, default=""):
                raise UsageError(
                    f'The only grade column of {path}, "{columns[0].title}", is named for {other}, not {assignment}. '
                    f'If it is the right one, add --column "{columns[0].title}".'
                )
    if len(found) == 1:
        return found[0]
    cause = "several grade columns" if found or wanted is None else f'no grade column "{wanted}"'
    listed = ", ".join(f'"{column.title}"' for column in found or columns)
    raise UsageError(f"{path} has {cause}. Choose one with --column, by its name or its number: {listed}.")
