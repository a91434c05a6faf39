"""What both commands do alike: errors, exit status and the progress bar."""

import contextlib
import errno
import gc
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from autograder import __version__
from autograder.errors import UsageError
from autograder.reports.wording import one_line

if TYPE_CHECKING:
    from rich.console import Console

CourseOption = Annotated[
    Path | None,
    typer.Option("--course", metavar="DIR", help="Else the current folder if it is a course, or the one graded with."),
]
UnconfinedOption = Annotated[
    bool, typer.Option("--unconfined", help="Run code even if its confinement fails its trial.")
]
JobsOption = Annotated[int | None, typer.Option("--jobs", min=1, metavar="N", help="Workers; one a core unless set.")]


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"highcard {__version__}")
        raise typer.Exit


VersionOption = Annotated[
    bool, typer.Option("--version", is_eager=True, callback=_print_version, help="Print highcard's version.")
]


def new_app() -> typer.Typer:
    gc.freeze()  # what has been imported stays, so no search for cycles need go through it
    return typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


@contextlib.contextmanager
def plain_errors(interrupted: str = "Stopped.") -> Iterator[None]:
    for stream in (sys.stdout, sys.stderr):
        getattr(stream, "reconfigure", lambda **_: None)(errors="backslashreplace")
    try:
        yield
    except UsageError as error:
        print(one_line(str(error)), file=sys.stderr)
        raise typer.Exit(2) from None
    except KeyboardInterrupt:
        print(f"\n{interrupted}", file=sys.stderr)
        raise typer.Exit(130) from None
    except OSError as error:
        advice = " Make room, and run the same command again." if error.errno in (errno.ENOSPC, errno.EDQUOT) else ""
        print(one_line(f"{error.filename or 'System error'}: {error.strerror or error}.{advice}"), file=sys.stderr)
        raise typer.Exit(1) from None


@contextlib.contextmanager
def progress_bar(title: str) -> Iterator[Callable[[int, int], None]]:
    if not sys.stdout.isatty():
        yield lambda done, total: None
        return
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    # Tests redirect stdout as they run, and the bar must not land in their output.
    columns = (title, BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    with Progress(*columns, console=console(), transient=True) as bar:
        task = bar.add_task(title, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def say(text: str) -> None:
    print(" " * (len(text) - len(text.lstrip(" "))) + one_line(text), flush=True)


def console() -> "Console":
    from rich.console import Console

    return Console(file=sys.stdout, highlight=False)
