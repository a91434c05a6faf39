"""The commands of `highcard` that work on the output folder of `autograde`."""

from pathlib import Path
from typing import Annotated

import typer

from autograder.cli.shared import console, plain_errors, progress_bar, say

Grades = Annotated[Path, typer.Option(metavar="DIR", help="The output folder of `autograde`.")]


def mark(
    grades: Grades = Path("grades"),
    port: Annotated[int | None, typer.Option(min=1, max=65535, metavar="N", help="Else any free one.")] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the address.")] = False,
    split: Annotated[
        str | None, typer.Option(metavar="NAMES", help="Write a page for each of these markers, as in ann,bo,cy.")
    ] = None,
) -> None:
    """Give marks and comments by hand in nbgrader's formgrader, or share the open work out among markers."""
    from autograder.formgrader.session import mark
    from autograder.formgrader.split import split_marking
    from autograder.reports.terminal import print_summary

    if split is not None:
        with plain_errors():
            return split_marking(grades, split, say)
    with plain_errors("Stopped. Marks already given are saved, and the next `autograde` counts them."):
        batch = mark(grades, port, not no_browser, say)
        print_summary(console(), batch.results, batch.assignments)
        say(f"Open {grades / 'index.html'}")
    raise typer.Exit(1 if batch.our_faults else 0)


def export(
    sheet: Annotated[Path, typer.Argument(help="The grade sheet from Blackboard, Canvas or Moodle.")],
    grades: Grades = Path("grades"),
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="The filled copy.")] = None,
    assignment: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Else all that have a column. It can be repeated.")
    ] = None,
    column: Annotated[
        list[str] | None,
        typer.Option(metavar="TITLE", help="Needed if the sheet leaves it unclear. One an assignment."),
    ] = None,
) -> None:
    """Bring the marks up to date, fill a copy of an LMS grade sheet, and pack the feedback pages."""
    from autograder.export.report import print_export
    from autograder.export.run import export

    with plain_errors():
        with progress_bar("Bringing the marks up to date") as progress:
            report = export(sheet, grades, out, assignment, column, say, progress)
        print_export(console(), report)
