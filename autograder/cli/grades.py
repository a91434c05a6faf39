"""The commands of `highcard` that work on the output folder of `autograde`."""

from pathlib import Path
from typing import Annotated

import typer

from autograder.cli.shared import CourseOption, console, plain_errors, progress_bar, say
from autograder.errors import UsageError
from autograder.marking.sharing import Sharing

Grades = Annotated[Path, typer.Option(metavar="DIR", help="The output folder of `autograde`.")]


def mark(
    grades: Grades = Path("grades"),
    port: Annotated[int | None, typer.Option(min=1, max=65535, metavar="N", help="Else any free one.")] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the address.")] = False,
    split: Annotated[
        str | None, typer.Option(metavar="NAMES", help="Write a page for each of these markers, as in ann,bo,cy.")
    ] = None,
    by: Annotated[Sharing, typer.Option(help="What --split keeps together.")] = Sharing.STUDENT,
    hide_names: Annotated[bool, typer.Option("--hide-names", help="Do not show whose work it is.")] = False,
    course: CourseOption = None,
) -> None:
    """Give marks and comments by hand in a browser, or share the open work out among markers."""
    from autograder.batch.run import Call
    from autograder.cli.closing import print_closing
    from autograder.marking.session import mark
    from autograder.marking.split import split_marking

    call = Call(out=grades, course=course)
    if split is not None:
        with plain_errors():
            return split_marking(call, split, say, by, hide_names)
    with plain_errors("Stopped. Marks already given are saved, and the next `autograde` counts them."):
        if by != Sharing.STUDENT:
            raise UsageError("--by says how to share the work out, so it needs --split.")
        batch = mark(call, port, not no_browser, say, hide_names)
        print_closing(batch, grades)


def undo(grades: Grades = Path("grades"), course: CourseOption = None) -> None:
    """Take back the last import of a download. Run it again to take back the one before."""
    from autograder.batch.run import Call, undo
    from autograder.cli.closing import print_closing

    with plain_errors("Stopped. Run `autograde` to finish: a second undo might take back another import."):
        with progress_bar("Bringing the marks up to date") as progress:
            batch = undo(Call(out=grades, course=course), say, progress)
        print_closing(batch, grades)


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
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Also fill cells that someone else wrote.")] = False,
    course: CourseOption = None,
) -> None:
    """Bring the marks up to date, fill a copy of an LMS grade sheet, and pack the feedback pages."""
    from autograder.export.report import print_export
    from autograder.export.run import export

    with plain_errors():
        with progress_bar("Bringing the marks up to date") as progress:
            report = export(sheet, grades, out, assignment or (), column or (), overwrite, course, say, progress)
        print_export(console(), report)
