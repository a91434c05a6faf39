"""One run of `highcard mark`: grade, fill the gradebook, serve it, and add the marks up."""

import contextlib
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock, Timeout

from autograder.batch.run import Call, grade_batch, open_run
from autograder.batch.runner import Batch
from autograder.errors import UsageError
from autograder.gradebook.by_hand import read_marks
from autograder.gradebook.folder import GRADEBOOK, STATE, require_output
from autograder.gradebook.term import roster_of
from autograder.marking.server import free_port, serve

Say = Callable[[str], None]


def mark(call: Call, port: int | None, open_browser: bool, say: Say) -> Batch:
    require_output(call.out)
    with _lock(call.out):
        free_port(port)  # before the slow part
        fill_gradebook(call, say)

        def ready(url: str) -> None:
            say(f"Mark at {url}")
            say("Each mark is saved as you leave its box. Press Ctrl-C here when you are done.")

        serve((call.out / GRADEBOOK).parent, free_port(port), open_browser, ready)
        say("Bringing totals and feedback up to date.")
        return grade_batch(call, say)


def fill_gradebook(call: Call, say: Say) -> None:
    from autograder.marking.gradebook import GradebookWriter

    with open_run(call, say) as run:
        marks = read_marks(call.out, roster_of(run.store, run.course))
        with contextlib.closing(GradebookWriter(call.out, run.course.values(), marks)) as writer:
            run.update(on_graded=writer.add)
            if not writer.assignments:
                raise UsageError(f"None of the work in {call.out} could be read, so there is nothing to mark.")
            writer.finish()


def _lock(out: Path) -> contextlib.AbstractContextManager[object]:
    """A second run would rewrite the gradebook under the first one's marker."""
    try:
        return FileLock(out / STATE / "marking.lock").acquire(blocking=False)
    except Timeout:
        raise UsageError(f"`highcard mark` is already running on {out}. Use its address, or stop it first.") from None
