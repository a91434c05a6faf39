"""`highcard COMMAND`. Each command imports what it needs, as nbgrader takes seconds to load."""

import contextlib
import importlib
import random
from pathlib import Path
from typing import Annotated

import typer

from autograder.cli.shared import CourseOption, JobsOption, console, new_app, plain_errors, progress_bar
from autograder.course.load import load_course
from autograder.errors import UsageError
from autograder.model import Assignment
from autograder.reports.wording import one_line, points

main = new_app()
Grades = Annotated[Path, typer.Option(metavar="DIR", help="The output folder of `autograde`.")]
Names = Annotated[list[str] | None, typer.Argument(metavar="[NAME]...", help="Assignments; all of them if none.")]


@main.callback(no_args_is_help=True)
def highcard() -> None:
    """Release, check and mark a course. `autograde` does the grading."""


def _assignments(course: Path | None, names: list[str] | None) -> list[Assignment]:
    return [found for name in names or [""] for found in load_course(course, name)]


def _say(text: str) -> None:
    print(one_line(text), flush=True)


@main.command()
def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    name: Annotated[str | None, typer.Option(metavar="TEXT", help="The course's name; else the folder's.")] = None,
) -> None:
    """Make an editable copy of the course, for use with --course."""
    from autograder.course.scaffold import make_course

    with plain_errors():
        make_course(folder, name)
        _say(f"Made a course in {folder}. Check the name and time zone in {folder / 'course.toml'}.")
        _say("Due times and deductions are in each assignment's rubric.toml. Pass the folder as --course.")


@main.command()
def release(
    names: Names = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Gets a folder for each assignment.")] = Path("release"),
    course: CourseOption = None,
    force: Annotated[bool, typer.Option("--force", help="Replace files that differ.")] = False,
) -> None:
    """Make the students' copy, with no solution and no hidden test."""
    from autograder.release.make import release

    with plain_errors():
        for assignment in _assignments(course, names):
            print(f"Released {release(assignment, out, force)}")


@main.command()
def play(
    name: Annotated[str, typer.Argument(help="The assignment whose game to play.")],
    seed: Annotated[int | None, typer.Option(metavar="N", help="The same seed repeats a game.")] = None,
    course: CourseOption = None,
) -> None:
    """Play an assignment's reference game."""
    from autograder.course.imports import use_course

    with plain_errors():
        (assignment,) = load_course(course, name)
        if not any(part.kind == "game" for part in assignment.parts):
            raise UsageError(f"{name} has no game to play.")
        use_course(assignment.course)
        random.seed(seed)
        with contextlib.suppress(KeyboardInterrupt, EOFError):
            importlib.import_module(f"solutions.{name}").main()
            return
        print("\nGoodbye!")


@main.command()
def verify(
    names: Names = None,
    course: CourseOption = None,
    jobs: JobsOption = None,
    quick: Annotated[bool, typer.Option("--quick", help="Leave out the mutants.")] = False,
    sync: Annotated[bool, typer.Option("--sync", help="First copy solutions/ into the source notebooks.")] = False,
) -> None:
    """Prove that the points add up, the reference scores full marks, the release 0, and mutants lose points."""
    from autograder.batch.workers import start_workers, usable_cores
    from autograder.course.reference import sync_notebooks
    from autograder.verify.proof import check_basics, check_mutants

    with plain_errors():
        for assignment in _assignments(course, names) if sync else ():
            sync_notebooks(assignment, write=True)
        assignments, sound = _assignments(course, names), True
        with start_workers(assignments, [], 1 if quick else jobs or usable_cores()) as workers:
            for assignment in assignments:
                lines = list(check_basics(assignment, workers))
                if not quick and all(holds for holds, _ in lines):
                    with progress_bar(f"Mutants of {assignment.name}") as progress:
                        lines += check_mutants(assignment, workers, progress)
                for holds, text in lines:
                    print(f"{assignment.name}: {'ok  ' if holds else 'FAIL'} " + text.replace("\n", "\n    "))
                    sound &= holds
    raise typer.Exit(0 if sound else 1)


@main.command()
def mark(
    grades: Grades = Path("grades"),
    port: Annotated[int | None, typer.Option(min=1, max=65535, metavar="N", help="Else any free one.")] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the address.")] = False,
) -> None:
    """Give marks and comments by hand, in nbgrader's formgrader."""
    from autograder.formgrader.session import mark
    from autograder.reports.terminal import print_summary

    with plain_errors("Stopped. Marks already given are saved, and the next `autograde` counts them."):
        batch = mark(grades, port, not no_browser, _say)
        print_summary(console(), batch.results, batch.assignments)
        _say(f"Open {grades / 'index.html'}")
    raise typer.Exit(1 if batch.our_faults else 0)


@main.command()
def export(
    sheet: Annotated[Path, typer.Argument(help="The grade sheet from Blackboard, Canvas or Moodle.")],
    grades: Grades = Path("grades"),
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="The filled copy.")] = None,
    assignment: Annotated[str | None, typer.Option(metavar="NAME", help="Needed if the results hold several.")] = None,
    column: Annotated[str | None, typer.Option(metavar="TITLE", help="Needed if the sheet leaves it unclear.")] = None,
) -> None:
    """Bring the marks up to date, fill a copy of an LMS grade sheet, and pack the feedback pages."""
    from autograder.export.report import print_export
    from autograder.export.run import export

    with plain_errors():
        with progress_bar("Bringing the marks up to date") as progress:
            report = export(sheet, grades, out, assignment, column, _say, progress)
        print_export(console(), report)


@main.command()
def gradescope(
    name: Annotated[str, typer.Argument(help="The assignment.")],
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Else NAME-gradescope.zip.")] = None,
    course: CourseOption = None,
) -> None:
    """Build the autograder ZIP to upload to Gradescope."""
    from autograder.gradescope.package import build_zip
    from autograder.gradescope.report import manual_points

    with plain_errors():
        assignment, *others = load_course(course, name)
        if others:
            raise UsageError("Name one assignment.")
        out = out or Path(f"{assignment.name}-gradescope.zip")
        build_zip(assignment, out)
        by_hand = manual_points(assignment)
        _say(f"Made {out}. It holds the solutions and hidden tests, so keep it from students.")
        _say(f"In Gradescope, set the autograder's points to {points(assignment.points - by_hand)}.")
        _say("Set its timeout to 40 minutes, since a run that times out scores 0.")
        if by_hand:
            _say(f"Turn on manual grading for the other {points(by_hand)}.")
