"""Sends the same per-submission job to a Dask cluster. Each task carries its course, so no disk is shared."""

import atexit
import contextlib
import io
import threading
import zipfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from functools import cache
from typing import Any, TypeVar

from autograder.batch.cache import environment, kit_digest
from autograder.batch.workers import WorkerState
from autograder.course.files import packed
from autograder.course.load import load_assignment
from autograder.errors import UsageError
from autograder.model import Assignment, Submission
from autograder.sandbox.box import Sandbox
from autograder.sandbox.protections import Protections
from autograder.temporary import temporary_folder

T = TypeVar("T")
CONNECT_SECONDS = 10
NO_MESSAGE_LOG = {"distributed.admin.low-level-log-length": 0}  # or it keeps the last 1,000 students' work
# Sent as text, because a worker with another version may have none of our functions.
ASK_VERSION = "__import__('autograder.batch.cache', fromlist=['kit_digest']).kit_digest()"
ONE_JOB = threading.Lock()  # tests keep their state in the process, so a worker's threads take turns


class Cluster:
    def __init__(self, client: Any, assignments: Sequence[Assignment]) -> None:
        self.executor = client.get_executor(pure=False)
        self.version = kit_digest()
        versions = client.run(eval, ASK_VERSION, {}, on_error="return")
        for address, version in sorted(versions.items()):
            if version != self.version:
                raise _other_version(f"The worker at {address}", missing=isinstance(version, ImportError))
        offered = client.run(_protections).values()
        self.protections = Protections.shared_by(offered)
        self.environment = "; ".join(sorted(set(client.run(environment).values())))
        self.count = 2 * len(versions)  # more in flight, to cover the network's delay
        self.courses = {assignment.name: _pack(assignment) for assignment in assignments}

    def submit(self, job: Callable[..., T], submission: Submission) -> "Future[T]":
        course = self.courses[submission.assignment]
        future: Future[T] = self.executor.submit(
            run_task, self.version, self.environment, self.protections, course, job, submission
        )
        return future


@contextlib.contextmanager
def connect(address: str, assignments: Sequence[Assignment]) -> Iterator[Cluster]:
    try:
        import dask
        from distributed import Client
    except ImportError:
        raise UsageError("--scheduler needs Dask: install highcard with its `cluster` extra.") from None
    try:
        with dask.config.set(NO_MESSAGE_LOG):
            client: Any = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise UsageError(f"No Dask scheduler answers at {address}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=3 * CONNECT_SECONDS)
        except TimeoutError:
            raise UsageError(f"The Dask scheduler at {address} has no workers.") from None
        yield Cluster(client, assignments)


def _pack(assignment: Assignment) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in packed(assignment).items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)  # with no time, so runs match
    return data.getvalue()


def _other_version(who: str, missing: bool = False) -> UsageError:
    has = "does not have highcard" if missing else "has another version of highcard"
    return UsageError(f"{who} {has}, so its marks could differ. Install this same version on every worker.")


def run_task(
    version: str, environments: str, promised: Protections, course: bytes, job: Callable[..., T], submission: Submission
) -> T:
    """On a worker, which may have joined after the run began."""
    if version != kit_digest():
        raise _other_version("A worker that has just joined")
    if environment() not in environments:
        raise UsageError("A worker that has just joined has another Python or other libraries than the rest.")
    with ONE_JOB:
        worker = _worker_state(course, submission.assignment)
        offered = worker.sandbox.protections
        if Protections.shared_by([promised, offered]) != promised:
            raise UsageError(f"A worker that has just joined confines student code less than the others. {offered}")
        return job(worker, submission)


_open_states: dict[str, tuple[bytes, WorkerState, contextlib.ExitStack]] = {}


def _worker_state(course: bytes, name: str) -> WorkerState:
    """One an assignment, replaced when the course changes, as workers outlast runs."""
    if name in _open_states and _open_states[name][0] != course:
        _open_states.pop(name)[2].close()
    if name not in _open_states:
        cleanup = contextlib.ExitStack()
        folder = cleanup.enter_context(temporary_folder())
        zipfile.ZipFile(io.BytesIO(course)).extractall(folder)
        worker = WorkerState([load_assignment(folder, name)], [])
        cleanup.callback(lambda: worker.sandbox.close())
        atexit.register(cleanup.close)
        _open_states[name] = course, worker, cleanup
    return _open_states[name][1]


@cache
def _protections() -> Protections:
    with contextlib.closing(Sandbox()) as sandbox:
        return sandbox.protections
