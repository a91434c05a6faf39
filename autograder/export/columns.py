"""Which column of the sheet an assignment's marks belong in."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import zip_longest
from pathlib import Path

from autograder.course.load import BUILT_IN, assignment_names, load_assignment
from autograder.errors import UsageError
from autograder.export.report import ExportReport
from autograder.intake.sheet_rows import worksheet_assignment
from autograder.intake.sheets import Column, Layout
from autograder.model import Result
from autograder.selection.names import squeezed
from autograder.spreadsheet import fold


def known_titles(course: Path | None, graded: Iterable[str]) -> dict[str, str]:
    """Each assignment that a column might be named for, with its title where its rubric can be read."""
    titles = {name: name for name in (*assignment_names(BUILT_IN), *graded)}
    for rubric in (course or BUILT_IN).glob("assignments/*/rubric.toml"):
        name = titles[rubric.parent.name] = rubric.parent.name
        with suppress(UsageError):
            titles[name] = load_assignment(course or BUILT_IN, name).title
    return titles


def choose_columns(
    path: Path,
    layout: Layout,
    results: Sequence[Result],
    assignments: Sequence[str],
    wanted: Sequence[str],
    titles: Mapping[str, str],
    report: ExportReport,
) -> dict[str, Column]:
    """By assignment. With none named, all that the sheet has a place for."""
    graded = sorted({result.assignment for result in results} - {""})
    if not graded:
        raise UsageError("The results hold no graded work to export.")
    by_folded = {fold(name): name for name in graded}
    if assignments or len(graded) == 1:
        names = [by_folded.get(fold(name), "") for name in assignments or graded]
    elif layout.lms == "Moodle":
        authors = {name: [each for each in results if each.assignment == name] for name in graded}
        names = [worksheet_assignment(layout, authors)]
    else:
        names = [name for name in graded if not wanted and named_for(layout.columns, name, titles)]
        if left_out := [name for name in graded if name not in names]:
            report.notes.append(
                f"No column is named for {', '.join(left_out)}. Pair them with --assignment and --column."
            )
    if not names or "" in names:
        raise UsageError(f"The results are for {', '.join(graded)}. Name one of those with --assignment.")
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
            if other := other_assignment(columns[0].title, assignment, titles):
                raise UsageError(
                    f'The only grade column of {path}, "{columns[0].title}", is named for {other}, not {assignment}. '
                    f'If it is the right one, add --column "{columns[0].title}".'
                )
    if len(found) == 1:
        return found[0]
    cause = "several grade columns" if found or wanted is None else f'no grade column "{wanted}"'
    listed = ", ".join(f'"{column.title}"' for column in found or columns)
    raise UsageError(f"{path} has {cause}. Choose one with --column, by its name or its number: {listed}.")


def other_assignment(text: str, assignment: str, titles: Mapping[str, str]) -> str:
    """The one that `text` names, apart from within this assignment's own name and title."""
    rest = re.sub(_as_words(titles[assignment], assignment), " ", fold(text))
    for name, title in titles.items():
        # A longer title may hold this one, as "Loops 2" holds "Loops".
        longer = len(squeezed(title)) > len(squeezed(titles[assignment])) and re.search(_as_words(title), fold(text))
        if name != assignment and (longer or re.search(_as_words(name, title), rest)):
            return name
    return ""


def _as_words(*names: str) -> str:
    """A pattern for any of these as whole words, however they are spaced: "connect4" finds "Connect 4"."""
    spellings = (r"[\W_]*".join(squeezed(name)) for name in names if squeezed(name))
    return rf"(?<![^\W_])(?:{'|'.join(spellings) or '(?!)'})(?![^\W_])"
