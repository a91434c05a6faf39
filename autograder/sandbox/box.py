"""Starts the sandbox's processes and hands out children that run one student's code."""

import contextlib
import io
import json
import marshal
import os
import site
import socket
import subprocess
import sys
import sysconfig
from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from autograder.errors import UsageError
from autograder.kit.execute.cell_orders import AS_IT_STANDS, CellOrder
from autograder.kit.records.messages import Answerer, Reply, Request
from autograder.kit.records.plan import Plan
from autograder.kit.testing.runs import CannotRun
from autograder.sandbox.connections import STARVED, Connection, ForkedConnection, SpawnedConnection
from autograder.sandbox.monitor import Timeouts
from autograder.sandbox.protections import Protections
from autograder.sandbox.wire import PRELOAD, Settings, Work, frame, read_frame, receive
from autograder.temporary import temporary_folder

KIT = Path(__file__).resolve().parents[2]
SPARES = 2  # Pythons that are started ahead of need, where there is no fork
ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "PATH": os.defpath,
    **dict.fromkeys(("USER", "LOGNAME", "USERNAME"), "student"),
    # Libraries are to work in one process and one thread.
    **dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "LOKY_MAX_CPU_COUNT"), "1"),
    "JOBLIB_MULTIPROCESSING": "0",
    "MALLOC_ARENA_MAX": "1",  # or each of the student's threads would take 64 MB of the memory limit
}


