"""The trusted end of the connection to a child, whether forked or spawned."""

import contextlib
import json
import marshal
import signal
import socket
import subprocess
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from autograder.kit.execute.cell_orders import CellOrder
from autograder.kit.records.messages import Answerer, Garbled, Problem, Question, Reply, Request
from autograder.sandbox.monitor import LOOK_EVERY, ChildMonitor, Timeouts
from autograder.sandbox.scratch import empty, set_attributes
from autograder.sandbox.wire import frame, read_frame
from autograder.storage import from_plain

T = TypeVar("T")
MOST_QUESTIONS = 200_000
RENEW_SECONDS = 1
STARVED = Problem("unavailable", "a less busy machine: this one gave it no time to run")


class FromChild(NamedTuple):
    """Checked on arrival, since student code can forge one."""

    question: Question | None
    replies: list[Reply]


class Connection:
    """Calling it is a Transport. Once the child is gone, every request gets the reason."""

    def __init__(self, pid: int, timeouts: Timeouts, order: CellOrder) -> None:
        self.pid, self.monitor = pid, ChildMonitor(pid, timeouts)
        self.order = order  # in which the child runs the student's cells
        self.scratch: Path | None = None  # where we set files' modes and times for a child that cannot
        self.gone: Problem | None = None
        self.new_check = True  # the next request loads the student's code afresh
        self.is_busy = False  # with a request, whose questions the test may have stopped answering

    def exchange(self, payload: bytes) -> bytes:
        raise NotImplementedError

    def close(self) -> int:
        raise NotImplementedError

    def __call__(self, requests: Sequence[Request], answerer: Answerer) -> list[Reply]:
        outgoing: Any = (self.new_check, self.order, [tuple(request) for request in requests])
        self.monitor.allowed += sum(self.monitor.timeouts.extra(request.seconds) for request in requests)
        self.new_check, self.is_busy = False, True
        for _ in range(0 if self.gone else MOST_QUESTIONS):
            try:
                payload = self.exchange(marshal.dumps(outgoing))
                self.monitor.answered()
            except (EOFError, OSError):
                cause = self._cause(self.close(), requests[0].seconds)
                self.gone = STARVED if self.monitor.verdict == "starved" else Problem("died", cause)
                break
            try:
                question, replies = from_plain(FromChild, json.loads(payload.decode()))
            except (ValueError, RecursionError):
                raise Garbled from None
            if question is None:
                self.is_busy = False
                return replies
            if question.kind == "attributes" and self.scratch:
                outgoing = set_attributes(self.scratch, question)
            else:
                outgoing = answerer(question)
        self.gone = self.gone or Problem("died", "It called the other functions without end.")
        return [Reply(problem=self.gone)]

    def renew(self) -> bool:
        """Has the child make itself as good as a new one. False if it cannot."""
        if self.is_busy:
            return False
        self.new_check = True
        try:
            replies = self([Request("renew", seconds=RENEW_SECONDS)], lambda question: None)
        except Garbled:
            return False
        self.new_check = True
        self.monitor.restart(self.monitor.timeouts)
        return replies == [Reply("true")]

    def _cause(self, status: int, seconds: float) -> str:
        if self.monitor.verdict == "asleep":
            return "It gave no answer, and had to be stopped from outside."
        if self.monitor.verdict == "slow" or -status == getattr(signal, "SIGPROF", None):
            return f"It was too slow: one step was still running after {seconds:g} seconds."
        return "It ran out of memory." if status == 12 else "It ended Python itself before it gave an answer."


class ForkedConnection(Connection):
    def __init__(self, parent: socket.socket, timeouts: Timeouts, order: CellOrder = 0) -> None:
        """`parent` leads to the sandbox process that forks the child, and later ends it."""
        self.parent, (self.socket, theirs) = parent, socket.socketpair()
        with theirs:  # macOS may lose a socket that is closed before the other side has it
            socket.send_fds(parent, [bytes(4)], [theirs.fileno()])
            super().__init__(self._parents_answer(), timeouts, order)
        self.socket.settimeout(LOOK_EVERY)
        self.unread = bytearray()
        self.status: int | None = None

    def exchange(self, payload: bytes) -> bytes:
        unsent = memoryview(frame(payload))
        while unsent:
            unsent = unsent[self._when_ready(self.socket.send, unsent) :]
        return read_frame(self._read)

    def _read(self, size: int) -> bytes:
        while len(self.unread) < size and (more := self._when_ready(self.socket.recv, 2**16)):
            self.unread += more
        data, self.unread = self.unread[:size], self.unread[size:]
        return bytes(data)

    def _when_ready(self, transfer: Callable[[Any], T], argument: object) -> T:
        """Waits for as long as the monitor allows."""
        while True:
            try:
                return transfer(argument)
            except TimeoutError:
                self.monitor.waited()

    def close(self) -> int:
        if self.status is None:
            self.parent.sendall(self.pid.to_bytes(4, "big"))
            self.status = self._parents_answer()
            self.socket.close()
        return self.status

    def _parents_answer(self) -> int:
        if len(data := self.parent.recv(4)) < 4:
            raise ConnectionError("the sandbox's own process has gone")
        return int.from_bytes(data, "big", signed=True)


class SpawnedConnection(Connection):
    def __init__(
        self, process: "subprocess.Popen[bytes]", work: bytes, timeouts: Timeouts, order: CellOrder, folder: Path
    ) -> None:
        super().__init__(process.pid, timeouts, order)
        self.process, self.unsent, self.folder = process, frame(work), folder
        self.status: int | None = None
        self.waits_since: float | None = None  # for an answer
        self.closed = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def exchange(self, payload: bytes) -> bytes:
        assert self.process.stdin and self.process.stdout
        self.waits_since = time.monotonic()
        try:
            self.process.stdin.write(self.unsent + frame(payload))
            self.process.stdin.flush()
            self.unsent = b""
            return read_frame(self.process.stdout.read)
        finally:
            self.waits_since = None

    def _watch(self) -> None:
        """A pipe cannot be read with a time limit on Windows."""
        try:
            while not self.closed.wait(LOOK_EVERY):
                if (since := self.waits_since) and time.monotonic() - since >= LOOK_EVERY:
                    self.monitor.waited()
        except TimeoutError:
            self.process.kill()

    def close(self) -> int:
        if self.status is None:
            self.closed.set()
            with contextlib.suppress(OSError), self.process:
                self.process.kill()
            self.status = self.process.wait()
            empty(self.folder)
        return self.status
