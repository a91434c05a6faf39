"""Reads a sheet that people keep in the output folder, whether they saved it as CSV or as a workbook."""

from collections.abc import Sequence
from pathlib import Path

from autograder.errors import UsageError
from autograder.gradebook.folder import sheets_named
from autograder.spreadsheet import read_table

Table = list[tuple[int, dict[str, str]]]


def read_own_sheet(out: Path, name: str, needed: Sequence[str], optional: Sequence[str]) -> tuple[Path, Table]:
    """The file that counts, and its rows. "Save as" leaves the old file behind, so two may not disagree."""
    tables = {path: table for path in sheets_named(out, name) if (table := read_table(path, needed, optional))}
    if not tables:
        return out / f"{name}.csv", []
    first, *others = tables
    for other in others:
        if [cells for _, cells in tables[other]] != [cells for _, cells in tables[first]]:
            raise UsageError(
                f"{first} and {other} hold different rows. Put all that count in one, and delete the other."
            )
    return first, tables[first]