class Sandbox:
    """Not for sharing between threads or processes: each grader has its own."""

    def __init__(self, hidden: Sequence[Path] = (), scratch_in: Path | None = None, wait: bool = True) -> None:
        """Without `wait`, the caller may do other work while it starts, and must then call `wait_until_ready`."""
        self.mode = os.environ.get("HIGHCARD_SANDBOX") or ("full" if hasattr(os, "fork") else "spawn")
        if self.mode not in ("full", "fork", "spawn"):
            raise UsageError(f"HIGHCARD_SANDBOX is {self.mode!r}; it must be full, fork or spawn")
        self.cleanup = contextlib.ExitStack()
        self.scratch = self.cleanup.enter_context(temporary_folder(scratch_in))
        self.control: socket.socket | None = None  # to the server, where there is one
        self.spares: deque[subprocess.Popen[bytes]] = deque()  # none has been given any student's work
        self.cleanup.callback(self._end_spares)
        closed = [*hidden, *(KIT / name for name in ("autograder", "assignments", "solutions"))]
        self.settings = Settings(self.mode, [str(path.resolve()) for path in closed], os.path.expanduser("~"), None, "")
        self._trial = self.cleanup.enter_context(contextlib.ExitStack())
        outside = self._trial.enter_context(temporary_folder(scratch_in))
        # Any user may open it, so that a refusal can only be the confinement's.
        (bait := outside / "bait").touch()
        bait.chmod(0o666)
        outside.chmod(0o711)
        first = self.settings._replace(bait=str(bait))
        self._report = self._start_spawned(first) if self.mode == "spawn" else self._start(first)
        if wait:
            self.wait_until_ready()

    def wait_until_ready(self) -> None:
        with self._trial:
            held, self.filters_calls = json.loads(self._report())
        self.protections = Protections(*held)

    def _start(self, settings: Settings) -> Callable[[], bytes]:
        """Starts the server, and returns what waits for its report."""
        if name := os.environ.get("HIGHCARD_SANDBOX_USER"):
            import pwd

            settings = settings._replace(user=(user := pwd.getpwnam(name)[2:4]))
            os.chown(self.scratch, *user)
        control, theirs = socket.socketpair()
        with theirs:
            self.process = self.python(f"serve_forked({theirs.fileno()})", pass_fds=[theirs.fileno()])
        control.sendall(frame(marshal.dumps(tuple(settings))))
        self.control = control
        return partial(receive, control)

    def _start_spawned(self, settings: Settings) -> Callable[[], bytes]:
        """Starts the Python that proves the confinement, and returns what waits for its report."""
        process = self._trial.enter_context(self._spawn(settings))
        self.spares.append(self._spawn(self.settings))  # any more would hold up the command's own start
        return partial(self._report_of, process)

    def _report_of(self, process: "subprocess.Popen[bytes]") -> bytes:
        report = process.communicate()[0]
        if process.returncode:
            self._end_spares()
            raise UsageError(f"The sandbox's Python did not start here: it ended with status {process.returncode}.")
        return read_frame(io.BytesIO(report).read)

    def fresh_python(self) -> "subprocess.Popen[bytes]":
        """A Python takes longer to start than an item's checks take to run, so the next ones start meanwhile."""
        process = self.spares.popleft()
        while len(self.spares) < SPARES:
            self.spares.append(self._spawn(self.settings))
        return process

    def _end_spares(self) -> None:
        while self.spares:
            with contextlib.suppress(OSError), self.spares.pop() as process:
                process.kill()

    def _spawn(self, settings: Settings) -> "subprocess.Popen[bytes]":
        process = self.python("serve_spawned()", stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert process.stdin
        with contextlib.suppress(OSError):  # whoever reads from it finds that it has gone
            process.stdin.write(frame(marshal.dumps(tuple(settings))))
            process.stdin.flush()
        return process

    def python(self, entry: str, **options: Any) -> "subprocess.Popen[bytes]":
        """A Python that inherits none of our environment, and sees installed libraries but no working folder."""
        installed = {*site.getsitepackages(), site.getusersitepackages(), sysconfig.get_path("purelib")}
        paths = [entry for entry in sys.path if entry in installed]
        code = (
            f"import sys; sys.path += [{str(KIT)!r}, *{paths!r}]; from autograder.sandbox import server; "
            f"sys.path.remove({str(KIT)!r}); server.{entry}"
        )
        environment = ENVIRONMENT | dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP"), str(self.scratch))
        environment |= {key: os.environ[key] for key in ("SYSTEMROOT", "LD_LIBRARY_PATH") if key in os.environ}
        streams: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        command = [sys.executable, "-S", "-P", "-c", code]
        return subprocess.Popen(command, cwd=self.scratch, env=environment, start_new_session=True, **streams | options)

    def preload(self, modules: Sequence[str]) -> None:
        """Has the server import IPython and these, once, so that every child starts with them."""
        if self.control:
            self.control.sendall(PRELOAD + frame(marshal.dumps([*modules])))
            receive(self.control)

    @property
    def is_clean(self) -> bool:
        """False when a student has left something that the next one could find."""
        return not os.listdir(self.scratch)

    def close(self) -> None:
        if self.control:
            self.control.close()
            self.process.wait()
        self.cleanup.close()


class Host:
    """One student's work, compiled and ready to be forked."""

    def __init__(self, sandbox: Sandbox, work: Work) -> None:
        self.sandbox, self.work = sandbox, marshal.dumps(tuple(work))
        self.plan = plan = Plan(work.plan)
        self.timeouts = Timeouts(2 * plan.check_seconds + 5, 2 * plan.check_seconds + 10, plan.extra_seconds)
        self.connection = ForkedConnection(sandbox.control, self.timeouts) if sandbox.control else None
        self.unreadable = False
        try:
            fault = self.connection.exchange(self.work).decode() if self.connection else ""
        except (EOFError, OSError):
            fault, self.unreadable = "", True  # Python itself could not get through it
        if self.connection and self.connection.monitor.verdict == "starved":
            self.close()
            raise CannotRun(STARVED)
        if fault:
            self.close()
            raise UsageError(
                f"{work.helper.co_filename} does not load in the sandbox: {fault}. "
                "It may import only the standard library and autograder.helper, and may not read files."
            )

    def child(self, order: CellOrder = 0) -> Connection:
        """A new one, which the caller must close."""
        if self.connection:
            child = ForkedConnection(self.connection.socket, self.timeouts, order)
            child.scratch = self.sandbox.scratch if self.sandbox.filters_calls else None
            return child
        return SpawnedConnection(self.sandbox.fresh_python(), self.work, self.timeouts, order, self.sandbox.scratch)

    def close(self) -> None:
        if self.connection:
            self.connection.close()


class ReusedChild:
    """A Transport that starts a child when it has none, and keeps it from check to check until it is closed."""

    def __init__(self, host: Host, order: CellOrder = AS_IT_STANDS) -> None:
        self.host, self.order = host, order
        self.connection: Connection | None = None
        self.used = False  # an earlier check may have left something in this child
        self.edits = False  # its first request was an edit, and no other child takes those

    def __call__(self, requests: Sequence[Request], answerer: Answerer) -> list[Reply]:
        is_edit = requests[0].verb == "edit"
        if is_edit and not self.edits:
            self.close()
        if not self.connection:
            self.connection, self.edits = self.host.child(self.order), is_edit
        return self.connection(requests, answerer)

    @property
    def died(self) -> bool:
        return bool(self.connection and self.connection.gone)

    def use_order(self, order: CellOrder) -> None:
        if order != self.order:
            self.renew()
        self.order = order
        if self.connection:
            self.connection.order = order

    def load_afresh(self) -> None:
        """At the next request."""
        if self.connection:
            self.connection.new_check = True

    def next_check(self) -> None:
        """The next request loads the student's code afresh, and finds no file that this check left."""
        if self.died or not self.host.sandbox.is_clean:
            self.close()
        elif self.connection:
            self.used = self.connection.new_check = True

    def renew(self) -> None:
        """The next request meets nothing that earlier ones left. To end the child is the dearer way to that."""
        if self.connection and self.host.sandbox.is_clean and self.connection.renew():
            self.used = False
        else:
            self.close()

    def close(self) -> None:
        if self.connection:
            self.connection.close()
        self.connection, self.used = None, False
