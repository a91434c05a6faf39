"""Reads a sheet that people keep in the output folder, whether they saved it as CSV or as a workbook."""

from collections.abc import Sequence
from pathlib import Path

from autograder.errors import UsageError
from autograder.gradebook.backups import LAST, offer
from autograder.gradebook.folder import sheets_named
from autograder.spreadsheet import is_empty, read_table

Table = list[tuple[int, dict[str, str]]]


def read_own_sheet(
    out: Path, name: str, needed: Sequence[str], optional: Sequence[str], had_rows: bool
) -> tuple[Path, Table]:
    """The file that counts, and its rows. "Save as" leaves the old file behind, so two may not disagree."""
    tables = {path: table for path in sheets_named(out, name) if (table := read_table(path, needed, optional))}
    if not tables:
        if had_rows:
            _refuse_loss(out, name, [*needed])
        return out / f"{name}.csv", []
    first, *others = tables
    for other in others:
        if [cells for _, cells in tables[other]] != [cells for _, cells in tables[first]]:
            raise UsageError(
                f"{first} and {other} hold different rows. Put all that count in one, and delete the other."
            )
    return first, tables[first]


def _refuse_loss(out: Path, name: str, titles: list[str]) -> None:
    """Rows that counted go only by being deleted from under their titles.

    A workbook that has gone is missed too, though the untouched CSV of titles still lies there.
    """
    last_good = [path.name for path in sheets_named(out / LAST, name) if read_table(path, titles)]
    titled = [path.name for path in sheets_named(out, name) if not is_empty(path)]
    file = next(iter(last_good or titled), f"{name}.csv")
    if file not in titled:
        state = "empty" if (out / file).exists() else "missing"
        raise UsageError(
            f"{out / file} is {state}, but it had rows that counted. {offer(out, file) or 'Put it back.'} "
            f"To do without those rows, leave just its titles: {','.join(titles)}"
        )
