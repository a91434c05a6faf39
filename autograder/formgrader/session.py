"""One run of `highcard mark`: grade, fill the gradebook, serve it, and add the marks up."""

import contextlib
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock, Timeout

from autograder.batch.call import Call, last_run
from autograder.batch.output import STATE
from autograder.batch.run import course_of, repeat
from autograder.batch.runner import Batch
from autograder.batch.store import open_store
from autograder.batch.work import authors_of
from autograder.errors import UsageError
from autograder.formgrader.server import free_port, serve
from autograder.intake import find_hand_ins
from autograder.marks.by_hand import GRADEBOOK, read_marks

Say = Callable[[str], None]


def mark(out: Path, port: int | None, open_browser: bool, say: Say) -> Batch:
    call = last_call(out)
    with _lock(out):
        free_port(port)  # before the slow part
        say(f"Reading {out if call.add else call.path}")
        fill_gradebook(call, say)

        def ready(url: str) -> None:
            say(f"Mark at {url}")
            say("Each mark is saved as you leave its box. Press Ctrl-C here when you are done.")

        serve((out / GRADEBOOK).parent, free_port(port), open_browser, ready)
        say("Bringing totals and feedback up to date.")
        return repeat(call, say)


def last_call(out: Path) -> Call:
    if not (run := last_run(out)):
        raise UsageError(f"{out} holds no results. Run autograde first, or name its folder with --grades.")
    call = run.call
    if call.add and not run.finished:
        raise UsageError(f"The last run did not finish. First run: {call.command()}")
    if not call.add and not call.path.exists():
        raise UsageError(f"The submissions are no longer at {call.path}. Run autograde on their new place first.")
    return call


def fill_gradebook(call: Call, say: Say) -> None:
    from autograder.formgrader.gradebook import GradebookWriter

    course = course_of(call)
    if call.add:
        with open_store(call.out) as store:
            marks = read_marks(call.out, authors_of(store.entries()))
    else:
        with find_hand_ins(call.path, course, skip=call.out) as hand_ins:
            marks = read_marks(call.out, hand_ins)
    with contextlib.closing(GradebookWriter(call.out, course, marks)) as writer:
        repeat(call, say, on_graded=writer.add)
        if not writer.assignments:
            raise UsageError(f"None of the work in {call.path} could be read, so there is nothing to mark.")
        writer.finish()


def _lock(out: Path) -> contextlib.AbstractContextManager[object]:
    """A second run would rewrite the gradebook under the first one's marker."""
    try:
        return FileLock(out / STATE / "marking.lock").acquire(blocking=False)
    except Timeout:
        raise UsageError(f"`highcard mark` is already running on {out}. Use its address, or stop it first.") from None
