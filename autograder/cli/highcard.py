"""`highcard COMMAND`. Each command imports what it needs, as nbgrader takes seconds to load."""

import contextlib
import random
from pathlib import Path
from typing import Annotated

import typer

from autograder.cli import grades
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
from autograder.course.choice import choose_course, course_line, shown
from autograder.course.load import BUILT_IN, load_course
from autograder.errors import UsageError
from autograder.kit.files.text import listed
from autograder.model import Assignment
from autograder.reports.wording import points

main = new_app()
Names = Annotated[list[str] | None, typer.Argument(metavar="[NAME]...", help="Assignments; all of them if none.")]


@main.callback(no_args_is_help=True)
def highcard(version: VersionOption = False) -> None:
    """Release, check and mark a course. `autograde` does the grading."""


def _course(given: Path | None) -> Path:
    """The default output folder may remember one."""
    from autograder.gradebook.store import remembered_course

    return choose_course(given, None if given else remembered_course(Path("grades")))


def _assignments(course: Path | None, names: list[str] | None) -> list[Assignment]:
    """Says which course they are from."""
    folder = _course(course)
    assignments = [found for name in names or [""] for found in load_course(folder, name)]
    say(course_line(assignments[0]))
    return assignments


@main.command()
def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    name: Annotated[str | None, typer.Option(metavar="TEXT", help="The course's name; else the folder's.")] = None,
) -> None:
    """Make an editable copy of the course. Commands use it when you run them in its folder."""
    from autograder.course.scaffold import make_course

    with plain_errors():
        make_course(folder, name)
        say(f"Made a course in {folder}. Check the name and time zone in {folder / 'course.toml'}.")
        say("Due times and deductions are in each assignment's rubric.toml. Run the other commands in that folder.")


@main.command()
def new(
    name: Annotated[str, typer.Argument(help="The assignment's name, such as hw3.")], course: CourseOption = None
) -> None:
    """Start an assignment: one small notebook that works as it is. Outside a course, it starts one here."""
    from autograder.course.new_assignment import make_assignment

    with plain_errors():
        folder = _course(course)
        path = make_assignment(Path.cwd() if folder == BUILT_IN and not course else folder, name)
        say(f"Made {shown(path)}. Edit it in JupyterLab, and try it with `highcard verify {name}`.")
        say(f"The handbook leaves it out until you run `highcard release {name}`.")


@main.command()
def upgrade(
    course: Annotated[
        Path | None, typer.Argument(metavar="[COURSE]", help="A course that `init` made; else the current folder.")
    ] = None,
    unconfined: UnconfinedOption = False,
) -> None:
    """Bring a course's built-in files up to date. It keeps your settings, edits and own assignments, and a backup."""
    from autograder.upgrade.report import what_is_left, what_was_done
    from autograder.upgrade.run import failing_checks, upgrade_course

    with plain_errors("Stopped. Run the same command to finish the upgrade."):
        folder = choose_course(course, None)
        done = upgrade_course(folder)
        for line in what_was_done(done):
            say(line)
        left = [*done.left_to_change, *failing_checks(folder, done.to_verify, unconfined)]
        for line in what_is_left(left):
            say(line)
    raise typer.Exit(1 if left else 0)


@main.command()
def release(
    names: Names = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Gets a folder for each assignment.")] = Path("release"),
    course: CourseOption = None,
    force: Annotated[bool, typer.Option("--force", help="Replace files that differ.")] = False,
) -> None:
    """Make the students' copy, with no solution and no hidden test."""
    from autograder.course.opening import note_release
    from autograder.release.make import release

    with plain_errors():
        for assignment in _assignments(course, names):
            print(f"Released {release(assignment, out, force)}")
            note_release(assignment)
            if assignment.files:
                say(f"  With the data files {listed(assignment.files, 10)}")


