"""Which column of the sheet an assignment's marks belong in."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from autograder.course.load import BUILT_IN, assignment_names, load_assignment
from autograder.errors import UsageError
from autograder.export.sheets import Column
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


def choose_column(
    path: Path, columns: list[Column], wanted: str | None, assignment: str, titles: Mapping[str, str]
) -> Column:
    if wanted is not None:
        found = [column for column in columns if fold(wanted) in map(fold, (column.title, *column.names))]
    else:
        own = {squeezed(assignment), squeezed(titles[assignment])}
        found = [column for column in columns if column.names and squeezed(column.names[0]) in own]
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
