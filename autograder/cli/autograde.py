"""`autograde PATH`."""

from pathlib import Path
from typing import Annotated

import typer

from autograder.batch.run import Call, grade_batch
from autograder.cli.shared import CourseOption, JobsOption, console, new_app, plain_errors, progress_bar
from autograder.reports.terminal import print_summary, say
from autograder.reports.wording import count, one_line
from autograder.spreadsheet import read_table

main = new_app()


@main.command()
def autograde(
    path: Annotated[Path, typer.Argument(help="A folder of submissions, an LMS download, or one student's work.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the results go.")] = Path("grades"),
    assignment: Annotated[
        str | None, typer.Option(metavar="NAME", help="Else it is recognised from the files.")
    ] = None,
    course: CourseOption = None,
    jobs: JobsOption = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Grade on this Dask cluster.")] = None,
    require_sandbox: Annotated[bool, typer.Option("--require-sandbox", help="Refuse to run unconfined.")] = False,
    add: Annotated[bool, typer.Option("--add", help="Keep what the output folder holds, and grade into it.")] = False,
    times: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Hand-in times: Moodle's worksheet, or columns of student and time."),
    ] = None,
    against: Annotated[
        list[Path] | None, typer.Option(metavar="PATH", help="Earlier years' work, to look for copies of.")
    ] = None,
) -> None:
    """Grade submissions, and write the marks, a feedback page for each student and a class page."""
    call = Call(
        path, out, assignment, course, jobs, require_sandbox, scheduler, add, (*(times or ()),), (*(against or ()),)
    )
    with plain_errors("Stopped. Run the same command to carry on from here."):
        with progress_bar("Grading") as progress:
            batch = grade_batch(call, lambda text: print(one_line(text)), progress)
        screen = console()
        print_summary(screen, batch.results, batch.assignments)
        if batch.reused:
            say(screen, f"{batch.reused} had the same code as work already graded, and were not run again.")
        for notice in batch.notices:
            say(screen, notice, "yellow")
        if pairs := len(read_table(out / "similar.csv", ["score"])):
            say(screen, f"Similar code: {count(pairs, 'pair')}, on the class page and in similar.csv.", "yellow")
        say(screen, batch.protections)
        say(screen, f"Open {out / 'index.html'}")
        if batch.our_faults:
            say(
                screen,
                f"Some tests could not be run on {batch.our_faults}; those points stay open. See the review list.",
            )
        if any(check.broke for result in batch.results for check in result.checks):
            raise typer.Exit(1)
