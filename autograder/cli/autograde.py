"""`autograde PATH`."""

from pathlib import Path
from typing import Annotated

import typer

from autograder.batch.run import Call, grade_batch
from autograder.cli.closing import print_closing
from autograder.cli.shared import (
    CourseOption,
    JobsOption,
    UnconfinedOption,
    VersionOption,
    new_app,
    plain_errors,
    progress_bar,
    say,
)
from autograder.errors import UsageError

main = new_app()


@main.command()
def autograde(
    path: Annotated[
        Path | None,
        typer.Argument(help="A folder of submissions, an LMS download or one student's work. Else nothing is added."),
    ] = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The term's output folder.")] = Path("grades"),
    assignment: Annotated[
        str | None, typer.Option(metavar="NAME", help="Else it is recognised from the files.")
    ] = None,
    course: CourseOption = None,
    jobs: JobsOption = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Grade on this Dask cluster.")] = None,
    require_sandbox: Annotated[
        bool, typer.Option("--require-sandbox", help="Refuse to run unless the kernel confines student code.")
    ] = False,
    unconfined: UnconfinedOption = False,
    add: Annotated[bool, typer.Option("--add", help="Add to what the output folder holds, as is the default.")] = False,
    replace: Annotated[bool, typer.Option("--replace", help="Start afresh with PATH, and keep a backup.")] = False,
    times: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Hand-in times: Moodle's worksheet, or columns of student and time."),
    ] = None,
    against: Annotated[
        list[Path] | None, typer.Option(metavar="PATH", help="Earlier years' work, to look for copies of.")
    ] = None,
    any_release: Annotated[
        bool, typer.Option("--any-release", help="Grade work that was made under other rules or in another course.")
    ] = False,
    version: VersionOption = False,
) -> None:
    """Add submissions to the term, and write the marks, a feedback page for each student and a class page."""
    call = Call(
        path,
        out,
        assignment,
        course,
        jobs,
        require_sandbox,
        scheduler,
        replace,
        times=tuple(times or ()),
        against=tuple(against or ()),
        any_release=any_release,
        unconfined=unconfined,
    )
    with plain_errors("Stopped. Run the same command to carry on from here."):
        if add and replace:
            raise UsageError("Give --add or --replace, not both.")
        with progress_bar("Grading") as progress:
            batch = grade_batch(call, say, progress)
        print_closing(batch, out)
