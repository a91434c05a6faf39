"""One run of `highcard mark`: grade, serve the marking page, and add the marks up."""

import contextlib
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock, Timeout

from autograder.batch.run import Call, grade_batch
from autograder.batch.runner import Batch
from autograder.errors import UsageError
from autograder.gradebook.folder import STATE, require_output
from autograder.gradebook.store import open_store
from autograder.marking.desk import Desk
from autograder.marking.server import listen, serve

LAST_PORT = "marking_port"  # the store's setting

Say = Callable[[str], None]


def mark(call: Call, port: int | None, open_browser: bool, say: Say, hide_names: bool = False) -> Batch:
    require_output(call.out)
    with _lock(call.out), contextlib.ExitStack() as stack:
        asked_for = stack.enter_context(listen(port)) if port else None  # before the slow part
        desk = Desk(call, hide_names, say)
        store = stack.enter_context(open_store(call.out))
        # A browser keeps the marks that a killed server missed, but only for the same port.
        listener = asked_for or stack.enter_context(listen(store.setting(LAST_PORT, 0), or_any=True))
        store.set(LAST_PORT, listener.getsockname()[1])

        def ready(url: str) -> None:
            say(f"Mark at {url}")
            say("Each mark is saved as you type it. Press Ctrl-C here when you are done.")

        serve(desk, store, listener, open_browser, ready)
    say("Bringing totals and feedback up to date.")
    return grade_batch(call, say)


def _lock(out: Path) -> contextlib.AbstractContextManager[object]:
    try:
        return FileLock(out / STATE / "marking.lock").acquire(blocking=False)
    except Timeout:
        raise UsageError(f"`highcard mark` is already running on {out}. Use its address, or stop it first.") from None
