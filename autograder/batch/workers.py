"""Where grading happens: in this process for one job, and in a pool of processes for many."""

import contextlib
import dataclasses
import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from decimal import Decimal
from multiprocessing import resource_tracker
from pathlib import Path
from typing import Any, TypeVar

from autograder.batch.cache import environment
from autograder.errors import UsageError
from autograder.grading.grader import Grader
from autograder.grading.leaderboard import time_entry
from autograder.kit.testing.runs import CannotRun
from autograder.model import Assignment, CheckResult, Findings, Submission
from autograder.sandbox.box import Sandbox
from autograder.sandbox.protections import Protections
from autograder.temporary import temporary_folder

T = TypeVar("T")


def private_folders(course: Path, assignment: Path) -> list[Path]:
    """Those that hold an assignment's tests and solutions."""
    return [assignment.parent, course / "solutions"]


def _with_private_folders(hidden: Sequence[Path], assignments: Sequence[Assignment]) -> list[Path]:
    return [*hidden, *(path for each in assignments for path in private_folders(each.course, each.folder))]


class WorkerState:
    """One process's sandbox, with a grader for each assignment that it has met."""

    def __init__(
        self,
        assignments: Sequence[Assignment],
        hidden: Sequence[Path],
        scratch: Path | None = None,
        sandbox: Sandbox | None = None,
    ) -> None:
        self.assignments = {assignment.name: assignment for assignment in assignments}
        self.hidden = _with_private_folders(hidden, assignments)
        self.scratch = scratch
        self.sandbox = sandbox or Sandbox(self.hidden, scratch)
        self.graders: dict[str, Grader] = {}

    def grader(self, name: str) -> Grader:
        if not self.sandbox.is_clean:
            self.restart()
        if name not in self.graders:
            self.graders[name] = Grader(self.assignments[name], self.sandbox)
        return self.graders[name]

    def restart(self) -> None:
        self.sandbox.close()
        self.sandbox, self.graders = Sandbox(self.hidden, self.scratch), {}


def grade(worker: WorkerState, submission: Submission) -> Findings:
    """The job for one submission. A fault of ours leaves its points open, and never stops the batch."""
    try:
        return worker.grader(submission.assignment).grade(submission)
    except UsageError:
        raise
    except Exception as error:
        worker.restart()
        return our_fault(worker.assignments[submission.assignment], error)


def grade_and_time(worker: WorkerState, submission: Submission) -> Findings:
    """An entry with full test points also runs for the leaderboard. Nothing that happens there changes a mark."""
    findings = grade(worker, submission)
    right = findings.checks and all(check.state in ("passed", "open") for check in findings.checks)
    if not (right and worker.assignments[submission.assignment].race):
        return findings
    try:
        speed = time_entry(worker.grader(submission.assignment), submission)
    except Exception as error:
        worker.restart()
        return dataclasses.replace(
            findings, review=(*findings.review, f"The leaderboard's timing broke: {error!r:.300}")
        )
    notes = () if speed else ("It is not on the leaderboard: it failed, or gave a wrong answer, in the timed run.",)
    return dataclasses.replace(findings, speed=speed, review=(*findings.review, *notes))


def our_fault(assignment: Assignment, error: BaseException) -> Findings:
    lines = tuple(error.lines) if isinstance(error, CannotRun) else ()
    checks = [CheckResult(c.id, c.title, c.item, "error", Decimal(0), c.points, lines) for c in assignment.checks]
    return Findings(tuple(checks), review=(f"The grader broke on this submission: {error!r:.300}",))


class Workers:
    """Runs `job(worker, *arguments)`. With one worker there is no pool, which keeps a cold start short."""

    def __init__(self, assignments: Sequence[Assignment], hidden: Sequence[Path], count: int, first: Sandbox) -> None:
        first.wait_until_ready()
        self.count, self.settings = count, (assignments, hidden, first.scratch.parent)
        self.worker = WorkerState(*self.settings, first)
        self.protections: Protections = self.worker.sandbox.protections
        self.environment = environment()
        self.pool: ProcessPoolExecutor | None = None

    def submit(self, job: Callable[..., T], *arguments: Any) -> "Future[T]":
        if self.count == 1:
            done: Future[T] = Future()
            done.set_result(job(self.worker, *arguments))
            return done
        with _ctrl_c_held_back():
            return self._submit_to_pool(job, *arguments)

    def _submit_to_pool(self, job: Callable[..., T], *arguments: Any) -> "Future[T]":
        if self.pool:
            with contextlib.suppress(BrokenProcessPool):
                return self.pool.submit(_run, job, *arguments)
        context = multiprocessing.get_context("spawn")
        self.pool = ProcessPoolExecutor(self.count, context, _start_worker, (self.count, *self.settings))
        return self.pool.submit(_run, job, *arguments)

    def close(self) -> None:
        if self.pool:
            processes = list((self.pool._processes or {}).values())
            self.pool.shutdown(wait=False, cancel_futures=True)
            for process in processes:
                process.kill()  # its sandbox sees the line close, and ends its own children
                process.join()
        self.worker.sandbox.close()


@contextlib.contextmanager
def starting_sandbox(hidden: Sequence[Path]) -> Iterator[Sandbox]:
    """The first one of some `Workers`. It starts up while the caller goes on."""
    with temporary_folder() as scratch:
        scratch.chmod(0o711)  # student code may run as another user
        with contextlib.closing(Sandbox(hidden, scratch, wait=False)) as sandbox:
            yield sandbox


@contextlib.contextmanager
def start_workers(assignments: Sequence[Assignment], hidden: Sequence[Path], count: int) -> Iterator[Workers]:
    with (
        starting_sandbox(_with_private_folders(hidden, assignments)) as first,
        contextlib.closing(Workers(assignments, hidden, count, first)) as workers,
    ):
        yield workers


@contextlib.contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """A new worker inherits this, or a Ctrl-C while it starts would print its traceback."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # starting that would undo the mask
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


_states: list[WorkerState] = []


def _start_worker(count: int, *settings: Any) -> None:
    if sys.platform == "linux" and count == len(cores := sorted(os.sched_getaffinity(0))):
        # A worker and its sandbox take turns, which is much quicker on one core than across two.
        number = int(multiprocessing.current_process().name.rpartition("-")[2].rpartition(":")[2])
        os.sched_setaffinity(0, [cores[number % count]])
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the main process answers Ctrl-C
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _states.append(WorkerState(*settings))
    gc.set_threshold(20_000)  # tests make many short-lived containers, and few cycles


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run(job: Callable[..., T], *arguments: Any) -> T:
    return job(_states[0], *arguments)