@main.command()
def handbook(
    course: CourseOption = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Gets the site, in place of an earlier one.")] = Path("site"),
    staff: Annotated[bool, typer.Option("--staff", help="Add the instructors' and maintainers' pages.")] = False,
    browser: Annotated[bool, typer.Option("--browser", help="Add JupyterLite, to work in a browser.")] = False,
    pyodide: Annotated[
        Path | None, typer.Option(metavar="ARCHIVE", help="As --browser, with Python served from the site too.")
    ] = None,
    serve: Annotated[bool, typer.Option("--serve", help="Then show it on this computer, until Ctrl-C.")] = False,
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="For --serve; 0 is any free one.")] = 8000,
) -> None:
    """Build the course's web site for students, and search it for solutions and hidden tests."""
    from autograder.course.opening import open_assignments
    from autograder.handbook import build
    from autograder.handbook.edition import Edition, in_order

    with plain_errors():
        assignments, held_back = open_assignments(_course(course))
        if assignments:
            say(course_line(assignments[0]))
        for name, until in held_back.items():
            say(f"Held back: {name}, {until}.")
        if not assignments:
            raise UsageError("The site was not written, as it would have no assignment.")
        edition = Edition(in_order(assignments), staff, browser or bool(pyodide), tuple(held_back))
        build.build_site(edition, out, pyodide, say, hook=Path(__file__).with_name("command_list.py"))
        say(f"Built the handbook in {out}. A search of it found no solution or hidden test.")
        if serve:
            build.serve(out, port, say)


@main.command()
def play(
    name: Annotated[str, typer.Argument(help="The assignment whose game to play.")],
    seed: Annotated[int | None, typer.Option(metavar="N", help="The same seed repeats a game.")] = None,
    course: CourseOption = None,
) -> None:
    """Play an assignment's reference game."""
    from autograder.course.playing import play_reference

    with plain_errors():
        (assignment,) = _assignments(course, [name])
        random.seed(seed)
        with contextlib.suppress(KeyboardInterrupt, EOFError):
            play_reference(assignment)
            return
        print("\nGoodbye!")


@main.command()
def verify(
    names: Names = None,
    course: CourseOption = None,
    jobs: JobsOption = None,
    quick: Annotated[bool, typer.Option("--quick", help="Leave out the mutants.")] = False,
    sync: Annotated[bool, typer.Option("--sync", help="First copy solutions/ into the source notebooks.")] = False,
    unconfined: UnconfinedOption = False,
) -> None:
    """Prove that the points add up, the reference scores full marks, the release 0, and mutants lose points."""
    from autograder.batch.workers import start_workers, usable_cores
    from autograder.course.reference import sync_notebooks
    from autograder.verify.proof import check_basics, check_mutants

    with plain_errors():
        assignments, sound = _assignments(course, names), True
        if sync:
            for assignment in assignments:
                sync_notebooks(assignment, write=True)
            assignments = [load_course(each.course, each.name)[0] for each in assignments]
        with start_workers(assignments, [], 1 if quick else jobs or usable_cores()) as workers:
            workers.protections.insist(unconfined=unconfined)
            for assignment in assignments:
                lines = list(check_basics(assignment, workers))
                if not quick and all(holds for holds, _ in lines):
                    with progress_bar(f"Mutants of {assignment.name}") as progress:
                        lines += check_mutants(assignment, workers, progress)
                for holds, text in lines:
                    print(f"{assignment.name}: {'ok  ' if holds else 'FAIL'} " + text.replace("\n", "\n    "))
                    sound &= holds
    raise typer.Exit(0 if sound else 1)


main.command()(grades.undo)
main.command()(grades.mark)
main.command()(grades.export)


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
        assignment, *others = _assignments(course, [name])
        if others:
            raise UsageError("Name one assignment.")
        out = out or Path(f"{assignment.name}-gradescope.zip")
        build_zip(assignment, out)
        by_hand = manual_points(assignment)
        say(f"Made {out}. It holds the solutions and hidden tests, so keep it from students.")
        say(f"In Gradescope, set the autograder's points to {points(assignment.points - by_hand)}.")
        say("Set its timeout to 40 minutes, since a run that times out scores 0.")
        if by_hand:
            say(f"Turn on manual grading for the other {points(by_hand)}.")
